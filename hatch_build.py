"""Bundles the graph page when the package is built. Its libraries come from npm, so the result is not in git."""

import shutil
import subprocess
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PageHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        root = Path(self.root)
        if (root / "vault_graph/templates/view/page.html").exists():
            return
        npm = shutil.which("npm") or "npm"
        try:
            for words in (["install", "--omit=dev", "--no-audit", "--no-fund"], ["run", "build"]):
                subprocess.run([npm, *words], cwd=root / "page", check=True, capture_output=True, timeout=300)
        except (OSError, subprocess.SubprocessError) as error:
            self.app.display_warning(f"The graph page was not built ({error}). All but `view` will work.")
