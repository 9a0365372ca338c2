"""A process for native code that a card could hang or crash. Each line sent to it has a line for its answer.

It starts on first use and ends with its input, so it never outlives its host.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import sys
import threading
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from subprocess import Popen

# A child keeps to its CPU limit itself, except on Windows. This is for one that no longer answers at all.
_PATIENCE = 10.0
MOST_MEMORY = 1 << 30
_SYSTEM_LIMITS_MEMORY = sys.platform == "linux"
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from {} import main; main()"
# What Python needs to start, dates need to be local, and fonts need to be found.
_ENVIRONMENT = (
    *("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "TZ", "TZDIR"),
    *("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "FONTCONFIG_FILE"),
)


class ChildError(Exception):
    """The child ended without an answer."""


class OverdueError(ChildError):
    """A child was ended for taking too long."""


class Child:
    """The host's end. `module` has the `main` that the process runs. Its users take `lock` in turn.

    Only Linux holds a process to `limit_memory`. Elsewhere the host ends one that passes `memory`.
    """

    def __init__(self, module: str, memory: int | None = None) -> None:
        self._memory = None if _SYSTEM_LIMITS_MEMORY else memory
        self.lock = threading.Lock()
        self._module = module
        self._process: Popen[bytes] | None = None
        self._deadline: float | None = None
        self._busy = threading.Event()
        self._watchdog: threading.Thread | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        import subprocess

        self.stop()
        home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _BOOT.format(self._module), home, *_libraries()],
                bufsize=1 << 16,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=os.path.splitdrive(home)[0] + os.sep,
                env={name: os.environ[name] for name in _ENVIRONMENT if name in os.environ},
                # Either keeps it from the host's terminal, and so from Ctrl+C.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise ChildError(f"could not start: {error.strerror}") from error
        if self._watchdog is None:
            self._watchdog = threading.Thread(target=self._watch, name="cuecard-watchdog", daemon=True)
            self._watchdog.start()
            atexit.register(self.stop)

    def exchange(self, request: bytes, patience: float | None = None) -> bytes:
        process = self._process
        if not (process and process.stdin and process.stdout):
            raise ChildError("was stopped")
        deadline = self._deadline = time.monotonic() + (patience or _PATIENCE)
        if not self._busy.is_set():
            self._busy.set()
        answer = b""
        try:
            process.stdin.write(request)
            process.stdin.flush()
            answer = process.stdout.readline()
        except OSError:
            pass
        finally:
            self._deadline = None
            # Also after an interrupt, since the answer left in the pipe would be taken for the next one.
            if not answer.endswith(b"\n"):
                self.stop()
        if self._process:
            return answer
        spent = sys.platform != "win32" and process.returncode == -signal.SIGPROF
        raise OverdueError() if spent or time.monotonic() >= deadline else ChildError("was stopped")

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            # Windows refuses to kill a process that is already ending, and closing its input may fail.
            with contextlib.suppress(OSError), process:
                process.kill()

    def _watch(self) -> None:
        """Looks twice a second while requests go out, and sleeps for good once they stop."""
        while self._busy.wait():
            time.sleep(0.5)
            self._busy.clear()
            process, deadline = self._process, self._deadline
            if process and deadline is not None:
                self._busy.set()
                if time.monotonic() > deadline or (self._memory and _resident(process.pid) > self._memory):
                    with contextlib.suppress(OSError):
                        process.kill()


def _resident(pid: int) -> int:
    import psutil

    with contextlib.suppress(psutil.Error):
        # On Windows, a virtual environment's Python only launches the real one.
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (process, *process.children()))
    return 0


def _libraries() -> list[str]:
    """The host's import path without the working folder, whose files are the model's to write."""
    try:
        here = os.getcwd()
    except FileNotFoundError:
        return [path for path in sys.path if os.path.isabs(path)]
    return [path for path in map(os.path.abspath, sys.path) if path != here]


def serve(answer: Callable[[bytes], bytes], seconds: float) -> None:
    """The child's end. A request that takes more CPU time than `seconds` ends the process."""
    write, flush = sys.stdout.buffer.write, sys.stdout.buffer.flush
    for line in sys.stdin.buffer:
        end_after(seconds)
        write(answer(line) + b"\n")
        flush()


def end_after(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def limit_memory(most: int = MOST_MEMORY) -> None:
    """Have the child end, leaving no core, when it takes more bytes than that."""
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, most)):
            # Refused where a lower limit is already set, and by macOS.
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (value, value))
