"""A server with one tool on the same SDK: the floor for a handshake and for a call."""

from mcp.server.mcpserver import MCPServer

server = MCPServer("bare", log_level="ERROR")


@server.tool()
def echo(text: str) -> str:
    return text


server.run()
