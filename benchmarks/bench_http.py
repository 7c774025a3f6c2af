"""One HTTP server at 10,000 notes: what a call costs, and what a further client costs."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

from benchmarks.measure import Report, elapsed_ms, median_ms, memory_mb, own_environment, scratch
from benchmarks.vaults import generate
from vault_graph.server.client import Session, connected


def run(report: Report) -> None:
    with scratch() as folder, ExitStack() as stack:
        root, log = folder / "vault", folder / "log"
        sample = generate(root, 10_000)[:200]
        flags = ["--http", "--port", "0", "--vault", str(root), "--toolsets", "graph"]
        command, env = [sys.executable, "-m", "vault_graph", "serve", *flags], os.environ | own_environment(root)
        server = stack.enter_context(subprocess.Popen(command, env=env, stderr=stack.enter_context(log.open("w"))))
        stack.callback(server.terminate)
        while "build_complete" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        url = json.loads(log.read_text().splitlines()[0])["url"]

        def join(mode: str = "auto") -> Session:
            session = stack.enter_context(connected(url, mode=mode))
            session.call("graph_get_node", node=sample[0])
            return session

        for era, mode in (("with", "legacy"), ("without", "auto")):
            call = join(mode).call
            took = median_ms(lambda path, call=call: call("graph_get_neighbors", node=path), sample)
            report.figure(f"neighbours over HTTP, {era} a handshake", took, "ms")
        before = memory_mb(server.pid)
        report.figure("a further client's first answer", elapsed_ms(join), "ms")
        for _ in range(9):
            join()
        report.figure("memory with 2 clients", before, "MB")
        report.figure("memory with 12 clients", memory_mb(server.pid), "MB")
