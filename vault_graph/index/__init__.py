"""The link graph, kept current note by note."""
