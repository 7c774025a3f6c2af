"""One writer at a time, among all the threads and servers on a vault."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from vault_graph.errors import VaultError

_PATIENCE_SECONDS = 45
_POLL_SECONDS = 0.002


class WriteLock:
    def __init__(self, root: Path, state_folder: Path) -> None:
        self._root = root
        self._path = state_folder / "write.lock"
        self._turn = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        from filelock import FileLock

        with self._turn, ExitStack() as stack:
            try:
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(self._path, mode=0o600).acquire(_PATIENCE_SECONDS, _POLL_SECONDS))
                self._lock_root(stack)
            except TimeoutError:
                raise VaultError("Another server is still writing to this vault. Call again in a moment.") from None
            except OSError as error:
                raise VaultError(
                    f"Cannot keep an undo journal in {self._path.parent}: {error.strerror}. Nothing was changed. "
                    "Set VAULT_GRAPH_STATE_DIR to a writable folder."
                ) from None
            yield

    def _lock_root(self, stack: ExitStack) -> None:
        """Clients pass on different variables, so two servers may have different state folders. The vault is common."""
        if sys.platform != "win32":
            import fcntl

            folder = os.open(self._root, os.O_RDONLY)
            stack.callback(os.close, folder)
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while time.monotonic() < deadline:
                try:
                    fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return
                except BlockingIOError:
                    time.sleep(_POLL_SECONDS)
                except OSError:  # A network drive may not lock folders.
                    return
            raise TimeoutError
