"""One live card on one page, whatever carries the page's messages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from cuecard.live import LiveCard, perform
from cuecard.nodes import Patch, Update
from cuecard.nodes.text import safe_href
from cuecard.render.html import HtmlViewer


class PageView:
    """A live card's viewer on one page.

    Takes a page's messages and gives its frames. `changed` is called when there may be a new frame.

    It opens what a press names. Replies are the host's to deliver.
    """

    def __init__(
        self, live: LiveCard, key: str, changed: Callable[[], object] = lambda: None, follows: bool = True
    ) -> None:
        self.attachment = live.attach(self, follows=follows)
        self.viewer = HtmlViewer(self.attachment, key)
        self._changed = changed
        self._told = ("", "info")

    @property
    def live(self) -> LiveCard:
        return self.attachment.live

    def apply(self, patches: Sequence[Patch]) -> None:
        self.viewer.apply(patches)
        self._changed()

    def reload(self) -> None:
        self.viewer.reload()
        self._changed()

    def tell(self, text: str, tone: str = "info") -> None:
        """Put a line under the card, or with no text take it away. The card's own warning comes first."""
        self._told = (text, tone)
        self._changed()

    def receive(self, message: Any) -> Update:
        self.live.catch_up()
        update = self.viewer.receive(message)
        perform(update.effects, self._open, self.viewer.copy)
        self._changed()
        return update

    def frame(self) -> dict[str, Any] | None:
        warning = self.live.warning
        self.viewer.tell(*((warning, "warning") if warning else self._told))
        return self.viewer.frame()

    def close(self) -> None:
        self.attachment.close()

    def _open(self, target: str) -> None:
        if safe_href(target):
            self.viewer.open(target)
            return
        from cuecard.hosts.common.opening import open_target

        if trouble := open_target(target, self.live.folder, _no_terminal):
            self.tell(trouble, "warning")


def _no_terminal(command: list[str]) -> None:
    raise OSError("your editor needs a terminal")
