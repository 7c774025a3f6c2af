"""What a model is told about this server when it connects."""

from vault_graph.settings import Settings


def instructions(settings: Settings) -> str:
    return (
        "Tools for the user's Obsidian vault or zk notebook. Use them, not raw file tools, to find, read and change "
        "notes. Name a note by its path, title, alias, [[link]] or Luhmann ID."
        + (" The vault is read-only." if settings.read_only else "")
    )
