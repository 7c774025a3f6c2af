"""Search and writing at 10,000 notes. Times are round trips through a client."""

import random

from benchmarks.measure import Report, elapsed_ms, median_ms, scratch, served
from benchmarks.vaults import generate, vocabulary


def run(report: Report) -> None:
    chance, words = random.Random(1), vocabulary()
    # From words in most notes to words in a handful, alone and in pairs.
    queries = [" ".join(words[int(5000 ** chance.random())] for _ in range(1 + n % 2)) for n in range(200)]
    with scratch() as folder:
        sample = chance.sample(generate(folder / "vault", 10_000), 100)
        with served(folder / "vault") as session:

            def search(query: str) -> None:
                session.call("zk_search_notes", match=query)

            def append_and_read(path: str) -> None:
                session.call("zk_append_note", path=path, content="One more line.")
                assert session.call("zk_read_note", path=path)["content"]

            report.figure("first search, with no cache", elapsed_ms(lambda: search("first")), "ms")
            report.figure("search, 50 hits", median_ms(search, queries), "ms", at_most=20)
            report.figure("search, a word in every note", median_ms(search, ["details"] * 20), "ms")
            report.figure("append and read", median_ms(append_and_read, sample), "ms", at_most=30)
