"""The stylesheet for what we compose from plain elements. Colours are Tern's, so it follows the theme."""

from __future__ import annotations

from cuecard.render.tsp.composer import OWN_ROLE

_CARD = f'[data-role="{OWN_ROLE}"]'
_RULES = {
    '[data-mark="pick"]': "box-shadow:0 0 0 2px var(--accent);border-radius:var(--r-ctl)",
    ".sf-t-num,.cc-figure": "-stencil-text-effect:numeric",
    ".cc-figure": "font-size:1.6em;font-weight:600",
    # Not `button` alone, which would restyle those inside Tern's own kinds.
    "button.sf-el": "padding:4px 12px;border:1px solid var(--l2);border-radius:var(--r-ctl);"
    "background:var(--raise);color:var(--t1);cursor:pointer",
    "button.sf-el:hover": "border-color:var(--accent)",
    "button.cc-primary": "background:var(--accent);border-color:var(--accent);color:#fff",
    "button.cc-danger": "color:var(--bad)",
    "button.cc-quiet,button.cc-link": "background:transparent;border-color:transparent;color:var(--accent)",
    "button.cc-small": "padding:0 8px",
    "button.cc-off": "opacity:0.5;cursor:default",
    ".cc-option": "display:flex;align-items:center;gap:8px;padding:2px 4px;border-radius:var(--r-chip)",
    ".cc-table": "width:100%;border-collapse:collapse",
    ".cc-table td,.cc-table th": "padding:2px 8px;text-align:left",
    ".cc-table th": "color:var(--t3);font-weight:500;border-bottom:1px solid var(--l2)",
    ".cc-table .cc-end": "text-align:right",
    ".cc-table .cc-center": "text-align:center",
    ".cc-handle": "color:var(--accent);cursor:pointer",
    ".cc-listing": "background:var(--code-bg);border-radius:var(--r-ctl);overflow:hidden",
    ".cc-line": "display:flex;gap:6px;padding:0 8px;border-left:2px solid transparent",
    ".cc-line .sf-text": "white-space:pre-wrap",
    ".cc-unwrapped .sf-text": "white-space:pre;min-width:0;overflow:hidden",
    ".cc-gutter": "min-width:3em;text-align:right;color:var(--t4);font-family:var(--mono)",
    ".cc-sign": "min-width:0.7em;color:var(--t3);font-family:var(--mono)",
    ".cc-heading": "align-items:center;padding:3px 8px;background:var(--well)",
    ".cc-comment": "border-left-color:var(--warn)",
    ".cc-add": "background:color-mix(in oklab,var(--ok) 14%,transparent)",
    ".cc-del": "background:color-mix(in oklab,var(--bad) 14%,transparent)",
    ".cc-held": "border-left-color:var(--accent)",
    ".cc-current": "background:color-mix(in oklab,var(--accent) 18%,transparent)",
    ".cc-strip": "display:flex;gap:2px",
    ".cc-slot": "flex:1;height:22px;border-radius:2px;background:var(--tc,var(--l3))",
    '[data-role="days"]': "display:grid;grid-template-columns:repeat(7,40px);"
    "line-height:30px;text-align:center",
    "[data-day]": "border-radius:var(--r-ctl)",
    '[data-day="today"]': "box-shadow:inset 0 0 0 1px var(--accent)",
    '[data-day="between"]': "border-radius:0;background:color-mix(in oklab,var(--accent) 14%,transparent)",
    '[data-day="picked"]': "background:var(--accent);color:#fff",
    '[data-role="step-detail"]': "margin:0 0 0 6px;padding-left:14px;border-left:1px solid var(--l2)",
    # Nothing in the body can reach over the message and the keys below it.
    f'[data-role^="{OWN_ROLE}-"]': "position:relative;overflow:hidden;padding:2px",
}

BASE = "\n".join(
    ",".join(f"{_CARD} {selector}" for selector in selectors.split(",")) + f"{{{declarations}}}"
    for selectors, declarations in _RULES.items()
)


def body_role(name: str) -> str:
    """The role that a card's own sheet is scoped by. Ids will not do, since omp writes its own."""
    return f"{OWN_ROLE}-" + "".join(filter(str.isalnum, name))


def sheet_for(css: str, name: str) -> str:
    if not css:
        return BASE
    from cuecard.nodes.sanitise.css import scoped_css

    return BASE + "\n" + scoped_css(css, f'[data-role="{body_role(name)}"]')
