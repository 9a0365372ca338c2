"""The process in which diagrams are laid out. A request and its answer are a line of JSON each."""

from __future__ import annotations

import json
import re
from typing import Any

from cuecard.child import end_after, limit_memory, serve

_LOADING_SECONDS = 10.0
# Labels are plain text here, in which these would show as they are written.
_EMPHASIS = re.compile(r"</?(?:b|i|u|em|strong|code|small)>")


def _answer(request: bytes) -> bytes:
    source, options, seconds = json.loads(request)
    try:
        found = _draw(_EMPHASIS.sub("", source).encode(errors="replace").decode(), options, seconds)
    except ValueError as error:
        found = {"reason": " ".join(str(error).split())[:300].rstrip(".")}
    except (ImportError, NotImplementedError) as error:
        found = {"reason": str(error), "unreadable": False}
    return json.dumps(found).encode()


def _draw(source: str, options: Any, seconds: float) -> Any:
    """Each library loads on first use, and that time is not the diagram's."""
    if options is None:
        from cuecard.diagrams.picture import draw_picture

        end_after(seconds)
        return draw_picture(source)
    from cuecard.diagrams.cells import draw_cells

    end_after(seconds)
    return draw_cells(source, dict(options))


def main() -> None:
    limit_memory()
    serve(_answer, _LOADING_SECONDS)
