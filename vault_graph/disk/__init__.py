"""The only code that touches the vault's files."""
