"""Run the MCP server."""

import argparse

from vault_graph.cli.options import add_vault_flags, settings_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_vault_flags(parser)


def run(options: argparse.Namespace) -> None:
    from vault_graph.locate import configured_vault
    from vault_graph.logs import set_default_vault

    settings = settings_from(options, quiet=False)
    if configured := configured_vault(settings):
        set_default_vault(configured.root)
    from vault_graph.server.stdio import serve_stdio

    serve_stdio(settings)
