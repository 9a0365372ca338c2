"""Chats that share one server keep to their own cards."""

import re

import pytest
from rigs.mcp import Client, text_of

from cuecard.live.saved import SavedCard
from cuecard.nodes import Event
from cuecard.store import Store

FORM = 'root = Surface([Input("note", "Note"), Button("Send", reply($note))])'
EDIT = {"code": 'more = Text("More")', "edit": True}


@pytest.fixture
def client(tmp_path):
    with Client(tmp_path, apps=True) as client:
        yield client


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "home/.local/share/cuecard")


def show(client, **given):
    result = client.call("genui_render", **{"title": "Plan", "surfaceID": "plan", "code": FORM, **given})
    return None if result.get("isError") else re.search(r"surfaceID (\w+)", text_of(result))[1]


def show_script(client):
    result = client.call("ui", title="Script", code='ui.mount({describe: () => text("Hi")})')
    return re.search(r"surfaceID (\w+)", text_of(result))[1]


def newest(store):
    return SavedCard.reopen(store, store.records()[-1].id)


def type_note(store):
    live = newest(store)
    field = next(node for node in live.tree().walk() if node.kind == "input")
    live.handle(Event(field.id, "change", "mine"))
    live.close()


def test_one_chat_goes_on_with_the_name_that_it_chose(client, store):
    client.call("genui_guide")
    own = show(client)
    type_note(store)
    client.call("genui_guide", topic="review")
    assert show(client) == show(client, **EDIT) == show(client, surfaceID=own, title="Plan 2") == own
    assert newest(store).card.state == {"note": "mine"}


@pytest.mark.parametrize("sign", ["guide", "title"])
def test_another_chats_card_of_the_same_name_neither_replaces_nor_inherits(client, store, sign):
    first = show(client)
    type_note(store)
    if sign == "guide":
        client.call("genui_guide")
    second = show(client, title="Plan" if sign == "guide" else "Trip")
    assert second != first and newest(store).card.state == {"note": ""}
    refusal = client.call("genui_render", title="Plan", surfaceID="plan", **EDIT)
    assert refusal["isError"] and "plan_" not in text_of(refusal)
    assert show(client, surfaceID=first, **EDIT) == first
    assert newest(store).card.state == {"note": "mine"}


def test_a_cards_notes_go_to_its_own_chat(client, store):
    first = show(client)
    client.call("genui_guide")
    store.outbox.add_note(store.records()[0].conversation, f"Card {first}: staged one hunk")
    assert "staged" not in str(client.render(FORM))
    assert "staged" in str(client.render(FORM, first))


@pytest.mark.parametrize("key", ["threadId", "vscode.conversationId", "openai/session"])
def test_a_client_that_names_its_chats_has_a_conversation_for_each(client, store, key):
    client.meta = {key: "one/1"}
    assert show(client) == "plan"
    type_note(store)
    client.meta = {key: "two"}
    assert show(client, **EDIT) is None and show(client) == "plan"
    assert newest(store).card.state == {"note": ""}


def test_after_a_restart_a_full_id_leads_to_its_card_and_to_no_other(tmp_path, store):
    with Client(tmp_path, apps=True) as client:
        other = show(client, surfaceID="trip")
        script = show_script(client)
        own = show(client)
        type_note(store)
        store.outbox.add_note(store.records()[0].conversation, f"Card {other}: staged one hunk")
        client.meta = {"threadId": "named"}
        named = show(client, surfaceID="plan_000001")
    with Client(tmp_path, apps=True) as client:
        assert show(client, **EDIT) is None and show(client, surfaceID=named, **EDIT) is None
        later = show(client)
        assert later != own and newest(store).card.state == {"note": ""}
        results = [client.render(surface=name, **EDIT) for name in (own, script, "plan", "trip", "")]
        assert [bool(result.get("isError")) for result in results] == [False, True, True, True, True]
        assert (newest(store).surface, newest(store).card.state) == (own, {"note": "mine"})
        assert not any(secret in str(results) for secret in (other, later, "staged"))
