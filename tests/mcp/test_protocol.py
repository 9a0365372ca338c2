"""What each kind of client is offered, and what it is refused."""

import asyncio
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from rigs.mcp import Client, text_of
from rigs.samples import APPROVALS, YES

from cuecard.agent.tools import offered


def test_the_official_client_gets_the_shared_tool_definitions(tmp_path):
    from mcp import Client as Official
    from mcp import StdioServerParameters

    async def talk():
        env = {"HOME": str(tmp_path)}
        async with Official(
            StdioServerParameters(command=sys.executable, args=["-m", "cuecard", "mcp"], env=env)
        ) as client:
            return (await client.list_tools()).tools, await client.call_tool("genui_guide", {})

    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running on this one.
        tools, guide = thread.submit(asyncio.run, talk()).result()
    listed = [{"name": t.name, "description": t.description, "parameters": t.input_schema} for t in tools]
    assert listed == [tool.to_json() for tool in offered(cards=True, skills=False, waits=True, vmark=False)]
    assert "root = Surface" in guide.content[0].text


def test_a_client_without_apps_cannot_see_or_call_their_tools(tmp_path):
    with Client(tmp_path) as client:
        assert "genui_guide" in client.greeting["instructions"]
        assert not any("_meta" in tool for tool in client.tools().values())
        assert client.request("resources/list")["resources"] == []
        with pytest.raises(LookupError, match="no tool cuecard_view"):
            client.call("cuecard_view", token="x")
        with pytest.raises(LookupError, match="no resource"):
            client.request("resources/read", uri="ui://cuecard/card.html")


def test_app_only_tools_need_a_views_token(tmp_path):
    with Client(tmp_path, apps=True) as client:
        assert "genui_wait" not in client.tools()
        result = client.render(APPROVALS)
        token = result["_meta"]["cuecard"]["token"]
        assert token.rpartition("/")[2] not in text_of(result)
        shell = client.request("resources/read", uri="ui://cuecard/card.html")["contents"][0]["text"]
        shell_token = re.search(r'SHELL = "(.+?)"', shell)[1]
        for wrong in (None, "", "ui_a", "é", token[:-1], shell_token):
            assert client.call("cuecard_view", token=wrong, view="v")["isError"]
        for wrong in (None, "é", token):
            assert client.call("cuecard_preview", token=wrong, view="v", text=YES)["isError"]
        assert client.call("cuecard_view", token=token, view="v")["structuredContent"]["frame"]


def test_problems_come_back_and_bad_calls_harm_nothing(tmp_path):
    with Client(tmp_path, apps=True) as client:
        assert "missing" in text_of(client.render('root = Surface([Text("a"), missing])'))
        for arguments in ({}, {"code": 3}, {"code": YES, "surfaceID": "ui_new", "edit": True}):
            assert client.call("genui_render", **arguments)["isError"]
        assert not client.render(YES).get("isError")


@pytest.mark.parametrize("off", ["setting", "print mode"])
def test_card_tools_are_withheld_where_nobody_would_see_a_card(tmp_path, off):
    (tmp_path / "settings.toml").write_text("cards = false")
    env = {"CUECARD_HOME": str(tmp_path)} if off == "setting" else {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    with Client(tmp_path, apps=True, env=env) as client:
        assert client.tools() == {}
        assert "instructions" not in client.greeting


def test_a_server_started_at_the_root_reads_only_the_folder_it_is_given(tmp_path):
    (tmp_path / "rows.csv").write_text("name,ms\na,1\n")
    code = 'rows = read("{}")\nroot = Surface([Text("Rows"), Data(rows)])'
    with Client(tmp_path, apps=True, cwd="/") as client:
        assert "name, ms" not in text_of(client.render(code.format(tmp_path.relative_to("/") / "rows.csv")))
    with Client(tmp_path, "--folder", tmp_path, apps=True, cwd="/") as client:
        assert "name, ms" in text_of(client.render(code.format("rows.csv")))


def test_half_a_character_in_a_file_does_not_silence_the_server(tmp_path):
    with Client(tmp_path, apps=True) as client:
        (client.work / "rows.json").write_text(r'[{"name\ud83d": "cut\ud83d"}, {"name\ud83d": 2}]')
        result = client.render('rows = read("rows.json")\nroot = Surface([Text("Rows"), Data(rows)])')
        assert re.search("name[?\ufffd]", text_of(result))
        view = client.call("cuecard_view", token=result["_meta"]["cuecard"]["token"], view="v")
        assert view["structuredContent"]["frame"]
