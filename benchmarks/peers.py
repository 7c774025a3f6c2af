"""`make bench-peers`: Vault Graph beside comparable servers, over stdio, each on its own copy of the `hub` vault."""

import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from mcp import StdioServerParameters, stdio_client

from benchmarks.measure import Report, children, median_ms, memory_mb, own_environment, scratch
from benchmarks.vaults import unpacked
from vault_graph.server.client import Session, connected

Call = tuple[str, dict[str, Any]]
PEERS = Path(sys.argv[1]).absolute()
US, INDEXED_PEER = "vault-graph", "markdown-vault-mcp"
BESIDE = "a bare handshake beside that, ms"
LINKED_NOTE = "01 - Community/People/chrisgrieser.md"
QUERIES = (
    "calendar, kanban board, spaced repetition, zotero, dark theme, export pdf, daily notes, vim, graph view, "
    "templates, sync, mind map, citations, tasks, excalidraw, latex, outliner, web clipper, flashcards, journal"
).split(", ")


class Server(NamedTuple):
    command: Callable[[Path], list[str]]
    search: Callable[[str], Call]
    backlinks: Call | None = None
    env: Callable[[Path], dict[str, str]] = lambda _: {}


SERVERS = {
    US: Server(
        lambda root: [sys.executable, "-m", "vault_graph", "--vault", str(root)],
        lambda query: ("zk_search_notes", {"match": query, "limit": 10}),
        ("zk_link_to", {"path": LINKED_NOTE}),
        own_environment,
    ),
    INDEXED_PEER: Server(
        lambda _: [f"{PEERS}/venv/bin/markdown-vault-mcp", "serve"],
        lambda query: ("search", {"query": query, "limit": 10}),
        ("get_backlinks", {"path": LINKED_NOTE}),
        lambda root: {"MARKDOWN_VAULT_MCP_SOURCE_DIR": str(root), "MARKDOWN_VAULT_MCP_INDEX_PATH": f"{root}.db"},
    ),
    "mcpvault": Server(
        lambda root: [f"{PEERS}/node_modules/.bin/mcpvault", str(root)],
        lambda query: ("search_notes", {"query": query, "limit": 10}),
    ),
    "obsidian-mcp": Server(
        lambda root: [f"{PEERS}/node_modules/.bin/obsidian-mcp", "serve", "--vault", f"v={root}"],
        lambda query: ("obsidian_search_vault", {"vault": "v", "query": query, "limit": 10}),
    ),
}
BARE = Server(lambda _: [sys.executable, "-m", "benchmarks.bare_server"], lambda query: ("echo", {"text": query}))


@contextmanager
def started(server: Server, root: Path) -> Iterator[tuple[Session, float]]:
    """A session, and when its process was started."""
    command, *arguments = server.command(root)
    env = {"PATH": os.environ["PATH"], "HOME": str(root.parent), "FASTMCP_CHECK_FOR_UPDATES": "off", **server.env(root)}
    with open(f"{root}.log", "a") as log:
        start = time.perf_counter()
        transport = stdio_client(StdioServerParameters(command=command, args=arguments, env=env), errlog=log)
        with connected(transport, mode="legacy") as session:
            yield session, start


def answer(session: Session, call: Call) -> str:
    result = session.portal.call(session.client.call_tool, *call)
    return "" if result.is_error else "".join(part.text for part in result.content if part.type == "text")


def until(session: Session, call: Call, expected: list[str], start: float, patience: float = 300) -> float:
    """Milliseconds from `start` until an answer names all these files; infinite after `patience` seconds."""
    while not all(name in text for text in [answer(session, call)] for name in expected):
        if (waited := time.perf_counter() - start) > patience:
            return float("inf")
        time.sleep(waited / 50)
    return (time.perf_counter() - start) * 1000


def settle() -> None:
    """Wait until the server has finished what it does in the background, so that it is measured at rest."""

    def ticks() -> int:
        return sum(map(int, Path(f"/proc/{max(children())}/stat").read_text().rpartition(")")[2].split()[11:13]))

    for _ in range(100):
        before = ticks()
        time.sleep(2)
        if ticks() - before < 20:
            return


def handshake(server: Server, root: Path) -> float:
    with started(server, root) as (_, start):
        return (time.perf_counter() - start) * 1000


def measure(server: Server, root: Path) -> dict[str, float]:
    def add_note(number: int) -> tuple[Call, list[str]]:
        word = "zyzzyva" + "abcdefghij"[number] * 3
        (root / f"Fresh{number}.md").write_text(f"{word} [[chrisgrieser]]\n")
        return server.search(word), [f"Fresh{number}.md"]

    figures = {}
    linkers = [path.name for path in root.rglob("Plugins/*.md") if "by: [[chrisgrieser]]" in path.read_text()]
    assert len(linkers) > 5
    first = add_note(0)
    with started(server, root) as (session, start):
        if server.backlinks:
            figures["cold start to right backlinks, ms"] = until(session, server.backlinks, linkers, start)
        figures["cold start to a right search, ms"] = until(session, *first, start)
        settle()
        figures["search, ms"] = median_ms(lambda query: answer(session, server.search(query)), QUERIES * 2)
        sizes = [len(answer(session, server.search(query)).encode()) for query in QUERIES]
        figures["search, bytes of text"] = statistics.median(sizes)
        if backlinks := server.backlinks:
            figures["backlinks, ms"] = median_ms(lambda _: answer(session, backlinks), range(200))
            figures["backlinks, bytes of text"] = len(answer(session, backlinks).encode())
        figures["memory, MB"] = memory_mb()
        shown = [until(session, *add_note(number), time.perf_counter(), 60) for number in (1, 2, 3)]
        figures["an outside edit shows in search, ms"] = statistics.median(shown)
    warm, bare = [], []
    for number in range(4, 9):
        search, expected = add_note(number)
        bare.append(handshake(BARE, root))  # The machine's speed drifts, so the floor is taken beside each start.
        with started(server, root) as (session, start):
            warm.append(until(session, server.backlinks or search, expected, start))
        if warm[-1] > 20_000:  # One such wait is enough.
            break
    return figures | {
        "warm start to a right, fresh answer, ms": statistics.median(warm),
        BESIDE: statistics.median(bare),
    }


def main() -> None:
    with scratch() as folder:
        roots = {name: unpacked("hub", folder / name) for name in [*SERVERS, "bare"]}
        for root in roots.values():
            (root / ".obsidian").mkdir(exist_ok=True)
        os.sync()
        table = {name: measure(server, roots[name]) for name, server in SERVERS.items()}
        with started(BARE, roots["bare"]) as (session, _):
            table["bare"] = {"backlinks, ms": median_ms(lambda _: answer(session, BARE.search("x")), range(200))}
        everyone = SERVERS | {"bare": BARE}
        rounds = [{name: handshake(server, roots[name]) for name, server in everyone.items()} for _ in range(5)]
        for name in everyone:
            table[name]["handshake, ms"] = statistics.median(times[name] for times in rounds)
    print("| | " + " | ".join(table) + " |")
    for row in table[US]:
        print(
            f"| {row} | "
            + " | ".join(f"{column[row]:,.1f}" if row in column else "" for column in table.values())
            + " |"
        )
    verdicts(table).finish()


def verdicts(table: dict[str, dict[str, float]]) -> Report:
    report, ours, peer, bare = Report(), table[US], table[INDEXED_PEER], table["bare"]["handshake, ms"]
    warm, edit = "warm start to a right, fresh answer, ms", "an outside edit shows in search, ms"
    report.figure("handshake, against bare", ours["handshake, ms"] / bare, "×", at_most=1.25)
    report.figure("warm start, against bare", ours[warm] / ours[BESIDE], "×", at_most=2)
    gains = {"cold start to right backlinks, ms": 15, warm: 1, "search, ms": 3, "search, bytes of text": 3}
    for row, target in (gains | {"backlinks, ms": 1, "memory, MB": 1}).items():
        report.figure(f"{row}: {INDEXED_PEER} / ours", peer[row] / ours[row], "×", at_least=target)
    best = min(table[name][edit] for name in SERVERS if name != US)
    report.figure("an outside edit: the best peer / ours", best / ours[edit], "×", at_least=5)
    return report


if __name__ == "__main__":
    main()
