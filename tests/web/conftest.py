import pytest
from rigs.browser import Host, Visit, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def host():
    with Host() as host:
        yield host


@pytest.fixture(scope="module")
def context(browser):
    return browser.new_context(viewport={"width": 1000, "height": 800})


@pytest.fixture
def visit(host, context):
    """Shows a card, or a program, and opens a tab on it. The visit has `card`, `board` and `effects` too."""
    visits = []

    def open_tab(card=None, *, beside=None):
        if beside:
            card, board, effects = beside.card, beside.board, beside.effects
        else:
            card, effects = committed(card) if isinstance(card, str) else card, []
            board = host.app.page(on_update=lambda key, card, update: effects.extend(update.effects))
            host.call(board.show, "card", card)
        visits.append(tab := Visit(context, host.origin + board.path))
        tab.card, tab.board, tab.effects = card, board, effects
        return tab

    yield open_tab
    for tab in visits:
        tab.page.close()
    for tab in visits:
        assert tab.errors == []
        assert [url for url in tab.requests if not url.startswith((host.origin, "data:"))] == []
        if hasattr(tab.card, "release"):
            host.call(tab.card.release)


def committed(program):
    import cuecard

    card = cuecard.Card()
    card.feed(program)
    card.close()
    assert card.problems == []
    return card
