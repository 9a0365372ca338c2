import pytest

from cuecard.hosts.claude.keys import sequence
from cuecard.render.input.decoder import Decoder


@pytest.mark.parametrize(
    ("event", "names"),
    [
        ({"key": "return"}, ["enter"]),
        ({"key": "return", "meta": True}, ["alt+enter"]),
        ({"key": "tab", "shift": True}, ["shift+tab"]),
        ({"key": "up", "shift": True}, ["shift+up"]),
        ({"key": "pagedown", "ctrl": True}, ["ctrl+pagedown"]),
        ({"key": "y", "shift": True}, ["Y"]),
        ({"key": "?", "shift": True}, ["?"]),
        ({"key": "w", "ctrl": True}, ["ctrl+w"]),
        ({"key": "é b"}, ["é", "space", "b"]),
        ({"key": "f5"}, []),
    ],
)
def test_a_key_means_what_it_does_in_a_terminal(event, names):
    decoder = Decoder()
    assert [key.name for key in decoder.feed(sequence(**event)) + decoder.flush()] == names
