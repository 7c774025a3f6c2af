"""How far long work has come, for whoever waits on it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeVar

from vault_graph.errors import VaultError

T = TypeVar("T")


class Step(NamedTuple):
    doing: str
    done: int
    total: int


class Progress:
    """Workers write `current`; the server and the command line poll it."""

    current: Step | None = None
    _cancelled = False

    def cancel(self) -> None:
        """Make long work stop at its next step, so that a server whose client has gone can exit."""
        self._cancelled = True

    def over(self, items: Collection[T], doing: str) -> Iterator[T]:
        try:
            for done, item in enumerate(items):
                if done % 64 == 63:
                    if self._cancelled:
                        raise VaultError("The server is shutting down. Call again once it has restarted.")
                    self.current = Step(doing, done, len(items))
                yield item
        finally:
            if self.current and self.current.doing == doing:
                self.current = None
