"""Each tool as a model is offered it. The card tools and the note go with every request: keep them short."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple


class Image(NamedTuple):
    """A picture in a result. `data` is base64."""

    data: str
    mime: str


class OwnCard(NamedTuple):
    """A card that a tool shows. No model can change it, and only the tool's `answer` gets its reply."""

    title: str
    code: str
    memo: Any


class Result(NamedTuple):
    """What a tool gives the model."""

    text: str
    is_error: bool = False
    images: tuple[Image, ...] = ()
    card: OwnCard | None = None

    def to_json(self, shown: bool) -> dict[str, Any]:
        """As the extensions take it. `shown` says whether the call has left a card."""
        images = [image._asdict() for image in self.images]
        return {"text": self.text, "isError": self.is_error, "images": images, "shown": shown}


class Channel(NamedTuple):
    """How a result reaches a model.

    `room` is the most bytes that the host passes on whole, if we know. A `shared` one serves many chats that
    we cannot tell apart.
    """

    room: int | None = None
    shared: bool = False


DIRECT = Channel()


class Tool(NamedTuple):
    """A tool that a model can call. `tier` is what a host's approval policy goes by.

    `run(arguments, conversation, can_show, channel)` is absent from those that a conversation runs itself.
    `answer(memo, card_state, conversation)` gives the message for the tool's own card. Both may block.
    """

    name: str
    description: str
    parameters: dict[str, Any]
    tier: Literal["read", "write", "exec"] = "read"
    destructive: bool = False
    open_world: bool = False
    run: Callable[[dict[str, Any], str, bool, Channel], Result] | None = None
    answer: Callable[[Any, dict[str, Any], str], str] | None = None

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


def _takes(*required: str, **types: str) -> dict[str, Any]:
    schema = {"type": "object", "properties": {name: {"type": kind} for name, kind in types.items()}}
    return {**schema, "required": list(required)} if required else schema


def _guide(
    arguments: dict[str, Any], conversation: str, _can_show: bool, _channel: Channel = DIRECT
) -> Result:
    from cuecard.agent.guide import guide
    from cuecard.sources.scratch import scratch_folder

    try:
        return Result(guide(str(arguments.get("topic") or "") or None, scratch_folder(conversation)))
    except LookupError as error:
        return Result(str(error.args[0]), is_error=True)


RENDER = Tool(
    "genui_render",
    "Show a card from a GenUI program; returns its problems. An earlier card's surfaceID replaces it; "
    "with edit, only the statements given change.",
    _takes("title", "code", title="string", surfaceID="string", code="string", edit="boolean"),
)
SCRIPT = Tool(
    "ui",
    "Show a card run by sandboxed TypeScript, for logic that GenUI lacks (games, quizzes, simulations). "
    "Read the guide's script topic first.",
    _takes("code", title="string", code="string"),
)
GUIDE = Tool(
    "genui_guide",
    "How to write cards. No topic: GenUI, and the list of topics. Topic script: ui.",
    _takes(topic="string"),
    run=_guide,
)
WAIT = Tool("genui_wait", "Wait for the user's answer to a card.", _takes("surfaceID", surfaceID="string"))
CARD_TOOLS = (RENDER, SCRIPT)


def note(skills: bool) -> str:
    """What the system prompt says of cards."""
    return (
        "You can answer with a card that the user operates. Use one where seeing or choosing beats prose: "
        "questions, reviews, comparisons, data files, charts, calculators. Otherwise write text. "
        f"Before your first card, {'read the genui skill' if skills else 'call genui_guide'}."
    )


def with_note(tool: Tool) -> Tool:
    """For a host that gets no note: the first card tool says it, and so it goes only where the tools do."""
    return tool._replace(description=f"{note(skills=False)} {tool.description}") if tool is RENDER else tool


def offered(*, cards: bool, skills: bool, waits: bool = False, vmark: bool = True) -> list[Tool]:
    """The tools for a host. `cards`: someone can see one. `waits`: the host cannot deliver a message."""
    from cuecard.vmark import installed

    tools = [*CARD_TOOLS, *[GUIDE] * (not skills), *[WAIT] * waits] if cards else []
    return [*tools, *_vmark_tools()] if vmark and installed() else tools


def described(*, cards: bool, skills: bool, vmark: bool) -> list[dict[str, Any]]:
    """Tools as the extensions register them. `draws` marks those whose call may show a card."""
    return [
        {
            **tool.to_json(),
            "tier": tool.tier,
            "destructive": tool.destructive,
            "openWorld": tool.open_world,
            "streams": tool.run is None,
            "draws": tool.run is None or tool.answer is not None,
        }
        for tool in offered(cards=cards, skills=skills, vmark=vmark)
    ]


def find_tool(name: str) -> Tool:
    """The tool of that name, or a `KeyError`."""
    tools = _vmark_tools() if name.startswith("vmark_") else (*CARD_TOOLS, GUIDE, WAIT)
    return {tool.name: tool for tool in tools}[name]


def _vmark_tools() -> tuple[Tool, ...]:
    from cuecard.agent.vmark import TOOLS

    return TOOLS
