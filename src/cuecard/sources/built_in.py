"""The programs of the cards that a person starts by name, on the command line or in an agent."""

from __future__ import annotations

import hashlib
import json
import os
import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cuecard.sources.errors import SourceError

_REVIEW = """\
changes = {source}
root = Surface([Diff(changes, "review"), Actions([{buttons}])])
"""
_SEND = 'Button("Send", reply(feedback($review)), "primary")'
_REVERT = 'Button("Revert rejected", [revert($review), reply(feedback($review))])'
_STAGE = 'Button("Stage accepted", [stage($review), reply(feedback($review))])'
_ANNOTATE = """\
document = read({path}, "text")
send = Button("Send", reply({commented} + feedback($comments)), "primary")
rest = count($comments) ? "\\n\\n" + feedback($comments) : ""
approve = Button("Approve", reply({approved} + rest))
root = Surface([{view}, Actions([send, approve])])
"""
KEPT_FOLDER = "piped"
_PROSE = ("", ".md", ".markdown", ".mdx", ".mdc")


class BuiltIn(NamedTuple):
    """A card to show, whose paths start at `folder`. The files in `named` are the person's own choice.

    A card with the `subject` of an earlier one is its next round.
    """

    title: str
    program: str
    folder: Path
    subject: str
    named: Sequence[str] = ()

    @property
    def surface(self) -> str:
        """The same for each round, wherever it is shown."""
        return f"card_{hashlib.sha256(ascii(self.subject).encode()).hexdigest()[:16]}"


def review_card(folder: Path, ref: str | None = None, paths: Sequence[str] = ()) -> BuiltIn:
    """Of the whole repository, wherever in it `folder` is. Raises `SourceError` for an unknown `ref`."""
    from cuecard.sources.refs import FOLDER, repository_at, span_of

    repository = repository_at(folder)
    span = span_of(repository, ref or "HEAD")
    paths = [path if path.startswith(":") else posixpath.normpath(repository.prefix + path) for path in paths]
    arguments = [ref or "HEAD", paths] if paths else [ref] if ref else []
    buttons = [_SEND] if span.new != FOLDER else [_SEND, _REVERT, *[_STAGE] * span.is_from_head]
    program = _REVIEW.format(
        source=f"gitDiff({', '.join(map(_quoted, arguments))})", buttons=", ".join(buttons)
    )
    branch = repository.branch
    title = f"Review of {branch if span.new == FOLDER else ref}"
    if ref and span.new == FOLDER:
        title += f" against {ref.rstrip('.')}"
    subject = _quoted(["review", str(repository.top), branch, (ref or "HEAD").removesuffix("..."), paths])
    return BuiltIn(title, program, repository.top, subject)


def patch_card(folder: Path, path: str) -> BuiltIn:
    program = _REVIEW.format(source=f'read({_quoted(path)}, "diff")', buttons=_SEND)
    return BuiltIn("Review", program, folder, _about("review", folder / path), [path])


def annotate_card(folder: Path, path: str, name: str | None = None) -> BuiltIn:
    """`name` is what to call a text that is in a file only to be shown, such as the agent's last answer."""
    file = Path(path)
    is_prose = name is not None or (file.suffix.lower() in _PROSE and not file.name.endswith("file"))
    language = _quoted(file.suffix[1:] or file.name)
    program = _ANNOTATE.format(
        path=_quoted(path),
        view='Markdown(document, "comments")' if is_prose else f'Code(document, {language}, name="comments")',
        commented=_quoted(f"On {name or path}:\n\n"),
        approved=_quoted(f"I approve {name or path}."),
    )
    return BuiltIn(name or file.name, program, folder, _about("annotate", folder / path), [path])


def file_card(folder: Path, path: str) -> BuiltIn:
    """The card that a data file obviously wants."""
    from cuecard.sources.obvious import obvious_program

    return BuiltIn(
        Path(path).name, obvious_program(folder / path), folder, _about("show", folder / path), [path]
    )


def kept(data: bytes, home: Path) -> str:
    """A private file with these bytes. The same bytes get the same name, and so go on with their card."""
    folder = home / KEPT_FOLDER
    file = folder / hashlib.sha256(data).hexdigest()[:16]
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_bytes(data)
    except OSError as error:
        raise SourceError(f"{folder}: {error.strerror}") from None
    return str(file)


def _about(job: str, file: Path) -> str:
    return _quoted([job, os.path.realpath(file)])


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
