"""Indexing and ranking, at 1,000 notes and at ten times that. Times are round trips through a client."""

import random
import statistics

from benchmarks.measure import Report, median_ms, scratch, served
from benchmarks.vaults import generate

TARGETS_MS = {"full index": 300, "ranked neighbours": 5, "2-hop": 15}


def run(report: Report) -> None:
    small, large = _times(1_000), _times(10_000)
    for name, target in TARGETS_MS.items():
        report.figure(f"{name}, 1,000 notes", small[name], "ms", at_most=target)
        report.figure(f"{name}, 10,000 notes", large[name], "ms")
        report.figure(f"{name}, growth", large[name] / small[name], "×", at_most=12)


def _times(size: int) -> dict[str, float]:
    with scratch() as folder:
        sample = random.Random(1).sample(generate(folder / "vault", size), 200)
        with served(folder / "vault", "--toolsets", "graph") as session:
            builds = [session.call("graph_build_index", force=True)["duration_ms"] for _ in range(7)]
            return {
                "full index": statistics.median(builds),
                "ranked neighbours": median_ms(lambda p: session.call("graph_get_neighbors_ranked", node=p), sample),
                "2-hop": median_ms(lambda path: session.call("graph_related", node=path), sample),
            }
