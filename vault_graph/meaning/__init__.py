"""Meaning joined to the graph, for an open vault: embeddings, link suggestions and context."""
