"""How a server's process ends, whatever its transport."""

import logging
import os
import signal
import threading
from typing import NoReturn

from vault_graph.logs import logger
from vault_graph.server.connection import Connection

_stopping = threading.Lock()


def stop(connection: Connection, cause: str) -> NoReturn:
    _stopping.acquire()  # A second caller waits here for the exit.
    try:
        connection.close()  # Waits for a write that is under way.
        logger("server").info("server_stopped", cause=cause)
        logging.shutdown()
    finally:
        os._exit(0)  # A thread may be blocked on stdin, and freeing a large index object by object takes seconds.


def stop_on_signals(connection: Connection) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=stop, args=[connection, "signal"]).start())
