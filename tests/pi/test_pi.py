import pytest
from rigs.model import Call, Say
from rigs.pi import REPOSITORY, Pi
from rigs.rpc import APPROVALS

CARD = Call("genui_render", {"title": "Review", "code": APPROVALS})


@pytest.fixture
def pi(tmp_path):
    with Pi(tmp_path) as sandbox:
        yield sandbox


def show(pi, *options):
    pi.model.script(CARD, Say("Over to you."))
    pane = pi.start(*options)
    pi.ask("Show me")
    pane.see("Over to you.")
    return pane


def test_the_model_can_read_the_guide_of_a_package_installed_from_a_clone(pi):
    pi.extension = []
    assert pi.run(*pi.program, "install", REPOSITORY).returncode == 0
    pi.model.script(Call("genui_guide", {}))
    show(pi).see("0 of 4")
    assert "Surface(" in pi.model.said("tool")[0]


def test_the_mouse_operates_a_card_in_the_transcript(pi):
    pane = show(pi)
    pane.click("Approve next")
    pane.see("1 of 4")
    pane.click("Apply")
    pane.see("Apply the 1 approved changes")
    assert len(pi.model.requests) == 2
    pane.keys("Enter")
    pane.see("Noted 3.")


def test_regular_mode_and_ctrl_c(pi):
    pane = show(pi, "--tui-mode", "regular")
    pane.keys("M-g", "Enter")
    pane.see("1 of 4")
    pane.keys("C-c")
    pi.ask("Typed at once")
    pane.see("Noted 3.")


def test_a_queued_reply_that_is_taken_back_can_be_sent_again(pi):
    pi.model.script(CARD, Say("Working. Finished.", pause_after="Working."))
    pane = pi.start()
    pi.ask("Show me")
    pane.see("Working")
    pane.keys("M-g", "Tab", "Enter")
    pane.see("Follow-up: Apply the 0")
    pane.lose("shown below")
    pane.keys("Escape")
    pane.see("may not have reached")
    pane.keys("M-g", "Tab", "Enter")
    pane.see("Noted 3.")
    assert pi.model.said("user").count("Apply the 0 approved changes") == 1


def test_a_new_session_starts_without_cards_and_the_old_one_comes_back(pi):
    pane = show(pi)
    pane.click("Approve next")
    pane.see("1 of 4")
    pane.keys("C-c")
    pi.ask("/new")
    pane.lose("1 of 4")
    pane.keys("M-g")
    pi.ask("/resume")
    pane.see("Show me")
    pane.keys("Enter")
    pane.see("1 of 4")
