"""Each tool, declared once for MCP, the shell and the reference pages."""
