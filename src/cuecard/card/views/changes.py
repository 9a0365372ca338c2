"""How the lines of a hunk are shown: paired with what they replace, and with the change made plain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from cuecard.catalog.hunks import Line
from cuecard.patterns import pattern

Ranges = list[list[int]]

_TOKEN = pattern(r"\d+\.\d+|\w+|\s+|.")
# Matching takes cubic time if tokens repeat, as in a row of zeros. Past this many tokens, or pairs of equal
# ones, all between the first and last change is marked.
_MOST_TOKENS, _MOST_PAIRS = 500, 2000
# Long enough for a paragraph of prose, since a person approves what they see.
_LONG_LINE, _LONGEST_LINE = 2000, 20_000
_KEPT_AROUND = 80
_EDGE_SPACES = pattern(r"^[ \t]+|[ \t]+$")


def paired(lines: list[Line]) -> list[Line]:
    """Within each run of changes, the first line removed goes with the first added, and so on."""
    for is_change, run in groupby(range(len(lines)), lambda at: lines[at].type != "line"):
        changed = list(run) if is_change else []
        removed, added = ([at for at in changed if lines[at].type == type] for type in ("del", "add"))
        for old, new in zip(removed, added, strict=False):
            lines[old] = lines[old]._replace(partner=lines[new].text)
            lines[new] = lines[new]._replace(partner=lines[old].text)
    return lines


def without_spacing(lines: list[Line]) -> list[Line]:
    """A line that differs only in whitespace from one that it replaces counts as unchanged."""
    kept: list[Line] = []
    for is_change, grouped in groupby(lines, lambda line: line.type in ("del", "add")):
        run = list(grouped)
        removed, added = ([line for line in run if line.type == type] for type in ("del", "add"))
        old, new = (
            ["".join(line.text.removesuffix("␍").split()) for line in side] for side in (removed, added)
        )
        if not is_change or set(old).isdisjoint(new):
            kept += run
            continue
        for step, old_start, old_stop, start, stop in _steps(old, new):
            if step == "equal":
                pairs = zip(removed[old_start:old_stop], added[start:stop], strict=True)
                kept += [Line("line", now.text, was.old, now.new) for was, now in pairs]
            else:
                kept += removed[old_start:old_stop] + added[start:stop]
    return kept


def against(earlier: list[Line], lines: list[Line]) -> list[Line]:
    """A hunk's new lines against those of an earlier version of it, in place of the old file's."""
    numbers = {line.old for line in earlier if line.old}
    # Where the earlier hunk did not reach, it left the old file's lines as they were.
    outside = [line for line in lines if line.old and line.old not in numbers]
    least = min(numbers, default=0)
    before = [line for line in outside if (line.old or 0) < least]
    was = [*before, *(line for line in earlier if line.new), *outside[len(before) :]]
    own = {line.old for line in lines if line.old}
    was = [line for line in was if not line.old or line.old in own]
    now, shown = [line for line in lines if line.new], list[Line]()
    for step, old_start, old_stop, start, stop in _steps([a.text for a in was], [b.text for b in now]):
        if step != "equal":
            shown += [Line("del", line.text, None, None) for line in was[old_start:old_stop]]
        shown += [
            Line("line" if step == "equal" else "add", line.text, None, line.new) for line in now[start:stop]
        ]
    return shown


def _steps(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    from difflib import SequenceMatcher

    if old == new:
        return [("equal", 0, len(old), 0, len(new))]
    return [*SequenceMatcher(None, old, new, autojunk=len(new) > 1000).get_opcodes()]


def as_shown(line: Line) -> tuple[str, Ranges]:
    """A line's text, and the ranges of it that have changed."""
    if line.partner is None:
        return _cut(line.text), []
    old, new = (line.text, line.partner) if line.type == "del" else (line.partner, line.text)
    if max(len(old), len(new)) > _LONG_LINE:
        old, new = _around_the_change(old, new)
    if _differ_unseen(old, new):
        old, new = _spelled_out(old), _spelled_out(new)
    side = line.type == "add"
    return (old, new)[side], changed_words(old, new)[side]


def _cut(text: str) -> str:
    half = _LONGEST_LINE // 2 - 50
    return (
        text
        if len(text) <= _LONGEST_LINE
        else f"{text[:half]}{_left_out(len(text) - 2 * half)}{text[-half:]}"
    )


def _left_out(count: int) -> str:
    return f" ⋯ {count:,} characters ⋯ "


def _around_the_change(old: str, new: str) -> tuple[str, str]:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    head, tail = (same - _KEPT_AROUND if same > 4 * _KEPT_AROUND else 0 for same in (head, tail))
    before, after = (_left_out(same) if same else "" for same in (head, tail))
    old, new = (_cut(before.lstrip() + text[head : len(text) - tail] + after.rstrip()) for text in (old, new))
    return old, new


def _differ_unseen(old: str, new: str) -> bool:
    """Whether tabs, trailing spaces or odd spaces are part of the change."""
    spaces = [{char for char in text if char.isspace()} - {" "} for text in (old, new)]
    return spaces[0] != spaces[1] or (old != new and old.expandtabs(4).rstrip() == new.expandtabs(4).rstrip())


def _spelled_out(text: str) -> str:
    text = _EDGE_SPACES.sub(lambda run: run[0].replace(" ", "·"), text).replace("\t", "→   ")
    return "".join("⍽" if char.isspace() and char != " " else char for char in text)


@lru_cache(maxsize=512)
def changed_words(old: str, new: str) -> tuple[Ranges, Ranges]:
    """The ranges that differ in each line; none if so little is the same that marks would be noise."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    changes = _differences(before[head : len(before) - tail], after[head : len(after) - tail])
    in_old = _ranges(before, [(head + start, head + stop) for start, stop, _, _ in changes])
    in_new = _ranges(after, [(head + start, head + stop) for _, _, start, stop in changes])
    same = len(old.strip()) - sum(stop - start for start, stop in in_old)
    return (in_old, in_new) if same * 3 >= min(len(old.strip()), len(new.strip())) else ([], [])


def _shared(before: Sequence[str], after: Sequence[str]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(before, after, strict=False)) if one != other)
    return next(differing, min(len(before), len(after)))


def _differences(before: list[str], after: list[str]) -> list[tuple[int, int, int, int]]:
    if not 1 < max(len(before), len(after)) <= _MOST_TOKENS or _equal_pairs(before, after) > _MOST_PAIRS:
        return [(0, len(before), 0, len(after))]
    from difflib import SequenceMatcher

    steps = SequenceMatcher(str.isspace, before, after, autojunk=False).get_opcodes()
    return [step[1:] for step in steps if step[0] != "equal"]


def _equal_pairs(before: list[str], after: list[str]) -> int:
    counts = Counter(after)
    return sum(counts[token] for token in before if not token.isspace())


def _ranges(tokens: list[str], changes: list[tuple[int, int]]) -> Ranges:
    """In characters. Changes that only a space parts become one."""
    text = "".join(tokens)
    ranges: Ranges = []
    for first, last in changes:
        start, stop = len("".join(tokens[:first])), len("".join(tokens[:last]))
        if start < stop and ranges and not text[ranges[-1][1] : start].strip():
            ranges[-1][1] = stop
        elif start < stop:
            ranges.append([start, stop])
    return ranges
