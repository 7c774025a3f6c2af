"""Serves one client over stdin and stdout, until it goes."""

from typing import NoReturn

import anyio
from mcp.server.stdio import stdio_server

from vault_graph import __version__
from vault_graph.logs import logger
from vault_graph.server.app import build_server
from vault_graph.server.connection import Connection
from vault_graph.server.lifetime import stop, stop_on_signals
from vault_graph.settings import Settings


def serve_stdio(settings: Settings) -> NoReturn:
    connection = Connection(settings, use_roots=True)
    server = build_server(connection)

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    stop_on_signals(connection)
    logger("server").info("server_started", version=__version__, transport="stdio")
    try:
        anyio.run(run)
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass
    stop(connection, "the client left")
