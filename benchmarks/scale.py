"""`make bench-scale`: every tool at 1,000, 10,000 and 100,000 notes.

The largest vault has a hub with 20,000 backlinks and 500 notes named `index`. Tools that need a model are measured
with one by `bench_semantic`; here they have none, and what counts is that they say so quickly.
"""

import random
import statistics
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.measure import Report, elapsed_ms, memory_mb, scratch, served
from benchmarks.vaults import HUB, generate, vocabulary
from vault_graph.errors import VaultError
from vault_graph.server.client import Session

Arguments = Callable[[str, int], dict[str, Any]]
"""From an ordinary note's path and the number of the round."""

SIZES = [int(size) for size in sys.argv[1:]] or [1_000, 10_000, 100_000]
ROUNDS = 9
WORDS = vocabulary()
NEED_A_MODEL = ("search_by_text", "search_similar", "search_by_embedding", "get_model_info", "list_indexed")
# These are held to three times their time at 10,000 notes.
LOOK_UPS = (
    *("graph_get_node", "graph_get_neighbors", "graph_get_neighbors_ranked", "graph_related", "graph_search"),
    *("zk_search_notes", "zk_read_note", "zk_link_to", "zk_linked_by"),
)
CORE = (*LOOK_UPS, "graph_clusters")


def on(name: str, **more: Any) -> Arguments:
    return lambda path, _: {name: path, **more}


def given(**arguments: Any) -> Arguments:
    """`{n}` in a text is the number of the round."""
    return lambda _, n: {
        key: value.format(n=n) if isinstance(value, str) else value for key, value in arguments.items()
    }


def name_of(path: str) -> str:
    return " ".join(path.rpartition("/")[2].split()[:2])


SOURCE = {"source_type": "book", "source_title": "T", "source_author": "A", "summary": "S", "key_ideas": ["K"]}
CALLS: dict[str, Arguments] = {
    **dict.fromkeys(["graph_get_node", "graph_get_neighbors", "graph_get_neighbors_ranked"], on("node")),
    **dict.fromkeys(["graph_related", "graph_view", "graph_suggest_links", "graph_context, a note"], on("node")),
    **dict.fromkeys(["zk_read_note", "zk_link_to", "zk_linked_by", "zk_related"], on("path")),
    "graph_search": lambda path, _: {"query": name_of(path)},
    "zk_search_notes": lambda path, _: {"match": name_of(path)},
    "graph_path": on("source", target=HUB),
    "graph_context": lambda path, _: {"query": f"what is known of {name_of(path)}"},
    "graph_search, 500 namesakes": given(query="index"),
    "zk_search_notes, a word in every note": given(match="details"),
    "zk_search_notes, filters only": given(tags=["topic"], created_after="2025-06-01"),
    "zk_search_notes, a regular expression": given(match=r"\bzz\w+", match_strategy="re"),
    **{
        f"{tool}, the hub": given(node=HUB, direction="both")
        for tool in ("graph_get_neighbors", "graph_get_neighbors_ranked", "graph_related")
    },
    **{f"{tool}, the hub": given(node=HUB) for tool in ("graph_view", "graph_suggest_links", "graph_context")},
    "zk_link_to, recursive from the hub": given(path=HUB, recursive=True),
    "graph_clusters": given(),
    "graph_hubs, pagerank": given(by="pagerank"),
    "graph_hubs, bridge": given(by="bridge"),
    "graph_suggest_links, the vault": given(),
    **dict.fromkeys(["graph_hubs", "graph_isolated_nodes", "graph_health", "zk_tasks", "zk_list_tags"], given()),
    **dict.fromkeys(["zk_last_modified", "zk_random_note", "zk_tagless_notes", "graph_build_index"], given()),
    **dict.fromkeys(["get_model_info", "list_indexed"], given()),
    **dict.fromkeys(["get_note", "search_similar"], on("notePath")),
    "search_by_text": given(query="anything"),
    "search_by_embedding": given(embedding=[0.1] * 384),
    "zk_create_note": given(title="Made {n}", content="[[Hub]]"),
    "zk_append_note": given(path="Made {n}", content="More."),
    "zk_edit_note": given(path="Made {n}", edits=[{"oldText": "More", "newText": "Less"}]),
    "zk_set_properties": given(path="Made {n}", set={"tags": ["made"]}),
    "zk_rename_tag": lambda _, n: {"old": "made" + "x" * n, "new": "made" + "x" * (n + 1)},
    "zk_delete_note": given(path="Made {n}"),
    "zk_move_note": lambda path, n: {"path": path, "new_path": f"Moved/Note {n}"},
    "zk_undo": given(),
    "zk_history": given(),
    "zk_daily_note": given(append="Round {n}"),
    "zk_capture": given(title="Thought {n}", thought="A thought."),
    "zk_literature": given(title="Source {n}", **SOURCE),
    "zk_promote": given(note_path="Thought {n}"),
    "zk_permanent": given(title="Claim {n}", claim="C", elaboration="E", confidence="low", tags=[WORDS[0]]),
    "zk_connect": on("target", source="1"),
    "zk_moc": given(topic="Map {n}", tags=["topic/" + WORDS[200]]),
    "zk_project": given(title="Project {n}", objective="O"),
    "zk_manage": given(zk_id="1", action="edit", sections={"Claim": "Round {n}"}),
    **dict.fromkeys(["zk_finalize", "zk_find_by_id"], given(zk_id="1")),
    **dict.fromkeys(["zk_backlinks", "zk_find_connections"], on("note_path")),
    **{f"{tool}, the hub": given(note_path=HUB) for tool in ("zk_backlinks", "zk_find_connections")},
    **dict.fromkeys(["zk_cluster_detect", "zk_list", "zk_unprocessed", "zk_orphans", "zk_next_id"], given()),
    **dict.fromkeys(["zk_tree", "zk_review", "zk_status", "zk_reindex"], given()),
}


def patiently(session: Session, tool: str, **arguments: Any) -> None:
    """A read that takes too long says to call again. The whole wait counts."""
    try:
        session.call(tool, **arguments)
    except VaultError as error:
        if "call again" in str(error):
            patiently(session, tool, **arguments)
        elif tool not in NEED_A_MODEL:
            raise


def timed(session: Session, label: str, sample: list[str]) -> tuple[float, float]:
    """The first call, which fills what is memoised, and the median of those after it."""
    tool, times = label.partition(",")[0], []
    for number, path in enumerate(sample):
        started = time.perf_counter()
        patiently(session, tool, **CALLS[label](path, number))
        times.append((time.perf_counter() - started) * 1000)
        if number and times[-1] > 2000 and label not in ("zk_move_note", "zk_undo"):
            break
    return times[0], statistics.median(times[1:])


def longest_wait(session: Session, path: str, work: Callable[[], object]) -> float:
    """The slowest of the look-ups made while `work` runs."""
    worker, waits = threading.Thread(target=work), [0.0]
    worker.start()
    while worker.is_alive():
        waits.append(elapsed_ms(lambda: session.call("graph_get_node", node=path)))
        time.sleep(0.02)
    return max(waits)


def measure(root: Path, size: int) -> tuple[dict[str, float], dict[str, tuple[float, float]]]:
    sample = random.Random(1).sample(generate(root, size), ROUNDS)
    (root.parent / "no model").mkdir()
    env, whole = {"VAULT_GRAPH_MODEL": str(root.parent / "no model")}, {}
    with served(root, env=env) as session:
        whole["cold index, ms"] = session.read("vault://metrics")["index"]["build_ms"]
        whole["then the first search, ms"] = elapsed_ms(lambda: patiently(session, "zk_search_notes", match="x"))
        cold_peak = memory_mb(peak=True)
    with served(root, env=env) as session:
        whole["warm index, ms"] = session.read("vault://metrics")["index"]["build_ms"]
        missing = {tool.name for tool in session.tools()} - {label.partition(",")[0] for label in CALLS}
        assert not missing, f"Add {missing} to CALLS"
        times = {label: timed(session, label, sample) for label in CORE}
        whole["peak memory with look-ups, search and clusters, MB"] = max(cold_peak, memory_mb(peak=True))
        times |= {label: timed(session, label, sample) for label in CALLS if label not in CORE}
        for tool in ("graph_clusters", "graph_suggest_links", "graph_health"):
            session.call("zk_create_note", title=f"Before {tool}", content="[[Hub]]")
            wait = longest_wait(session, sample[0], lambda tool=tool: patiently(session, tool))
            whole[f"slowest look-up during {tool}, ms"] = wait
        whole["renaming the hub, ms"] = elapsed_ms(lambda: session.call("zk_move_note", path=HUB, new_path="Centre"))
        whole["undoing that, ms"] = elapsed_ms(lambda: session.call("zk_undo"))
        whole["peak memory after all of the above, MB"] = max(cold_peak, memory_mb(peak=True))
    return whole, times


def main() -> None:
    wholes, tools = {}, {}
    for size in SIZES:
        with scratch() as folder:
            wholes[size], tools[size] = measure(folder / "vault", size)
    print("| First call / later calls, ms | " + " | ".join(f"{size:,}" for size in SIZES) + " |")
    for label in CALLS:
        print(f"| {label} | " + " | ".join("{:,.0f} / {:,.1f}".format(*tools[size][label]) for size in SIZES) + " |")
    for row in wholes[SIZES[0]]:
        print(f"| {row} | " + " | ".join(f"{wholes[size][row]:,.0f}" for size in SIZES) + " |")
    report, small, large = Report(), SIZES[max(-2, -len(SIZES))], SIZES[-1]
    cold = wholes[large]["cold index, ms"]
    report.figure("cold index, growth", cold / wholes[small]["cold index, ms"], "×", at_most=12)
    report.figure("warm index / cold index", wholes[large]["warm index, ms"] / cold, "×", at_most=0.25)
    for tool in LOOK_UPS:
        report.figure(f"{tool}, growth", tools[large][tool][1] / tools[small][tool][1], "×", at_most=3)
    report.figure("clusters, the first time", tools[large]["graph_clusters"][0], "ms", at_most=20_000)
    every = [*map(max, tools[large].values()), *(ms for row, ms in wholes[large].items() if row.endswith("ms"))]
    report.figure("the slowest call", max(every), "ms", at_most=60_000)
    for row, megabytes in wholes[large].items():
        if row.endswith("MB"):
            report.figure(row.removesuffix(", MB"), megabytes, "MB", at_most=1500)
    report.finish()


if __name__ == "__main__":
    main()
