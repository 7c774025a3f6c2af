"""Lists our Pi package among Pi's own, as `pi install PATH` would."""

import json
import os
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Any

from vault_graph.errors import VaultError
from vault_graph.setup.settings_file import SettingsFile

KEYS = ("packages",)
_NAME = "pi-vault-graph"


def package_folder() -> Path:
    """In a checkout, or where a wheel puts its data."""
    data = (sysconfig.get_path("data"), sysconfig.get_path("data", sysconfig.get_preferred_scheme("user")))
    places = [Path(__file__).parents[2] / "integrations/pi", *(Path(root, "share/vault-graph/pi") for root in data)]
    for place in places:
        if _is_ours(place):
            return place
    raise VaultError("This installation lacks the Pi package. Install Vault Graph again from its repository.")


def with_package(servers_file: Path) -> SettingsFile:
    file = SettingsFile(servers_file.with_name("settings.json"))
    listed, others = _packages(file)
    if listed == others:
        file.set(KEYS, [*listed, str(package_folder())])
    return file


def without_package(servers_file: Path) -> SettingsFile:
    file = SettingsFile(servers_file.with_name("settings.json"))
    listed, others = _packages(file)
    if others:
        file.set(KEYS, others)
    elif listed:
        file.remove(KEYS)
    return file


def _packages(file: SettingsFile) -> tuple[list[Any], list[Any]]:
    """All of them, and those that are not ours."""
    listed = file.get(KEYS) or []
    if not isinstance(listed, list):
        raise VaultError(f'"packages" in {file.path} is not a list. Correct it and run this again.')
    sources = [str(package.get("source") if isinstance(package, dict) else package) for package in listed]
    ours = [_is_ours(file.path.parent / os.path.expanduser(source)) for source in sources]
    return listed, [package for package, is_ours in zip(listed, ours, strict=True) if not is_ours]


def _is_ours(folder: Path) -> bool:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return bool(json.loads((folder / "package.json").read_bytes())["name"] == _NAME)
    return False
