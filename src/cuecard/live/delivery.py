"""A reply's way from the outbox to the host.

A host supplies `send`, which hands the text on, and calls `settle` once it knows what became of it. Until
then the reply is `claimed`. A process that dies in between leaves it so, and `recover` marks it as
unconfirmed: the person is told, and nothing is sent twice.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING

from cuecard.contained import contained
from cuecard.store import Outbox, Posted

if TYPE_CHECKING:
    from concurrent.futures import Future

    from cuecard.live.background import Soon

Send = Callable[[Posted, str], object]
Compose = Callable[[Posted], Callable[[], str]]
"""For a tool's own card: gives the job that acts on the answer and returns the message. That may block."""


class Delivery:
    """The replies of one conversation. `settled(card)` is called when one of a card's has met its fate."""

    def __init__(
        self,
        outbox: Outbox,
        conversation: str,
        settled: Callable[[str], object] = lambda card: None,
        compose: Compose | None = None,
        soon: Soon | None = None,
    ) -> None:
        self._outbox, self._conversation = outbox, conversation
        self._settled, self._compose, self._soon = settled, compose, soon

    def deliver(self, send: Send, surface: str | None = None) -> None:
        """Hand the host every reply that waits, or those of one card."""
        while self.deliver_one(send, surface):
            pass

    def deliver_one(self, send: Send, surface: str | None = None) -> Future[str] | None:
        """Hand the host the oldest reply. Gives its text, once that is made, or `None` if none waits."""
        posted = self._outbox.claim(self._conversation, surface)
        if posted is None:
            return None
        from cuecard.live.background import in_background

        if posted.message.state is None or self._compose is None:
            text = in_background(lambda: posted.message.text, None)
        else:
            text = in_background(self._compose(posted), self._soon)
        text.add_done_callback(partial(self._hand_on, send, posted))
        return text

    def settle(self, reply: int, sent: bool) -> None:
        """Record whether the host has the reply. If not, its card says so and can be pressed again."""
        if posted := self._outbox.settle(reply, sent):
            self._settled(posted.card)

    def recover(self, held: Collection[int] | None = None) -> None:
        """Mark as unconfirmed the replies whose fate nobody knows: at a host's start, all on their way.

        If only this process is new, `held` are the replies that the host still has, and those that were
        never claimed go on waiting.
        """
        for posted in self._outbox.unsettled(self._conversation):
            if held is None or (posted.status == "claimed" and posted.id not in held):
                self.settle(posted.id, sent=False)

    def _hand_on(self, send: Send, posted: Posted, text: Future[str]) -> None:
        try:
            send(posted, text.result())
        except Exception as error:
            contained(error, "delivering a reply")
            self.settle(posted.id, sent=False)
