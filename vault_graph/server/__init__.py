"""The only importer of the MCP SDK."""
