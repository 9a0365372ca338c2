"""`show --web`, `demo --web`, `render --to html` and the example app, each as a process of its own."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from rigs.browser import Visit, serious_findings
from rigs.tmux import until
from websockets.sync.client import connect

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def start(tmp_path):
    """Starts Python with these arguments. Its "browser" and "editor" only note what they are given."""
    processes = []
    for name in ("browser", "code"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" | tee "{tmp_path}/{name}.txt"\n')
        (tmp_path / name).chmod(0o755)
    own = {"BROWSER": tmp_path / "browser", "VISUAL": tmp_path / "code", "CUECARD_HOME": tmp_path}

    def run(*words):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(
            subprocess.Popen([sys.executable, *words], cwd=EXAMPLES, env=os.environ | own, text=True, **pipes)
        )
        return processes[-1]

    yield run
    for process in processes:
        with process:
            process.kill()


def address(process):
    return re.fullmatch(r"Open (http://127\.0\.0\.1:\d+/\S+/)\n", process.stderr.readline())[1]


def noted(file):
    return until(lambda: file.exists() and file.read_text()).strip()


def ended(process):
    output = process.stdout.read()
    assert re.fullmatch(r"(Your work is saved.*\n)?", process.stderr.read())
    return process.wait(), json.loads(output)


def test_show_opens_a_browser_and_an_editor_and_prints_the_answer(start, context, tmp_path):
    process = start("-m", "cuecard", "show", "findings.genui", "--web")
    url, argument = address(process), noted(tmp_path / "browser.txt")
    assert url.split("/")[-2] not in argument
    tab = Visit(context, argument)
    assert tab.page.url == url
    tab.keys("Tab", "Home", "ArrowDown", "Space", "o")
    tab.button("Fix").hover()
    tab.settle()
    tab.button("Fix").click()
    status, outcome = ended(process)
    assert (status, outcome["status"], outcome["reply"]) == (0, "answered", 'Fix\n["SQL injection"]')
    expect(tab.page.get_by_role("status")).to_have_text("Sent. You can close this tab.")
    assert noted(tmp_path / "code.txt") == "--goto db.py:42"


def test_show_draws_a_piped_program_as_it_comes_and_can_be_dismissed(start, context):
    process = start("-m", "cuecard", "show", "-", "--web")
    tab = Visit(context, address(process))
    print('root = Surface([Input("n", "Note"), Text("So far', end="", file=process.stdin, flush=True)
    expect(tab.page.get_by_text("So far")).to_be_visible()
    tab.page.get_by_label("Note").fill("kept")
    process.stdin.write('")])')
    process.stdin.close()
    expect(tab.page.get_by_text("Arriving")).to_have_count(0)
    tab.button("Dismiss").click()
    status, outcome = ended(process)
    assert (status, outcome["status"], outcome["state"]) == (0, "dismissed", {"n": "kept"})


def test_a_page_that_nobody_opened_was_not_shown(start):
    process = start("-m", "cuecard", "show", "tune.genui", "--web", "--timeout", "0")
    address(process)
    status, outcome = ended(process)
    assert (status, outcome["status"]) == (1, "not_shown")


def test_a_page_that_was_open_timed_out(start):
    process = start("-m", "cuecard", "show", "tune.genui", "--web", "--timeout", "4")
    with connect(address(process).replace("http", "ws", 1) + "socket", proxy=None) as tab:
        assert "ran out" in list(tab)[-1]
    assert ended(process)[1]["status"] == "timed_out"


def test_ctrl_c_dismisses(start, context):
    process = start("-m", "cuecard", "show", "tune.genui", "--web")
    tab = Visit(context, address(process))
    process.send_signal(signal.SIGINT)
    status, outcome = ended(process)
    assert (status, outcome["status"]) == (130, "dismissed")
    expect(tab.page.get_by_role("status")).to_have_text("The command was stopped.")


def test_demo_streams_its_cards_into_one_tab(start, context):
    process = start("-m", "cuecard", "demo", "--web")
    tab = Visit(context, address(process))
    expect(tab.page.locator(".cc-phase-live")).to_have_count(6, timeout=90_000)
    tab.press("Send review")
    expect(tab.page.get_by_text("The agent would now get")).to_contain_text("Apply the accepted hunks")
    process.send_signal(signal.SIGINT)
    assert (process.wait(), process.stderr.read()) == (0, "")


def test_an_export_is_one_file_that_names_its_sources(start, context, tmp_path):
    file = tmp_path / "card.html"
    file.write_text(start("-m", "cuecard", "render", "benchmarks.genui", "--to", "html").stdout.read())
    page, requests = context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator(".cc-sources li")).to_contain_text(["old.csv", "new.csv"])
    page.locator(".cc-plot:visible").first.hover(position={"x": 20, "y": 40})
    expect(page.locator(".cc-tip:visible")).to_contain_text("1.2 s")
    expect(page.locator("script")).to_have_count(0)
    assert requests == [file.as_uri()]
    assert serious_findings(page) == []


def test_an_export_holds_every_row_of_its_table_and_nothing_that_the_card_leaves_out(tmp_path):
    rows = "".join(f"person{n}.,{'red' if n % 2 else 'blue'},pay{n}\n" for n in range(300))
    (tmp_path / "staff.csv").write_text(f"name,team,salary\n{rows}")
    code = (
        'r = read("staff.csv")\nroot = Surface([Data(r, ["name", "team"]), Button("Go", reply(r[0].salary))])'
    )
    filtering = [word for key in ("/", *"red", "enter") for word in ("--key", key)]
    command = [sys.executable, "-m", "cuecard", "render", "-", "--to", "html", *filtering]
    html = subprocess.run(command, input=code, cwd=tmp_path, capture_output=True, text=True).stdout
    assert set(re.findall(r"person(\d+)", html)) == {str(n) for n in range(1, 300, 2)}
    assert "staff.csv" in html and not re.search(r"pay\d|salary", html)


def test_the_example_app_mounts_cards_and_hears_the_reply(start, context):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    process = start("web_app.py", str(port))
    assert any("running on" in line for line in process.stderr)
    tab = Visit(context, f"http://127.0.0.1:{port}/")
    expect(tab.page.locator(".cc-phase-live")).to_be_visible(timeout=60_000)
    tab.keys("Tab", "ArrowRight", "Tab", "Enter")
    expect(tab.page.get_by_text("$168.00")).to_be_visible()
    expect(tab.page.get_by_text("The app got: Scale to 4 replicas")).to_be_visible()
