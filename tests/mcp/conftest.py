import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from rigs.tmux import PATIENCE


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 720, "height": 600}) as context:
        yield context.new_page()
