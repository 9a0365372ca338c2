"""What a card's query may be: one SELECT on the tables that it was given.

DuckDB's settings keep it from other files and from extensions, but a file that it may read it may also
write or quote, and its own catalog tells paths. So the statement is judged by DuckDB's own parse of it.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

_QUERIES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
_TABLE_FUNCTIONS = ("unnest", "range", "generate_series", "json_each", "json_tree")
# These tell of the engine and not of the data, or take more SQL as text.
_PRYING = re.compile(
    r"current_(?:setting|query)|get(?:env|variable)|pg_.*|json_(?:de)?serialize_.*|write_log"
)
ONE_SELECT = "a query is one SELECT, and cannot write or change settings"


class Refusal(Exception):
    """The message is made of the query's own words."""


class Statement:
    """A query that has passed. `parsed` is from `json_serialize_sql`, and `tables` are in lower case."""

    def __init__(self, parsed: dict[str, Any], tables: Collection[str]) -> None:
        if parsed["error"] and parsed["error_type"] == "parser":
            raise Refusal(parsed["error_message"].partition("\n")[0])
        if parsed["error"] or len(parsed["statements"]) != 1:
            raise Refusal(f"{ONE_SELECT}; a PIVOT must list its columns, with IN")
        self._tables = tables
        self.aliases: dict[str, str | None] = {}
        """For each alias, the column that it only renames, or `None` if it is worked out."""
        query = parsed["statements"][0]["node"]
        self._walk(query, frozenset())
        self.needs_order = _is_unordered(query)
        """Whether its rows would come in an order that means nothing, and shifts with the data."""

    def _walk(self, part: Any, own: frozenset[str]) -> None:
        """`own` are the names that WITH has defined around this part."""
        if isinstance(part, list):
            for item in part:
                self._walk(item, own)
        if not isinstance(part, dict):
            return
        if "cte_name" in part and "left" in part:
            # Only the second half of a recursive query can mean the query itself.
            self._walk(part["left"], own | _defined(part))
        for entry in part.get("cte_map", {}).get("map", ()):
            self._walk(entry["value"], own)
            own |= {entry["key"].lower()}
        own |= {part["cte_name"].lower()} if "cte_name" in part else set()
        self._check(part, own)
        self._walk([inner for key, inner in part.items() if key != "cte_map"], own)

    def _check(self, part: dict[str, Any], own: frozenset[str]) -> None:
        kind = str(part.get("type"))
        if (kind.endswith("_NODE") and kind not in _QUERIES) or (kind == "SHOW_REF" and "query" not in part):
            raise Refusal(ONE_SELECT)
        if kind == "BASE_TABLE":
            name = ".".join(filter(None, map(part.get, ("catalog_name", "schema_name", "table_name"))))
            if name.lower() not in own and name.lower() not in self._tables:
                raise Refusal(
                    f"{name} is no table of this card: give the name of another statement that is a list. "
                    "A query names no path, so write rows = read(path), and select from rows"
                )
        elif kind == "TABLE_FUNCTION":
            if (name := part["function"].get("function_name", "")).lower() not in _TABLE_FUNCTIONS:
                raise Refusal(f"{name}() cannot be used. Write rows = read(path), and select from rows")
        elif _PRYING.fullmatch(name := part.get("function_name", "").lower()):
            raise Refusal(f"{name}() cannot be used")
        if "class" in part and part.get("alias"):
            self.aliases[part["alias"].lower()] = _column_in(part)


def _is_unordered(query: dict[str, Any]) -> bool:
    modifiers = {modifier["type"] for modifier in query.get("modifiers", ())}
    return "ORDER_MODIFIER" not in modifiers and (
        bool(query.get("group_expressions"))
        or query.get("aggregate_handling") == "FORCE_AGGREGATES"
        or "DISTINCT_MODIFIER" in modifiers
        or (query["type"] == "SET_OPERATION_NODE" and not query.get("setop_all"))
    )


def _defined(query: dict[str, Any]) -> set[str]:
    return {entry["key"].lower() for entry in query.get("cte_map", {}).get("map", ())}


def _column_in(expression: dict[str, Any]) -> str | None:
    """The column whose cells an expression passes on as they are."""
    if expression.get("function_name") in ("min", "max", "first", "last", "any_value", "arg_min", "arg_max"):
        expression = (expression.get("arguments") or [{}])[0].get("expression", {})
    return expression["column_names"][-1].lower() if expression.get("class") == "COLUMN_REF" else None
