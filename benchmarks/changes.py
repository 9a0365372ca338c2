"""A review of a real repository: its first screen beside lazygit's, and a key among many untracked files.

CPU time is that of the whole process and its children, on a pseudo-terminal. lazygit must be on the PATH.
"""

import re
import resource
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from harness import Figure, main

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from rigs.pty import CUECARD, Pty
from rigs.repository import Repository

MARK = "total *"
LAZYGIT_SETTINGS = "disableStartupPopups: true\ngit: {autoFetch: false}\nupdate: {method: never}\n"


class AnyPty(Pty):
    def take(self, data):
        """pyte cannot pass over the private sequences that lazygit sends."""
        super().take(re.sub(rb"\x1b\[[>?=<][\d;]*[mnu]", b"", data))


def changed_repository(folder, files, hunks):
    def text(file, sign):
        steps = (
            f"def step_{file}_{n}(rows):\n    total = 0\n    for row in rows:\n        total += row.size\n"
            f"    total = total {sign} {n}\n    log(total)\n    check(total)\n    return total\n\n\n"
            for n in range(hunks)
        )
        return "".join(steps)

    repository = Repository(folder)
    repository.commit({f"src/part{n // 25}/module{n}.py": text(n, "+") for n in range(files)})
    repository.write({f"src/part{n // 25}/module{n}.py": text(n, "*") for n in range(files)})
    return repository


def spent_ms():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def until_shown_ms(command, folder, mark=MARK):
    before = spent_ms()
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.yml").write_text(LAZYGIT_SETTINGS)
        env = {"HOME": home, "CUECARD_HOME": "", "CONFIG_DIR": home}
        with AnyPty(*command, cwd=folder, env=env, columns=140, rows=40, piped=False) as terminal:
            terminal.see(mark)
    return spent_ms() - before


def first_screens(folder, commands, runs=7):
    """In turns, so that a change of load meets all alike, and less what it takes to open the terminal."""
    commands = [("echo", MARK), *commands]
    rounds = [[until_shown_ms(command, folder) for command in commands] for _ in range(runs)]
    opening, *times = map(statistics.median, zip(*rounds, strict=True))
    return [time - opening for time in times]


def key_ms(folder, presses=100):
    """A verdict and its undoing, each drawn and saved."""
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "CUECARD_HOME": home}
        with Pty(*CUECARD, "review", cwd=folder, env=env, columns=140, rows=40) as terminal:
            terminal.see(MARK)
            schedule = Path(f"/proc/{terminal.process.pid}/schedstat")
            for count in (3, presses):
                before = int(schedule.read_text().split()[0])
                for _ in range(count):
                    terminal.keys("y")
                    terminal.see("1 accepted")
                    terminal.keys("left", "u")
                    terminal.lose("1 accepted")
            return (int(schedule.read_text().split()[0]) - before) / 1e6 / (3 * presses)


def run(options):
    with tempfile.TemporaryDirectory() as name:
        small = changed_repository(Path(name, "small"), 1, 5)
        large = changed_repository(Path(name, "large"), 250, 20)
        if lazygit := shutil.which("lazygit"):
            ours, peer = first_screens(large.folder, [(*CUECARD, "review"), (lazygit,)])
            yield Figure("First screen of 5,000 hunks in 250 files", ours, peer, "ms", "lazygit")
        else:
            print("lazygit is not on the PATH, so the first screen is not measured.", file=sys.stderr)
        few = key_ms(small.folder)
        yield Figure("A saved key in a review of 5,000 hunks", key_ms(large.folder), few, "ms", "5 hunks")
        if not options.quick:
            large.write({f"vendor/p{n // 30}/lib/f{n}.js": "exports.a = 1;\n" * 100 for n in range(30_000)})
            yield Figure("The same with 30,000 untracked files", key_ms(large.folder), few, "ms", "5 hunks")


if __name__ == "__main__":
    main(run)
