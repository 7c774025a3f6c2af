"""Indexing and ranking, at 1,000 notes and at ten times that. Times are round trips through a client."""

import random
import statistics
from collections import defaultdict
from contextlib import ExitStack
from functools import partial

from benchmarks.measure import Report, elapsed_ms, scratch, served
from benchmarks.vaults import generate

SMALL, LARGE = 1_000, 10_000
TARGETS_MS = {"full index": 300, "ranked neighbours": 5, "2-hop": 15}


def run(report: Report) -> None:
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    with scratch() as folder, ExitStack() as stack:
        paths = {size: generate(folder / str(size), size) for size in (SMALL, LARGE)}
        sessions = {size: stack.enter_context(served(folder / str(size), "--toolsets", "graph")) for size in paths}
        chance = random.Random(1)
        # The machine's speed drifts, so the two sizes take turns.
        for size in [SMALL, LARGE] * 11:
            session, sample = sessions[size], chance.sample(paths[size], 30)
            times["full index", size].append(session.call("graph_build_index", force=True)["duration_ms"])
            for name, tool in (("ranked neighbours", "graph_get_neighbors_ranked"), ("2-hop", "graph_related")):
                times[name, size] += [elapsed_ms(partial(session.call, tool, node=path)) for path in sample]
    for name, target in TARGETS_MS.items():
        small, large = (statistics.median(times[name, size]) for size in (SMALL, LARGE))
        report.figure(f"{name}, {SMALL:,} notes", small, "ms", at_most=target)
        report.figure(f"{name}, {LARGE:,} notes", large, "ms")
        report.figure(f"{name}, growth", large / small, "×", at_most=12)
