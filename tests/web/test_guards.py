"""Who the web host answers."""

import http.client
import json
import os
from pathlib import Path
from unittest.mock import ANY

import pytest
from rigs.browser import Host
from rigs.specimens import Still, card_of
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from cuecard.hosts.web.app import CardApp
from cuecard.nodes import node


@pytest.fixture
def board(host):
    page = host.app.page()
    host.call(page.show, "card", Still(card_of(node("button", text="Secret", pressable=True))))
    return page


def fetch(host, path, **headers):
    connection = http.client.HTTPConnection(host.origin.removeprefix("http://"))
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        response.read()
    connection.close()
    return response


def open_socket(host, path, **options):
    return connect(f"{host.origin.replace('http', 'ws')}{path}socket", proxy=None, **options)


def upgrade_status(host, path, **headers):
    handshake = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    return fetch(
        host, path + "socket", **handshake, **{"Sec-WebSocket-Key": "A" * 22 + "=="}, **headers
    ).status


def test_it_listens_on_loopback_and_its_page_may_load_nothing(host, board):
    assert host.origin.startswith("http://127.0.0.1:")
    response = fetch(host, board.path)
    assert response.status == 200
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'sha256-")
    assert response.headers["Referrer-Policy"] == "no-referrer"


def test_a_ticket_leads_to_its_page_once_and_is_no_token(host, board):
    ticket = host.app.ticket(board)
    assert board.token not in ticket
    assert fetch(host, ticket.removesuffix("once")).status == fetch(host, f"{board.path}once").status == 403
    assert fetch(host, ticket, Host="site.invalid").status == 403
    assert fetch(host, ticket).headers["Location"] == f"..{board.path}"
    assert fetch(host, ticket).status == 403


def test_another_user_cannot_spend_a_ticket(host, board, monkeypatch):
    """The kernel's real table, with its owners changed."""

    class Table:
        def read_text(self):
            rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
            return "\n".join(" ".join([*row[:7], str(os.getuid() + 1)]) for row in rows)

    ticket = host.app.ticket(board)
    with monkeypatch.context() as patch:
        patch.setattr("cuecard.hosts.pages.peers._TABLES", [Table()])
        assert fetch(host, ticket).status == 403
    assert fetch(host, ticket).status == 303


def test_a_wrong_token_is_refused(host, board):
    assert len(board.token) >= 32
    for path in (f"/{board.token[:-1]}/", f"/{board.token}x/", "/%ff/"):
        assert fetch(host, path).status == upgrade_status(host, path) == 403
    assert fetch(host, "/").status == 404


@pytest.mark.parametrize("name", ["site.invalid", "127.0.0.1.site.invalid", "localhost:80@site.invalid", ""])
def test_a_foreign_host_header_is_refused(host, board, name):
    assert fetch(host, board.path, Host=name).status in (400, 403)
    assert upgrade_status(host, board.path, Host=name, Origin=f"http://{name}") in (400, 403)


@pytest.mark.parametrize("origin", ["http://site.invalid", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(host, board, origin):
    assert fetch(host, board.path, Origin=origin).status == 403
    with pytest.raises(InvalidStatus, match="403"), open_socket(host, board.path, origin=origin):
        pass


def test_a_tunnel_may_change_the_port_and_an_app_may_name_its_hosts(host, board):
    assert upgrade_status(host, board.path, Host="localhost:9", Origin="http://localhost:9") == 101
    with Host(CardApp(hosts=["cards.invalid"])) as named:
        path = named.app.page().path
        assert fetch(named, path, Host="cards.invalid").status == 200
        assert fetch(named, path).status == 403


def test_the_cookies_of_other_local_apps_keep_no_tab_out(host, board):
    assert upgrade_status(host, board.path, Cookie="session=" + "x" * 20_000) == 101


def test_a_setting_meant_for_another_server_is_not_read(monkeypatch):
    monkeypatch.setenv("WEB_CONCURRENCY", "auto")
    with Host() as other:
        assert fetch(other, other.app.page().path).status == 200


def test_a_tab_that_joins_a_finished_page_is_told_so(host, board):
    host.call(board.finish, "Over.")
    with open_socket(host, board.path) as socket:
        assert json.loads(socket.recv(30))["finished"] == "Over."


def test_a_page_has_only_its_own_cards_and_a_closed_one_none(host, board):
    other = host.app.page()
    with open_socket(host, other.path) as socket:
        assert json.loads(socket.recv(30)) == {"frames": [], "keys": [], "beat": ANY}
        host.call(host.app.close, other, "Over.")
        assert json.loads(socket.recv(30))["finished"] == "Over."
        with pytest.raises(ConnectionClosed):
            socket.recv(30)
    assert fetch(host, other.path).status == 403


def test_junk_on_the_socket_changes_nothing(host, board):
    junk = ["", "{", "[]", "[" * 100_000, b"\xff", '{"card": []}', '{"card": "card", "type": {}}']
    junk += [
        json.dumps({"card": "card", "type": type, "node": node, "value": value, "seen": value})
        for type in (
            "press",
            "key",
            "height",
            "answer",
            "confirm",
            "dismiss",
            "point",
            "click",
            "range",
            "look",
        )
        for node in (None, 7, [], "card/0/0")
        for value in (None, -1, 1e999, [], "x")
    ]
    with open_socket(host, board.path) as socket:
        assert "Secret" in socket.recv(30)
        for message in junk:
            socket.send(message)
        socket.send('{"card": "card", "type": "point", "seq": 5}')
        while '"ack":5' not in socket.recv(30):
            pass
    assert board.cards["card"].card.events == []
