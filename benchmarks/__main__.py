"""Runs the named benchmarks, or all of them. Exits 1 if a target is missed."""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.measure import Report

known = [
    m.name.removeprefix("bench_") for m in pkgutil.iter_modules(benchmarks.__path__) if m.name.startswith("bench_")
]
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"No benchmark {', '.join(sorted(unknown))}. There are: {', '.join(known)}.")
report = Report()
for name in sys.argv[1:] or known:
    print(f"\n# {name}")
    importlib.import_module(f"benchmarks.bench_{name}").run(report)
report.finish()
