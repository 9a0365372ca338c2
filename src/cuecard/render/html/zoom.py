"""A picture that opens over the whole window. As a popover, it needs no script and works in an export."""

from __future__ import annotations


def zoomable(id: str, picture: str) -> str:
    """The sheet shows the popover in its place while it is closed."""
    target = f' type="button" popovertarget="cc-zoom-{id}"'
    return (
        f'<div class="cc-zoomable"><div class="cc-zoom" id="cc-zoom-{id}" popover>{picture}'
        f'<button class="cc-unzoom"{target} aria-label="Close">✕</button></div>'
        f'<button class="cc-enlarge"{target} aria-label="Full screen" title="Full screen"></button></div>'
    )
