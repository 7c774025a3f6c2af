"""Check the vault, the cache, the model and each client's settings, with a real handshake."""

import argparse
import platform

from vault_graph import __version__
from vault_graph.cli.options import add_vault_flags, settings_from

_MARKS = {True: ("ok  ", "green"), False: ("FAIL", "bold red"), None: ("-   ", "dim")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vault_flags(parser)


def run(options: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.text import Text

    from vault_graph.cli.display import cell
    from vault_graph.setup.doctor import examine

    console, failures = Console(highlight=False, soft_wrap=True), 0
    settings = settings_from(options)
    console.print(f"Vault Graph {__version__}, Python {platform.python_version()}")
    for title, findings in examine(settings):
        console.print(Text(f"\n{title}", "bold"))
        for is_ok, subject, text in findings:
            printable = text.encode(errors="replace").decode()
            console.print(Text.assemble("  ", _MARKS[is_ok], f"  {subject:<16}", cell(printable)))
            failures += is_ok is False
    console.print(f"\nFailed checks: {failures}." if failures else "\nNothing is wrong.")
    return int(failures > 0)
