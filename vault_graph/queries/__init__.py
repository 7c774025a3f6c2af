"""Pure reads of the index."""
