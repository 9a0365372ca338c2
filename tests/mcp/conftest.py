import pytest
from playwright.sync_api import expect
from rigs.browser import chromium
from rigs.tmux import PATIENCE


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE * 1000)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 720, "height": 600}) as context:
        yield context.new_page()
