"""Comment threads, which only the later VMark has."""

import json

import pytest
from rigs.vmark import failure


@pytest.fixture
def app(double):
    double.app.later = True
    double.app.add("The cat sat.\n")
    return double.app


def test_a_comment_is_listed_answered_and_marked(app, double):
    thread, vmark = app.comment("Which cat?"), double.client()
    (listed,) = vmark.call("comments", "list")["threads"]
    named = {"commentId": listed["comment"], "expectedCommentGen": listed["commentGen"]}
    vmark.call("document", "edit", edits=[{"old": "cat", "new": "fat cat"}], addresses=[listed["comment"]])
    assert double.sent("document.write")[0]["addresses"] == [thread["comment"]]
    now = vmark.call("comments", "reply", **named, body="The fat one.")["commentGen"]
    assert failure(vmark.call, "comments", "mark_addressed", **named)["error"] == "STALE_COMMENT"
    vmark.call("comments", "mark_addressed", **named | {"expectedCommentGen": now})
    assert (thread["state"], thread["replies"]) == ("addressed", [{"body": "The fat one."}])


def test_pages_fit_and_hold_every_comment_and_reply_once(app, double):
    threads = [
        app.comment(f"Why {n}? " * 9, [f"As {n}.{k} " * 9 for k in range(n % 4 * 9)]) for n in range(30)
    ]
    vmark, found, cursor = double.client(read_limit=1000), {}, ""
    while cursor is not None:
        page = vmark.call("comments", "list", cursor=cursor)
        assert len(json.dumps(page["threads"], separators=(",", ":"))) < 1020
        for part in page["threads"]:
            found.setdefault(part["comment"], {**part, "replies": []})["replies"] += part["replies"]
        cursor = page.get("nextCursor")
    assert list(found.values()) == threads
    assert failure(vmark.call, "comments", "list", cursor="gone/0")["error"] == "STALE_COMMENT"


def test_an_older_vmark_says_that_it_has_none(double):
    assert failure(double.client().call, "comments", "list")["error"] == "UNSUPPORTED"
