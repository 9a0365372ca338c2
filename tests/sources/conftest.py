import pytest

from cuecard.sources import Files


@pytest.fixture
def read(tmp_path):
    """Saves a file, and loads it as a card would."""

    def save_and_load(name, content, **args):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Files(tmp_path).load("read", {"path": name, **args})

    return save_and_load
