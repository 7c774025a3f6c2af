"""The `vault-graph` command."""
