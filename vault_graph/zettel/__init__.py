"""The Zettelkasten method."""
