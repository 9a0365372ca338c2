"""Every tool's schema as each real agent sends it to OpenAI, Anthropic and Gemini.

No provider is reached: the scripted model records the request, and refuses it.
"""

import base64
import json
import subprocess

import pytest
from rigs import toolchain
from rigs.model import filled
from rigs.omp import Omp
from rigs.opencode import OpenCode
from rigs.pi import Pi
from rigs.tmux import until
from rigs.vmark import Double

from cuecard.agent.request import read_request
from cuecard.agent.tools import find_tool
from cuecard.agent.vmark import TOOLS
from cuecard.vmark.calls import check

APIS = ("openai-responses", "openai-codex-responses", "anthropic-messages", "google-generative-ai")
PACKAGES = ("openai/responses", "anthropic", "google")
# pi reads an account from a ChatGPT token.
ACCOUNT = json.dumps({"https://api.openai.com/auth": {"chatgpt_account_id": "none"}})
TOKEN = f"none.{base64.b64encode(ACCOUNT.encode()).decode()}.none"
UNZSTD = "process.stdout.write(zlib.zstdDecompressSync(fs.readFileSync(0)))"


def speaking(kind, api):
    class Host(kind):
        def write(self, path, text):
            text = text.replace("openai-completions", api).replace("openai-compatible", api)
            super().write(path, text.replace('"none"', f'"{TOKEN}"') if "codex" in api else text)

    return Host


def tools_in(body):
    if not body.startswith(b"{"):
        body = subprocess.check_output([toolchain.node(), "-e", UNZSTD], input=body)
    listed = json.loads(body).get("tools", [])
    tools = [tool for each in listed for tool in each.get("functionDeclarations", [each])]
    # omp puts _ before the names that it sends to Anthropic.
    return {tool.get("name", "").lstrip("_"): tool for tool in tools}


def outline(schema):
    """What a model needs of a schema. It fails on a form that some provider refuses."""
    assert not schema.get("additionalProperties")
    if "anyOf" in schema:
        return [outline(each) for each in schema["anyOf"]]
    kind = schema["type"].lower()
    if kind == "object":
        assert schema["properties"]
        return {name: outline(part) for name, part in schema["properties"].items()}, {
            *schema.get("required", ())
        }
    return (kind, outline(schema["items"])) if kind == "array" else (kind, schema.get("enum"))


@pytest.mark.parametrize(
    ("kind", "api"),
    [*((kind, api) for kind in (Pi, Omp) for api in APIS), *((OpenCode, p) for p in PACKAGES)],
)
def test_each_schema_arrives_whole_and_a_call_that_fills_it_is_taken(kind, api, tmp_path):
    with speaking(kind, api)(tmp_path) as host:
        Double(host.home)
        host.start()
        host.ask("Hello")
        until(lambda: any("vmark_session" in tools_in(body) for body in host.model.refused))
        sent = next(tools for tools in map(tools_in, host.model.refused) if "vmark_session" in tools)
    schemas = {}
    for name in ("genui_render", "ui", *(tool.name for tool in TOOLS), *{"genui_guide"} & sent.keys()):
        tool = sent[name]
        schemas[name] = tool.get("parameters") or tool.get("parametersJsonSchema") or tool["input_schema"]
        assert outline(schemas[name]) == outline(find_tool(name).parameters), name
        assert not tool.get("strict")
        if kind is Omp and "codex" in api:
            assert tool["strict"] is False
    assert read_request(filled(schemas["genui_render"], {"code": "x"})) == ("x", "", "", False)
    edits = [{"old": "a", "new": "b"}]
    arguments = filled(schemas["vmark_document"], {"edits": edits})
    del arguments["action"]
    assert check("document", "edit", arguments).arguments == {"edits": edits}
