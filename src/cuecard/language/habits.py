"""What models write out of habit from other languages, and the form to write in its place.

A habit that means one thing here is simply read: `x.f(a)` as `f(x, a)`, `not`, `in`, `??`, `**`, and other
names for our functions. Any other is reported as `other-language`. That is then the only problem of its line,
since the rest would be advice on how to mend what should not be there at all.
"""

from __future__ import annotations

from cuecard.patterns import pattern

OTHER_LANGUAGE = "other-language"

NAMESPACES = frozenset(
    {"Math", "math", "Object", "Array", "JSON", "json", "statistics", "np", "_", "console"}
)
"""`Math.round(x)` is `round(x)`."""

ARROW = "Write x => value, with one or two plain names and no { } or return: map(rows, r => r.name)."
ASSIGNMENT = "A value cannot be changed in place. Give the new one a name of its own: more = xs + [x]."
BITS = "There are no operators on bits. Write floor(x) for a whole number, and x % 2 for its last bit."
CHAINED = "Comparisons do not chain. Write a < x && x < b."
COMPARATOR = 'sort takes a key, not a comparison. Write sort(xs, x => x.ms, "desc"), or sort(xs, "desc").'
CONDITION = "Write a condition as test ? a : b, with null for nothing."
FLOOR_DIVISION = (
    "// starts a comment. To divide, write floor(a / b); for a comment that looks like this, use #."
)
FIELD_OR_FORMULA = (
    'Text here is only a field\'s name. Write filter(xs, x => x.ms > 100), or sort(xs, "ms", "desc").'
)
JOIN = 'Join text with +, as in "Total: " + n.'
LOOP = "There are no loops or comprehensions. Write map(xs, x => …), over filter(xs, x => …) if need be."
MONEY = 'Write a number bare, as 1200. To show it as money, write format(x, "currency").'
PERCENT = "A number takes no %. Write 0.15 in a formula, and 15 where a percentage is due."
PROP = "Write an argument as name=value, without { }. A list goes in [ ]."
SET = "To change state at a press, write set($n, $n + 1)."
SLICE = "There are no slices. Write take(xs, 3) for the first three, and take(xs, -3) for the last."
SPREAD = (
    "Nothing is spread. Write xs + ys for lists, unique(xs) for a set, max(xs) for arguments, "
    "and each field: {a: r.a, b: 1}."
)
STEPS = 'Write several actions as a list: [set($x, 1), reply("Done")].'
ONE_NAME = "Write one name = value a line, with no type: a = row.a, or for state $n = 0."
TABLE = "Write Data(records) for records, or Table(columns, rows) with a list of values for each row."
TEMPLATE = 'Text has no placeholders. Join it with +, as in "Total: " + n.'
_FUNCTION = "There are no named functions. Write the formula where it is used, or x => … as an argument."
_SCRIPT = "Formulas cannot do this. Write out the result, or use a script: the guide's topic `script`."


def _each(table: dict[str, str]) -> dict[str, str]:
    return {word: advice for words, advice in table.items() for word in words.split()}


BEFORE_A_VALUE = _each(
    {
        "f rf": TEMPLATE,
        "if elif case match switch IF CASE": CONDITION,
        "NOT": "Write !x.",
        "SELECT select": 'Write filter(xs, x => …), or the query as text: x = sql("select …").',
        "for while": LOOP,
        "return const let var async": ARROW,
        "function def": _FUNCTION,
        "new": "There is no new. Write a list as [1, 2], a set as unique(xs), and a date as text.",
        "typeof": "There is no typeof. To test for a value, write x == null.",
        "await": "There is no await. Write x = read(path).",
    }
)
AFTER_A_VALUE = _each(
    {
        "for": LOOP,
        "then else elif": CONDITION,
        "BETWEEN between": "Write a <= x && x <= b.",
        "LIKE like": 'Write contains(text, "word").',
        "IS IN NOT": "Write x == null, or contains(xs, x), with ! before it for the opposite.",
        "as satisfies instanceof": "There are no types. Write the value alone.",
    }
)
AS_A_VALUE = _each(
    {
        ". * **": SPREAD,
        "~": BITS,
        "<": 'There is no JSX. Write a call, as in Text("Hello").',
        "/": 'There are no regular expressions. Write contains(text, "word") or split(text, ",").',
        ">": "Write => for ->, != for <>, f(x) for x |> f, and floor(x / 2) for x >> 1.",
    }
)
AS_AN_OPERATOR = {"^": "For a power, write pow(x, y).", "=>": ARROW, ";": STEPS}
AS_A_STATEMENT = _each(
    {"if elif else": CONDITION, "for while": LOOP, "def function class": _FUNCTION, "const let var": ONE_NAME}
)
TYPES = frozenset(
    {"number", "string", "boolean", "any", "int", "float", "str", "bool", "list", "dict", "Array"}
)
UNDEFINED = _each(
    {
        "Math math": "Write the number itself, as in 3.14159.",
        "NaN nil none NULL Null": "Write null.",
        "Infinity": "Write a large number, such as 1e99.",
        "TRUE FALSE": "Write true or false.",
        "Boolean bool": "Write x => x.",
        "String str": 'Write x => "" + x.',
        "Number float int": "Write x => x * 1.",
        "state this self props": "Write state as $name.",
    }
)

_FORMS = {
    "@Each forEach flatMap pluck": "map(xs, x => …)",
    "isinstance type": "x == null to test for a value; there are no tests of type",
    "divmod": "floor(a / b) and a % b",
    "@Filter where": "filter(xs, x => x.ms > 100)",
    "@First first head": "xs[0], or take(xs, n)",
    "@Last last tail at pop": "xs[-1], or take(xs, -n)",
    "slice splice limit": "take(xs, 3) for the first three, and take(xs, -3) for the last",
    "substring substr": 'join(take(split(text, ""), 3), "") for its first three characters',
    "charAt": "text[0]",
    "reverse reversed toReversed": 'sort(xs, (x, i) => -i), or sort(xs, f, "desc")',
    "some any": "count(filter(xs, x => …)) > 0",
    "every all": "count(filter(xs, x => !(…))) == 0",
    "reduce": "sum(map(xs, x => …)), or min, max or join of it",
    "enumerate": "map(xs, (x, i) => …)",
    "zip": "map(xs, (x, i) => [x, ys[i]])",
    "concat push append extend": "xs + ys, or xs + [x]",
    "indexOf index findIndex": "filter(range(count(xs)), i => xs[i] == x)[0]",
    "values": "entries(x).value",
    "items": "entries(x), which gives [{key, value}]",
    "get": "x[key] ?? otherwise",
    "coalesce ifnull nvl iferror": "x ?? otherwise",
    "concatenate textjoin": 'a + b, or join(xs, ", ")',
    "countif countifs": "count(filter(xs, x => …))",
    "sumif sumifs averageif": "sum(filter(xs, x => …).ms), and avg likewise",
    "vlookup xlookup lookup": 'find(xs, "field", value).other',
    "mod": "a % b",
    "SelectItem RadioItem CheckBoxItem Option": 'each option as text, or as {label: "Staging", value: "stg"}',
    "list from fill Array": "the list itself, or map(range(n), i => …)",
    "dict assign": "an object as {a: 1, b: r.b}",
    "Set": "unique(xs)",
    "Counter countBy": "map(group(xs, f), g => {key: g.key, n: count(g.items)})",
    "median": "sort(xs)[floor(count(xs) / 2)]",
    "clamp": "min(max(x, low), high)",
    "startsWith startswith": 'split(text, start)[0] == ""',
    "endsWith endswith": 'split(text, end)[-1] == ""',
    "repeat": 'join(map(range(n), i => text), "")',
    "Number float parseFloat": "x * 1",
    "int parseInt trunc": "floor(x * 1)",
    "Boolean bool": "!!x",
    "isEmpty": "!xs",
    "toLocaleString toPrecision": 'format(x, "number"), or round(x, digits)',
    "stringify dumps": "reply(text, data) to send JSON, or Tree(data) to show it",
    "parse loads fetch Query": 'x = read("data.json")',
    "Mutation @Run": 'reply("what to do")',
    "useState": "$x = 0, and set($x, 1) for a press",
    "print alert": "Text(…) among the root's children",
    "if iif ifs ifelse switch": "test ? a : b",
}
FUNCTIONS = _each({names: f"Write {form}." for names, form in _FORMS.items()}) | _each(
    {
        "title capitalize padStart padEnd zfill": _SCRIPT,
        "function": ARROW,
        "sin cos random now Date test match flat": _SCRIPT,
    }
)
"""For a function that we do not have."""

MISUSES = _each(
    {
        "count": "Write count(xs), or count(filter(xs, x => …)).",
        "sum avg": "Write sum(map(xs, x => …)), and avg likewise.",
        "min max": 'Write max(map(xs, x => …)), or for the item itself sort(xs, x => …, "desc")[0].',
        "find": 'Write find(xs, "field", value), or filter(xs, x => …)[0].',
        "filter": "Write filter(xs, x => x.ms > 100).",
        "sort": 'Write sort(xs, x => x.ms, "desc").',
        "format": 'Write format(x, "number"), format(x, "EUR"), or for decimals round(x, 1).',
        "take": "Write take(xs, 3) for the first three, and take(xs, -3) for the last.",
        "map": "Write map(xs, x => …).",
        "unique": "Write unique(map(xs, x => …)).",
        "set": "Write set($x, value) for a press, or unique(xs) for the distinct items.",
    }
)
"""For one of ours that is called as its namesake is."""

COMPONENTS = _each(
    {
        "Stack VStack Card Box Container": "Use Surface([…]) for the root, or Section(title, […]).",
        "Row HStack Grid": "Use Columns([…]).",
        "TextContent Paragraph Label": "Use Text or Markdown.",
        "CardHeader Heading Header Title": "Use Section(title, […]).",
        "Callout Alert": "Use Notice.",
        "Buttons": "Use Actions([…]).",
        "Col": TABLE,
    }
)

_FORMULA = pattern(r"^-\w|[<>=]| (?:asc|desc|ASC|DESC)$")
is_formula = _FORMULA.search
"""Whether a name that no record has was meant as SQL's `ms > 100` or `ms desc`."""

_GAP = pattern(r"\$\{([^{}]*)\}")


def joined(template: str) -> str:
    """The advice for text with `${gaps}`, with that text as a sum if it is short."""
    parts = [f'"{part}"' if n % 2 == 0 else part.strip() for n, part in enumerate(_GAP.split(template))]
    if len(parts) == 1 or len(template) > 100 or not template.isprintable():
        return TEMPLATE
    parts = [f"({part})" if n % 2 and " " in part else part for n, part in enumerate(parts)]
    return f"Text has no placeholders. Write {' + '.join(parts).removesuffix(' + ' + 2 * chr(34))}."
