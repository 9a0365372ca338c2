"""A web app that streams a model's tool call into a card: python examples/web_app.py"""

import asyncio
import json
import sys

import uvicorn
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.responses import RedirectResponse
from starlette.routing import Mount, Route

import cuecard
from cuecard.agent.arguments import Arguments
from cuecard.hosts.web.app import CardApp
from cuecard.nodes import Reply

cards = CardApp()


async def tool_call():
    """Stands for your model client: the JSON arguments of a `genui_render` call, as they arrive."""
    code = """root = Surface([Slider("n", "Replicas", 1, 9, 3), cost, go])
cost = Metrics([Metric("Monthly cost", format($n * 42, "USD"))])
go = Button("Scale", reply("Scale to " + $n + " replicas"), "primary")
"""
    arguments = json.dumps({"title": "Scale the API", "code": code})
    for start in range(0, len(arguments), 4):
        await asyncio.sleep(0.02)
        yield arguments[start : start + 4]


async def ask(request):
    def answered(key, card, update):
        for effect in update.effects:
            if isinstance(effect, Reply):  # This is the user's next message to the model.
                page.tell(key, f"The app got: {effect.text}", "success")

    page = cards.page("Scaling", on_update=answered)
    page.show("call-1", cuecard.Card(title="Scale the API"))
    arguments = Arguments("code")
    code = (arguments.feed(delta) async for delta in tool_call())
    return RedirectResponse(f"/cards{page.path}", background=BackgroundTask(page.stream, "call-1", code))


app = Starlette(routes=[Route("/", ask), Mount("/cards", cards)])

if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]) if len(sys.argv) > 1 else 8000)
