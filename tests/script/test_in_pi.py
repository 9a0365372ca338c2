"""Scripted cards in real pi, written by a scripted model."""

from rigs.model import Call, Say
from rigs.pi import Pi
from rigs.scripts import EXAMPLES

SCORE = "I scored 2 of 3 on the Git quiz."


def test_a_model_writes_the_quiz_a_person_plays_and_the_score_arrives_once(tmp_path):
    code = (EXAMPLES / "quiz.ts").read_text(encoding="utf-8")
    with Pi(tmp_path) as pi:
        pi.model.script(
            Call("ui", {"title": "Git quiz", "code": code}, pause_after="why: string"), Say("Play.")
        )
        pane = pi.start()
        pi.ask("Quiz me on Git")
        pane.see("interface Question")
        pi.model.resume()
        pane.see("Play.")
        pane.see("1 of 3")
        pane.lose("ui.mount")
        pane.keys("M-g")
        for moves, verdict, following in (
            (["Tab"], "It adds a new commit", "2 of 3"),
            (["Tab"], "Not quite: git reflog", "3 of 3"),
            (["Tab", "Tab"], "It halves the range", "Send my score"),
        ):
            pane.keys(*moves, "Enter")
            pane.see(verdict)
            pane.keys("Enter")
            pane.see(following)
        pane.keys("Enter")
        pane.see(SCORE)
        assert len(pi.model.requests) == 2
        pane.keys("Enter")
        pane.see("Noted 3.")
        pane.see("✓ sent")
        pane.lose("esc leave")

        pi.quit()
        pane = pi.start("-c")
        pane.see("Send my score")
        pi.ask("Thanks")
        pane.see("Noted 4.")
        assert [text for text in pi.model.said("user") if "scored" in text] == [SCORE]


def test_the_model_hears_of_a_mount_error_and_of_a_disabled_card(tmp_path):
    failing = (
        "ui.mount({describe: () => button('b', 'Break' + 'able'), onEvent() { throw new Error('boom') }})"
    )
    with Pi(tmp_path) as pi:
        wrong = "const a: number = 1\nui.mount({describe: () => buton('b')})"
        pi.model.script(Call("ui", {"code": wrong}), Call("ui", {"code": failing}), Say("Try it."))
        pane = pi.start()
        pi.ask("A card, please")
        pane.see("Try it.")
        result = pi.model.said("tool")[0]
        assert "line 2" in result and "Did you mean button?" in result
        pane.see("Breakable")
        pane.keys("M-g", *["Enter"] * 5)
        pane.see("five failed events")
        pane.keys("Escape")
        pane.lose("esc leave")
        pi.ask("What happened?")
        pane.see("Noted 4.")
        assert sum("disabled" in text and "boom" not in text for text in pi.model.said("user")) == 1
