"""Records the README's review: real pi in a terminal, with the tests' scripted model.

Run it as `python docs/images/recording.py`. Each frame is the screen once it shows what its step waits
for, so the recording keeps a reader's pace on any machine. The line under the screen is added here.
"""

import sys
import tempfile
from pathlib import Path

from cells import DARK, paint
from terminal import HERE, RETRYING, changed_repository

sys.path.append(str(HERE.parents[1] / "tests"))
from rigs.browser import chromium
from rigs.model import Call, Say
from rigs.pi import Pi

COLUMNS, ROWS = 96, 38
CARD = 'd = gitDiff()\nroot = Surface([Diff(d, "v"), Button("Send", reply(feedback($v)), "primary")])'
SHOW = {"title": "Retry failed payments", "surfaceID": "review", "code": CARD}


class Film:
    def __init__(self, terminal):
        self.terminal = terminal
        self.frames = []

    def hold(self, text, seconds, caption):
        self.terminal.see(text)
        screen = self.terminal.screen(colours=True)
        self.frames.append((f"{screen}\x1b[0m\n\x1b[1;33m{caption.center(COLUMNS)}", round(seconds * 1000)))

    def type(self, text, caption):
        """A word at a time."""
        typed = ""
        for word in text.split():
            self.terminal.type(f" {word}" if typed else word)
            typed = f"{typed} {word}".strip()
            self.hold(typed, 0.16, caption)
        self.hold(typed, 0.7, caption)


def review(pi):
    pi.work = pi.home / "payments"
    changed_repository(pi.work)
    pi.env |= DARK
    pi.model.script(Call("genui_render", SHOW), Say("Here are my changes. Over to you."))
    terminal = pi.start(columns=COLUMNS, rows=ROWS)
    film = Film(terminal)

    pi.ask("Let me review your changes")
    film.hold("Over to you.", 2.6, 'You say "Let me review your changes", and the agent answers with a card')
    terminal.keys("M-g")
    film.hold("y accept", 1.4, "alt+g gives the card the keyboard")
    terminal.keys(*["Down"] * 6, "c")
    film.hold("Comment on", 0.6, "c comments")
    film.type("Three is enough.", "c comments")
    terminal.keys("Enter")
    terminal.lose("Comment on")
    film.hold("1 comment", 0.8, "c comments")
    terminal.keys("Right", "y")
    film.hold("1 accepted", 1.4, "y accepts a hunk")
    terminal.keys("n")
    film.hold("1 rejected", 1.4, "n rejects one")
    terminal.keys("Tab")
    film.hold("Sends", 3.2, "You see the whole message before it is sent")

    mend = "sed -i 's/ATTEMPTS = 9/ATTEMPTS = 3/' client.py && git checkout -q settings.toml"
    pi.model.script(
        [Say("Three attempts, and TLS stays on.", pause_after="stays on."), Call("bash", {"command": mend})],
        Call("genui_render", SHOW),
        Say("One hunk has changed."),
    )
    terminal.keys("Enter")
    film.hold("stays on.", 2.4, "Enter sends it as your next message")
    pi.model.resume()
    film.hold("One hunk has changed.", 4.5, "The next round shows only what needs another look")
    assert (pi.work / "client.py").read_text() == RETRYING.replace("= 9", "= 3")
    return film.frames


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Pi(Path(folder)) as pi:
        frames = review(pi)
    with chromium() as browser:
        page = browser.new_page(device_scale_factor=1)
        first, *rest = (paint(page, screen, COLUMNS) for screen, _ in frames)
    timing = {"duration": [duration for _, duration in frames], "minimize_size": True}
    first.save(HERE / "recording.webp", save_all=True, append_images=rest, lossless=True, **timing)
