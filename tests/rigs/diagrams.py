"""Mermaid sources: one of each kind with words that its drawing must hold, and awkward ones."""

import random
from pathlib import Path

EVERYDAY = (Path(__file__).parent / "everyday.mmd").read_text().strip().split("\n\n")
"""Twelve of the size that models write."""

DIAGRAMS = {
    "flowchart": (
        "flowchart TD\n  A[Commit] --> B{Green?}\n  B -->|yes| C(Deploy)\n  B -->|no| A\n"
        "  subgraph Prod\n    C --> D[(Store)]\n  end\n  style C fill:#fdd",
        ["Commit", "yes", "Prod", "Store"],
    ),
    "sequence": (
        "sequenceDiagram\n  actor User\n  User->>+API: login\n  alt found\n    API-->>-User: token\n  end\n"
        "  Note over API: cached",
        ["User", "login", "found", "cached"],
    ),
    "state": (
        "stateDiagram-v2\n  [*] --> Preview\n  Preview --> Live: close\n  Live --> [*]",
        ["Preview", "close"],
    ),
    "class": (
        "classDiagram\n  class View {\n    +draw() Node\n  }\n  View <|-- Table",
        ["View", "draw", "Table"],
    ),
    "entity": (
        "erDiagram\n  USER ||--o{ ORDER : places\n  ORDER {\n    int total\n  }",
        ["USER", "places", "total"],
    ),
    "gantt": (
        "gantt\n  dateFormat YYYY-MM-DD\n  section Build\n  Parser :done, a, 2026-01-05, 7d\n"
        "  Docs :crit, after a, 4d",
        ["Build", "Parser", "Docs", "Jan"],
    ),
}


def wide_source(leaves):
    return "flowchart TD\n" + "\n".join(f"  root --> leaf{at}" for at in range(leaves))


def graph_source(nodes, extra, reach, seed=1):
    """A tree with `extra` more edges, each of which joins nodes that are at most `reach` apart."""
    rng = random.Random(seed)
    edges = [f"n{rng.randrange(max(0, at - reach), at)} --> n{at}[Step {at}]" for at in range(1, nodes)]
    starts = (rng.randrange(nodes - 1) for _ in range(extra))
    edges += [f"n{at} --> n{rng.randint(at + 1, min(nodes - 1, at + reach))}" for at in starts]
    return "flowchart TD\n" + "\n".join(edges)


UNREADABLE = [
    "flowchart TD\n  A[never closed --> B",
    "nonesuch\n  a b",
    "graph TD\n" + "%% long\n" * 7000,
    graph_source(100, 150, 100),
]
