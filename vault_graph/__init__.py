"""Vault Graph. Its public surface is the `vault-graph` command and its MCP tools; every module here is internal."""

__version__ = "0.1.0"
