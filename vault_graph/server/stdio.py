"""Serves one client over stdin and stdout, until it goes."""

import logging
import os
import signal
import threading
from typing import NoReturn

import anyio
from mcp.server.stdio import stdio_server

from vault_graph import __version__
from vault_graph.logs import logger
from vault_graph.server.app import build_server
from vault_graph.server.connection import Connection
from vault_graph.settings import Settings


def serve_stdio(settings: Settings) -> NoReturn:
    connection = Connection(settings, use_roots=True)
    server = build_server(connection)
    log = logger("server")

    def stop(cause: str) -> NoReturn:
        try:
            connection.close()  # Waits for a write that is under way.
            log.info("server_stopped", cause=cause)
            logging.shutdown()
        finally:
            os._exit(0)  # A thread is blocked on stdin, and freeing a large index object by object takes seconds.

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=stop, args=["signal"]).start())
    log.info("server_started", version=__version__, transport="stdio")
    try:
        anyio.run(run)
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass
    stop("the client left")
