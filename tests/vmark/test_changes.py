"""Edits and writes: what lands, what is saved, and which revisions are handed out."""

import pytest
from rigs.vmark import failure

TEXT = "# Title\n\nThe cat sat.\n\nThe dog ran.\n"
CAT = [{"old": "cat", "new": "fat cat"}]
LARGE = TEXT + "filler line\n" * 10_000


def write(vmark, content, revision, **more):
    return vmark.call("document", "write", content=content, expected_revision=revision, **more)


def whole_read(vmark):
    return vmark.call("document", "read")["revision"]


def before_each(double, kind, job):
    double.intercept = lambda request: job() if request["type"] == f"vmark.{kind}" else None


def test_edits_all_see_the_same_text_and_are_saved(either):
    tab = either.app.add(TEXT)
    swap = [{"old": "dog", "new": "cat"}, {"old": "cat", "new": "dog"}]
    result = either.client().call("document", "edit", edits=swap)
    assert tab.disk == tab.editor == "# Title\n\nThe dog sat.\n\nThe cat ran.\n"
    assert (result["tabId"], result["saved"], result["revision"]) == (tab.id, True, tab.revision)


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        ("bird", {"error": "NO_MATCH", "edit": 2}),
        ("dog ran!", {"error": "NO_MATCH", "nearest": {"line": 5, "text": "dog ran.\naaa\n"}}),
        ("The", {"error": "AMBIGUOUS_MATCH", "lines": [3, 5]}),
        ("aa", {"error": "AMBIGUOUS_MATCH", "lines": [6, 6]}),
        ("t sat", {"error": "OVERLAPPING_EDITS"}),
    ],
)
def test_one_bad_edit_stops_them_all(double, old, expected):
    double.app.add(TEXT + "aaa\n")
    error = failure(double.client().call, "document", "edit", edits=[*CAT, {"old": old, "new": ""}])
    assert expected.items() <= error.items()
    assert double.sent("document.write") == []


def test_an_edit_that_changes_nothing_writes_nothing(double):
    double.app.add(TEXT)
    assert double.client().call("document", "edit", edits=[{"old": "cat", "new": "cat"}])["changed"] is False
    assert double.sent("document.write") == []


@pytest.mark.parametrize("size", [0, 30_000, 60_000, 120_000, 600_000, 1_100_000])
def test_an_edit_keeps_a_keystroke_that_vmark_has_not_yet_shown(either, size):
    tab = either.app.add(TEXT + "x" * size)
    either.app.type("!")
    result = either.client().call("document", "edit", edits=CAT)
    assert "fat cat" in tab.editor and tab.editor.endswith("!")
    assert result["save_skipped"] == "unsaved_changes" and tab.disk == TEXT + "x" * size


def test_a_write_right_after_a_read_cannot_erase_such_a_keystroke(double):
    tab, vmark = double.app.add(LARGE), double.client()
    double.app.type("!")
    read = vmark.call("document", "read")
    assert (read["content"], read["revision"]) == (LARGE, tab.revision)
    error = failure(write, vmark, "new", read["revision"])
    assert (error["error"], error["current_revision"]) == ("STALE", tab.revision)
    assert tab.editor == LARGE + "!"


def test_typing_between_the_read_and_the_write_starts_the_edit_again(either):
    tab, keys = either.app.add(TEXT), ["b", "a"]
    before_each(either, "document.write", lambda: either.app.type(keys.pop()) if keys else None)
    either.client().call("document", "edit", edits=CAT)
    assert tab.editor == TEXT.replace("cat", "fat cat") + "ab"


def test_so_does_typing_while_vmark_records_the_write(double):
    tab = double.app.add(TEXT)
    double.app.later, double.app.typed_while_recording = True, ["b", "a"]
    double.client().call("document", "edit", edits=CAT)
    assert tab.editor == TEXT.replace("cat", "fat cat") + "ab"


def test_an_edit_gives_way_to_someone_who_keeps_typing(either):
    tab = either.app.add(LARGE)
    before_each(either, "document.read", lambda: either.app.type("x"))
    assert failure(either.client().call, "document", "edit", edits=CAT)["error"] == "BUSY"
    assert "fat" not in tab.editor


def test_an_edit_stays_on_its_tab_when_focus_moves(double):
    other, tab = double.app.add(TEXT, "/notes/b.md"), double.app.add(TEXT)
    double.app.focused = False
    before_each(double, "document.read", lambda: double.app.activate(other))
    double.client().call("document", "edit", edits=CAT)
    assert "fat" in tab.editor and other.editor == TEXT


def test_an_edit_may_insist_on_a_revision(double):
    tab, vmark = double.app.add(TEXT), double.client()
    error = failure(vmark.call, "document", "edit", edits=CAT, expected_revision="rev-old")
    assert (error["error"], error["current_revision"], tab.editor) == ("STALE", tab.revision, TEXT)
    assert vmark.call("document", "edit", edits=CAT, expected_revision=tab.revision)["saved"]


def test_an_edit_does_not_wait_again_for_a_revision_read_a_while_ago(double):
    tab, vmark = double.app.add(LARGE, active=False), double.client()
    vmark.call("document", "read", tabId=tab.id, search="cat")
    double.clock.sleep(3)
    start = double.clock.now
    vmark.call("document", "edit", tabId=tab.id, edits=CAT)
    assert double.clock.now == start


def test_a_lost_answer_is_made_good_by_reading(either):
    tab = either.app.add(TEXT)
    before_each(either, "document.write", lambda: "apply-and-drop")
    assert either.client().call("document", "edit", edits=CAT)["saved"]
    assert tab.editor.count("fat") == len(either.sent("document.write")) == 1


def test_a_lost_write_is_reported_with_a_safe_way_to_repeat_it(either):
    tab, vmark = either.app.add(TEXT), either.client()
    before_each(either, "document.write", lambda: "drop")
    error = failure(vmark.call, "document", "edit", edits=CAT)
    assert error["error"] == "OUTCOME_UNKNOWN" and len(either.sent("document.write")) == 1
    before_each(either, "document.write", lambda: None)
    repeat = {"edits": CAT, "expected_revision": error["expected_revision"]}
    vmark.call("document", "edit", **repeat)
    assert failure(vmark.call, "document", "edit", **repeat)["error"] == "STALE"
    assert tab.editor.count("fat") == 1


@pytest.mark.parametrize("text", [TEXT, LARGE], ids=["small", "large"])
def test_every_change_returns_a_revision_for_the_next(either, text):
    tab, vmark = either.app.add(text), either.client()
    revision = vmark.call("document", "read")["revision"]
    for number in range(3):
        either.clock.sleep(9)
        revision = write(vmark, f"{text}语a{number}", revision)["revision"]
        revision = vmark.call("document", "edit", edits=CAT, expected_revision=revision)["revision"]
        revision = vmark.call("document", "transform", kind="cjk-spacing", expected_revision=revision)[
            "revision"
        ]
        assert vmark.call("selection", "get")["revision"] == revision
        revision = vmark.call("selection", "set", content=">", expected_revision=revision)["revision"]
    assert tab.editor == ">" + text.replace("cat", "fat cat") + "语 a2"


def test_a_workflow_patch_chains_and_is_stale_like_the_rest(either):
    tab, vmark = either.app.add("name: A\n", "/r/.github/workflows/ci.yml"), either.client()
    patch = {
        "patches": [{"kind": "workflow.set", "path": "name", "value": "B"}],
        "expected_revision": tab.revision,
    }
    assert vmark.call("workflow", "apply_patch", **patch)["revision"] == tab.revision
    assert failure(vmark.call, "workflow", "apply_patch", **patch)["current_revision"] == tab.revision
    assert (tab.editor, tab.disk) == ("name: B\n", "name: A\n")


FLOW = """name: A
on: [push, pull_request]
jobs:
  build: &build
    steps:
      - uses: checkout
  again: *build
"""
RENAME = {"kind": "workflow.set", "path": "name", "value": "B"}
STEP = {"kind": "with.set", "jobId": "build", "stepIndex": 0, "key": "ref", "value": "main"}
JOB_ENV = {"kind": "job.set", "jobId": "build", "path": "env.CI", "value": "1"}


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        ({"kind": "needs.add", "jobId": "misspelt", "ref": "build"}, "jobs.misspelt is not there"),
        ({**STEP, "stepIndex": 1}, "jobs.build.steps.1 is not there"),
        ({**STEP, "jobId": "again"}, "jobs.again is not a mapping"),
        (JOB_ENV, "jobs.build.env is not there"),
        ({"kind": "trigger.setFilters", "event": "push", "filter": "tags", "value": []}, "on is not a map"),
        ({**RENAME, "path": "on.push.branches"}, "on is not a mapping"),
    ],
)
def test_a_patch_that_vmark_would_skip_or_misplace_stops_them_all(double, patch, words):
    tab = double.app.add(FLOW, "/r/.github/workflows/ci.yml")
    given = {"patches": [RENAME, patch], "expected_revision": tab.revision}
    error = failure(double.client().call, "workflow", "apply_patch", **given)
    assert (error["error"], error["patch"], tab.editor) == ("NO_PLACE", 2, FLOW) and words in error["message"]


def test_a_patch_may_build_on_an_earlier_one(double):
    double.app.add(FLOW, "/r/.github/workflows/ci.yml")
    patches = [STEP, {**RENAME, "path": "jobs.build.env.DEBUG"}, JOB_ENV]
    assert double.client().call("workflow", "apply_patch", patches=patches, force=True)["changed"] is False
    assert double.sent("workflow.apply_patch")[0]["patches"] == patches


def select(tab, word):
    tab.selection = (tab.editor.index(word), tab.editor.index(word) + len(word))


def test_set_replaces_only_the_selection_that_was_read(either, tmp_path):
    tab = either.app.add(TEXT)

    def call(action, **given):
        return either.client(memory=tmp_path / "reads").call("selection", action, **given)

    select(tab, "cat")
    change = {"content": "fox", "expected_revision": tab.revision}
    assert failure(call, "set", **change)["error"] == "PARTIAL_READ"
    assert call("get")["text"] == "cat"
    select(tab, "dog")
    assert failure(call, "set", **change)["error"] == "SELECTION_MOVED" and tab.editor == TEXT
    select(tab, "cat")
    assert "replaced" not in call("set", **change)
    assert tab.editor == TEXT.replace("cat", "fox")


def test_a_selection_that_was_read_in_part_is_not_replaced(double):
    tab, vmark = double.app.add(LARGE), double.client(read_limit=1000)
    select(tab, LARGE)
    read = vmark.call("selection", "get")
    error = failure(vmark.call, "selection", "set", content="", expected_revision=read["revision"])
    assert (read["partial"], error["error"], tab.editor) == (True, "PARTIAL_READ", LARGE)


def test_a_selection_that_moves_between_the_check_and_the_change_is_reported(either):
    tab, vmark = either.app.add(TEXT), either.client()
    revision = vmark.call("selection", "get")["revision"]
    before_each(either, "selection.set", lambda: select(tab, "dog"))
    result = vmark.call("selection", "set", content="fox", expected_revision=revision)
    assert result["replaced"] == "-5: The dog ran.\n+5: The fox ran."


@pytest.mark.parametrize("stored", [TEXT.replace("\n", "\r\n"), f"\ufeff{TEXT}"], ids=["CRLF", "BOM"])
def test_a_vmark_that_would_drop_line_ends_or_a_mark_is_not_asked_to_save(either, tmp_path, stored):
    (file := tmp_path / "a.md").write_bytes(stored.encode())
    tab, vmark = either.app.add(TEXT, str(file)), either.client()
    result = vmark.call("document", "edit", edits=CAT, save=True)
    assert "fat cat" in tab.editor
    if either.app.later:
        assert result["saved"] and vmark.call("workspace", "save")
    else:
        assert result["save_skipped"] == "line_ends" and "CRLF" in result["note"]
        assert failure(vmark.call, "workspace", "save")["error"] == "LINE_ENDS" and tab.disk == TEXT


def test_save_as_replaces_no_other_file(either, tmp_path):
    for name in ("a.md", "b.md"):
        (tmp_path / name).write_text(TEXT)
    tab, vmark = either.app.add(TEXT, str(tmp_path / "a.md")), either.client()
    either.app.auto_approve = True
    error = failure(vmark.call, "workspace", "save_as", filePath=str(tmp_path / "b.md"))
    assert error["error"] == "FILE_EXISTS"
    for name in ("a.md", "c.md"):
        vmark.call("workspace", "save_as", filePath=str(tmp_path / name))
    assert tab.path == str(tmp_path / "c.md")


def test_a_keystroke_that_vmark_has_not_yet_shown_keeps_its_tab_open_and_is_saved(either):
    tab, vmark = either.app.add(LARGE), either.client()
    either.app.type("!")
    assert failure(vmark.call, "workspace", "close", tabId=tab.id)["error"] == "CLOSE_REFUSED"
    either.app.type("?")
    vmark.call("workspace", "save")
    assert tab.disk == LARGE + "!?"


def test_a_document_past_the_limits_is_refused_before_any_wait_or_verdict(double):
    tab, vmark = double.app.add(TEXT + "filler line\n" * 1_400_000, active=False), double.client()
    start = double.clock.now
    for action, given in (("edit", {"edits": CAT}), ("propose", {"edits": CAT}), ("outline", {})):
        assert failure(vmark.call, "document", action, tabId=tab.id, **given)["error"] == "TOO_LARGE"
    assert double.clock.now == start
    assert vmark.call("document", "read", tabId=tab.id, search="cat")["total_matches"] == 1


def test_windows_line_ends_are_no_difference(either):
    tab, vmark = either.app.add(TEXT), either.client()
    result = write(vmark, "\ufeffone\r\ntwo\r\n", whole_read(vmark))
    assert "differs" not in result and (result["revision"], tab.editor) == (tab.revision, "one\ntwo\n")


def test_a_whole_read_outlasts_a_restyling_that_keeps_the_revision(either):
    tab, vmark = either.app.add("a|b\n-|-\n"), either.client()
    revision = whole_read(vmark)
    either.app.restyle("| a | b |\n| - | - |\n")
    write(vmark, "new", revision)
    assert tab.disk == "new"


def test_reformatting_is_reported(either):
    tab, vmark = either.app.add(TEXT), either.client()
    result = write(vmark, "intro\n* one\n", whole_read(vmark))
    assert result["differs"] == "-2: * one\n+2: - one"
    assert (result["revision"] == tab.revision) == either.app.later
    assert result["dirty"] == (not either.app.later)


@pytest.mark.parametrize("delay", [0.001, 0.15, 0.9])
def test_typing_after_a_write_never_hides_behind_the_returned_revision(either, delay):
    tab, vmark = either.app.add(LARGE), either.client()
    before_each(either, "document.write", lambda: either.app.after(delay, lambda: either.app.type("mine")))
    revision = write(vmark, LARGE + "ours ", whole_read(vmark))["revision"]
    before_each(either, "document.write", lambda: None)
    either.clock.sleep(max(0, delay - 0.0005) + 0.001)
    assert failure(write, vmark, "again", revision)["error"] == "STALE"
    assert tab.editor.endswith("ours mine")


def test_the_revision_in_a_stale_error_does_not_license_the_same_write(either):
    tab, vmark = either.app.add(TEXT), either.client()
    revision = vmark.call("document", "read")["revision"]
    either.app.type("mine")
    either.clock.sleep(1)
    current = failure(write, vmark, "new", revision)["current_revision"]
    assert failure(write, vmark, "new", current)["error"] == "PARTIAL_READ"
    assert write(vmark, vmark.call("document", "read")["content"] + "!", current)
    assert tab.editor == TEXT + "mine!"


@pytest.mark.parametrize(
    ("action", "given"),
    [
        ("read", {"lines": "1-2"}),
        ("read", {"lines": "3-"}),
        ("read", {"search": "cat"}),
        ("outline", {}),
        ("edit", {"edits": CAT}),
    ],
)
def test_a_whole_write_after_seeing_only_a_part_is_refused(either, tmp_path, action, given):
    tab = either.app.add(TEXT)
    revision = either.client(memory=tmp_path / "reads").call("document", action, **given)["revision"]
    restarted = either.client(memory=tmp_path / "reads")
    assert failure(write, restarted, "part", revision)["error"] == "PARTIAL_READ"
    assert "dog" in tab.editor
    write(restarted, "meant", revision, force=True)
    assert tab.editor == "meant"


def test_a_whole_write_is_refused_with_a_revision_that_came_without_the_text(either):
    tab, vmark = either.app.add(TEXT), either.client()
    listed = vmark.call("session", "get_state")["windows"][0]["tabs"][0]
    sources = [listed, vmark.call("selection", "get"), vmark.call("workspace", "save")]
    for revision in [*(source["revision"] for source in sources), whole_read(either.client())]:
        assert failure(write, vmark, "blind", revision)["error"] == "PARTIAL_READ"
    revision = vmark.call("selection", "set", content=">", expected_revision=tab.revision)["revision"]
    assert failure(write, vmark, "blind", revision)["error"] == "PARTIAL_READ"
    assert tab.editor == ">" + TEXT


def test_pages_read_in_order_count_as_a_whole_read(double):
    tab, vmark = double.app.add(LARGE), double.client(read_limit=30_000)
    page = vmark.call("document", "read")
    text = page["content"]
    while "note" in page:
        assert failure(write, vmark, text, page["revision"])["error"] == "PARTIAL_READ"
        page = vmark.call("document", "read", lines=page["note"].split('"')[1])
        text += page["content"]
    write(vmark, text + "end", page["revision"])
    assert tab.disk == LARGE + "end"


def test_a_new_tab_can_be_written_with_the_revision_from_get_state(either):
    vmark = either.client()
    vmark.call("workspace", "new")
    listed = vmark.call("session", "get_state")["windows"][0]["tabs"][0]
    assert write(vmark, "draft", listed["revision"])["save_skipped"] == "untitled"


def test_the_users_unsaved_changes_are_saved_only_when_asked(either):
    tab, vmark = either.app.add(TEXT), either.client()
    either.app.type("mine")
    either.clock.sleep(1)
    read = vmark.call("document", "read")
    assert write(vmark, read["content"] + "!", read["revision"])["save_skipped"] == "unsaved_changes"
    assert vmark.call("document", "edit", edits=CAT)["saved"] is False
    assert tab.disk == TEXT
    vmark.call("document", "edit", edits=[{"old": "dog", "new": "fox"}], save=True)
    assert tab.disk == tab.editor and tab.disk.endswith("mine!")


def test_our_own_unsaved_changes_are_saved_by_the_next_edit(either):
    tab, vmark = either.app.add(TEXT), either.client()
    assert vmark.call("document", "edit", edits=CAT, save=False)["save_skipped"] == "opt_out"
    vmark.call("document", "edit", edits=[{"old": "dog", "new": "fox"}])
    assert tab.disk == tab.editor != TEXT


def test_a_failed_save_is_a_failure_that_says_the_text_changed(either):
    tab = either.app.add(TEXT)
    either.app.disk_full = True
    error = failure(either.client().call, "document", "edit", edits=CAT)
    assert (error["error"], error["saved"], error["revision"]) == ("SAVE_FAILED", False, tab.revision)
    assert "No space" in error["message"] and tab.editor.count("fat") == 1


def test_the_memory_survives_damage_and_stays_small(double, tmp_path):
    tab, memory = double.app.add(TEXT), tmp_path / "reads"
    memory.write_bytes(b'["rev", 1, 0, false]\n' * 3000 + b'7\n\xff\n["cut off')
    revision = whole_read(double.client(memory=memory))
    write(double.client(memory=memory), TEXT + "!", revision)
    assert tab.disk == TEXT + "!"
    assert len(memory.read_bytes().splitlines()) < 2000
    assert double.client(memory=memory / "unusable").call("document", "edit", edits=CAT)["saved"]
