"""The Zettelkasten tools at 10,000 notes. Times are round trips through a client."""

import random
import statistics
from pathlib import Path

from benchmarks.measure import Report, elapsed_ms, median_ms, memory_mb, scratch, served
from benchmarks.vaults import generate
from vault_graph.notes.luhmann import branch_step, child_id, place_of


def slipbox(root: Path, size: int) -> list[str]:
    """A generated vault in which every note is the method's, and seven in ten have an ID. Gives their paths."""
    chance, paths = random.Random(1), generate(root, size)
    ids, children = [""], {"": 0}
    for number, path in enumerate(paths):
        kind = "moc" if number % 100 == 0 else ("fleeting", "fleeting", "literature", *["permanent"] * 7)[number % 10]
        header = f"---\ntype: {kind}\n"
        if kind == "permanent":
            parent = "" if chance.random() < 0.01 else chance.choice(ids)
            ids.append(child_id(parent, branch_step(place_of(parent) or ()) + children[parent]))
            children[parent], children[ids[-1]] = children[parent] + 1, 0
            header += f'status: {chance.choice(["draft", "finalized"])}\nzk_id: "{ids[-1]}"\n'
        (root / path).write_text(header + (root / path).read_text("utf-8").removeprefix("---\n"), "utf-8")
    return paths


def run(report: Report, size: int = 10_000) -> None:
    with scratch() as folder:
        sample = random.Random(2).sample(slipbox(folder / "vault", size), 100)
        with served(folder / "vault", "--toolsets", "graph,zettel") as session:
            titles = (f"Idea {number}" for number in range(1000))

            def connections(path: str) -> None:
                assert session.call("zk_find_connections", note_path=path)["candidates"]

            def write(_: object = None) -> None:
                session.call(
                    "zk_permanent", title=next(titles), claim="c", elaboration="e", confidence="low", parent_id="1"
                )

            def after_a_write(tool: str, **arguments: str) -> float:
                return statistics.median(
                    write() or elapsed_ms(lambda: session.call(tool, **arguments)) for _ in range(15)
                )

            session.call("graph_hubs")
            before = memory_mb()
            report.figure("first zk_review", elapsed_ms(lambda: session.call("zk_review")), "ms")
            report.figure("first zk_find_connections, with no cache", elapsed_ms(lambda: connections(sample[0])), "ms")
            report.figure("memory that those two add", memory_mb() - before, "MB")
            report.figure("zk_find_connections", median_ms(connections, sample), "ms", at_most=50)
            report.figure("zk_permanent", median_ms(write, range(20)), "ms")
            fresh = after_a_write("zk_find_connections", note_path=sample[0])
            report.figure("zk_find_connections, after a write", fresh, "ms", at_most=50)
            report.figure("zk_review, after a write", after_a_write("zk_review"), "ms", at_most=200)
            report.figure("zk_tree, after a write", after_a_write("zk_tree"), "ms")
