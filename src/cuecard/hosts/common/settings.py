"""Where Cuecard keeps its data, and the user's `settings.toml`."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path
from typing import NamedTuple

import platformdirs

_SWITCHES = ("cards", "vmark")


class Settings(NamedTuple):
    """`cards` and `vmark` say whether their tools are offered. `problem` says what `file` got wrong."""

    home: Path
    file: Path
    cards: bool = True
    vmark: bool = True
    problem: str | None = None


def load() -> Settings:
    if moved := os.environ.get("CUECARD_HOME"):
        home = config = Path(moved).expanduser().absolute()
    else:
        home = platformdirs.user_data_path("cuecard", appauthor=False)
        config = platformdirs.user_config_path("cuecard", appauthor=False)
    file = config / "settings.toml"
    try:
        given = tomllib.loads(file.read_text("utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return Settings(home, file)
    except (OSError, ValueError) as error:
        return Settings(home, file, problem=f"{file} is ignored: {error}")
    sound = {name: value for name, value in given.items() if name in _SWITCHES and isinstance(value, bool)}
    problem = None
    if wrong := ", ".join(name for name in given if name not in sound):
        problem = f"{file}: {wrong} ignored. The settings are {' and '.join(_SWITCHES)}, each true or false."
    return Settings(home, file, sound.get("cards", True), sound.get("vmark", True), problem)
