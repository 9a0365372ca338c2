"""What becomes of an exception that is caught so that the rest can go on.

A fault in one node, card or request must not end its host, and must not vanish either. So a catch-all
hands its exception to `contained`, which logs it, and then tells whoever is affected:

    try:
        return draw(node)
    except Exception as error:
        return notice(f"This could not be drawn ({contained(error, 'drawing a node')}).")

The log is Python's `cuecard` logger. The `cuecard` command sends it to a file, since its standard error
is often the screen.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from logging import Logger
    from pathlib import Path

_LOG_BYTES = 1_000_000
_MOST_REMEMBERED = 1000

_logged: set[object] = set()
_file: Callable[[], Path] | None = None


def contained(error: BaseException, doing: str, *, expected: bool = False) -> str:
    """Log an exception and return its kind. A model may be told only that, since the text may quote a file.

    The same fault is logged once, however many frames meet it. An `expected` one is a library's way to
    refuse its input, and is logged only for debugging.
    """
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    fault = (doing, repr(error), trace and (trace.tb_frame.f_code, trace.tb_lineno))
    if fault not in _logged:
        if len(_logged) >= _MOST_REMEMBERED:
            _logged.clear()
        _logged.add(fault)
        log = _logger()
        (log.debug if expected else log.error)("Failed while %s", doing, exc_info=error)
    return type(error).__name__


def log_to(file: Callable[[], Path]) -> None:
    """Keep the log in this file, which is looked for only once there is something to log."""
    global _file
    _file = file


def _logger() -> Logger:
    import logging
    from logging.handlers import RotatingFileHandler

    class LogFile(RotatingFileHandler):
        def _open(self):  # type: ignore[no-untyped-def]
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
            return super()._open()

        def handleError(self, record: logging.LogRecord) -> None:
            """A full disk is no reason to write over the screen."""

    log = logging.getLogger("cuecard")
    if _file and not log.handlers:
        path = _file()
        handler = LogFile(path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(message)s"))
        log.addHandler(handler)
    return log
