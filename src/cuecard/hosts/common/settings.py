"""Where Cuecard keeps its data, and the user's `settings.toml`."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

if TYPE_CHECKING:
    from cuecard.store import Store

_SWITCHES = ("cards", "plans", "vmark")


class Settings:
    """The user's choices and their store. `problem` says what `file` got wrong.

    `cards` and `vmark` say whether their tools are offered, and `plans` whether Claude Code's plans open
    as cards.
    """

    def __init__(
        self,
        home: Path,
        file: Path,
        cards: bool = True,
        vmark: bool = True,
        problem: str | None = None,
        plans: bool = True,
    ) -> None:
        self.home, self.file, self.cards, self.vmark, self.problem = home, file, cards, vmark, problem
        self.plans = plans and cards

    @cached_property
    def store(self) -> Store:
        from cuecard.store import Store

        return Store(self.home)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()


def load() -> Settings:
    if moved := os.environ.get("CUECARD_HOME"):
        home = config = Path(moved).expanduser().absolute()
    else:
        home = platformdirs.user_data_path("cuecard", appauthor=False)
        config = platformdirs.user_config_path("cuecard", appauthor=False)
    file = config / "settings.toml"
    try:
        text = file.read_text("utf-8-sig")
        import tomllib

        given = tomllib.loads(text)
    except (FileNotFoundError, NotADirectoryError):
        return Settings(home, file)
    except (OSError, ValueError) as error:
        return Settings(home, file, problem=f"{file} is ignored: {error}")
    sound = {name: value for name, value in given.items() if name in _SWITCHES and isinstance(value, bool)}
    problem = None
    if wrong := ", ".join(name for name in given if name not in sound):
        problem = f"{file}: {wrong} ignored. The settings are {', '.join(_SWITCHES)}, each true or false."
    return Settings(home, file, problem=problem, **sound)
