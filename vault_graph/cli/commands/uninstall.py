"""Take the server out of an AI client's settings."""

import argparse

from vault_graph.cli.commands.install import add_client_arguments
from vault_graph.setup.clients import CLIENTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_client_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from vault_graph.setup.install import plan_uninstall

    client = CLIENTS[options.client]
    files = plan_uninstall(client, options.scope)
    for file in files:
        if not options.dry_run:
            file.save()
        print(f"{'Would remove' if options.dry_run else 'Removed'} Vault Graph from {file.path}.")
    if not files:
        print(f"Vault Graph is not in {client.file(options.scope)}. vault-graph doctor shows where it is set up.")
