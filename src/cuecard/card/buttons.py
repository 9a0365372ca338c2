"""What a press does, and what each button has sent, so that none sends the same message twice.

A message is a formula, so a button is "sent" only while it would say what it said last. After `Use 5` has
gone, moving the slider to 6 frees the button, and moving it back to 5 marks it again.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Literal

from cuecard.card.git_actions import carry_out, changes_files, planned, reverts
from cuecard.card.mounted import Mounted
from cuecard.catalog.marks import Marks
from cuecard.catalog.script_controls import MARK
from cuecard.language.terms import Action, Element
from cuecard.nodes import Effect, GitAction, Props, Reply
from cuecard.nodes.text import clean

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

Status = Literal["waiting", "sent", "unconfirmed"]

_MOST_NAMED, _LONGEST_NAME = 5, 40


class Sent:
    """Each button's last messages by its id, without notes, and how far its host says that they have got."""

    def __init__(self) -> None:
        self.messages: dict[str, list[str]] = {}
        self._statuses: dict[str, Status] = {}

    def add(self, id: str, effects: list[Effect]) -> None:
        if messages := messages_in(effects):
            self.messages[id] = messages
            self._statuses.pop(id, None)

    def track(self, id: str, status: Status) -> None:
        self._statuses[id] = status

    def clear(self) -> None:
        self.messages.clear()
        self._statuses.clear()

    def stands(self, id: str) -> bool:
        """Whether the button has sent something that is not in doubt."""
        return id in self.messages and self._statuses.get(id) != "unconfirmed"

    def is_last(self, id: str, effects: list[Effect]) -> bool:
        return self.messages.get(id) == messages_in(effects)

    def props(self, id: str) -> Props:
        """For a button that would send its last message again."""
        if not self.stands(id):
            return {}
        return {"sent": "waiting" if self._statuses.get(id) == "waiting" else True}


class Buttons:
    """The buttons of one card: what each would do now, and the doing of it."""

    def __init__(self, card: BaseCard, sent: Sent) -> None:
        self._card, self._sent = card, sent
        self._compared: dict[str, Action] = {}
        """The buttons whose message has been compared with the one sent, since anything last changed."""
        self._marked: set[str] = set()

    def props(self, button: Mounted) -> Props:
        if self._card.is_inert(button):
            return {"disabled": True}
        return {"pressable": True} | (self._sent.props(button.id) if button.id in self._marked else {})

    def doubt(self) -> None:
        """Something has changed that a message may depend on."""
        self._compared.clear()

    def compare(self) -> None:
        """Mark the buttons that would send their last message again, and free the others."""
        for id in self._sent.messages:
            button = self._card.reconciler.by_id.get(id)
            if button and button.action and self._compared.get(id) is not button.action:
                self._compared[id] = button.action
                if self._repeats(button) != (id in self._marked):
                    self._marked ^= {id}
                    button.changed()

    def preview(self, button: Mounted) -> list[Effect]:
        effects = [] if button.props.get("sent") else self._planned(button)
        if not effects or (messages_in(effects) and self._unmended(button)):
            return []
        return self._finished(button, effects)

    def track(self, id: str, status: Status) -> None:
        card, stands = self._card, status != "unconfirmed"
        self._sent.track(id, status)
        button = card.reconciler.by_id.get(id)
        if card.phase.acts and card.rounds.track(id, stands) and button and stands:
            self._rest(button)
        for name in card.answers.track(id, stands):
            self.doubt()
            card.views.wake(name)
        if id in card.reconciler.by_id:
            card.reconciler.by_id[id].changed()

    def press(self, button: Mounted) -> None:
        if self._card.is_inert(button) or (self._sent.stands(button.id) and self._repeats(button)):
            return
        if not self._card.phase.complete and self._card.act(button, keep=False):
            return
        if self._card.answers.doubtful() and messages_in(self._planned(button)) and self.refuses(button):
            return
        if self._card.phase.complete and changes_files(button):
            self._press_on_files(button)
        else:
            # A step may take away the field that a note is on.
            notes = self._notes_for(button)
            effects = self._card.act(button, keep=True)
            self._pressed(button, effects, self._finished(button, effects, notes) if effects else [])

    def note_sent(self, button: Mounted, messages: list[str]) -> None:
        """Tell the marks that a button's messages were made from."""
        names = [name for name in self._card.marked() if self._card.reads(button, name)]
        repeats = any(map(self._card.rounds.has_comments, names)) and self._repeats(button)
        self._card.rounds.sent(button.id, "\n".join(messages), names)
        if repeats:
            self._rest(button)

    def refuses(self, button: Mounted | None) -> bool:
        """Whether a message must wait for a field to be mended. If so, the person is taken there."""
        field = self._unmended(button)
        if field is not None:
            self._card.tell(f"Not sent: mend {clean(field.arg('label') or 'the marked field')} first.")
            self._card.focus_field(field.args["name"])
        return field is not None

    def completed(self, button: Mounted | None, reply: Reply, notes: list[str] | None = None) -> Reply:
        """A message with the notes on the fields that it tells of, and a caution about hidden ticks."""
        notes = self._notes_for(button) if notes is None else notes
        return Reply(reply.text + "".join(notes), self._hidden_ticks(button))

    def _hidden_ticks(self, button: Mounted | None) -> str | None:
        """Their table counts them, but it may be out of sight, on another tab or step."""
        card = self._card
        hidden = {
            name: [*card.held(name).hidden_ticks()]
            for name in card.marked()
            if isinstance(card.held(name), Marks)
        }
        names = [one for name, own in hidden.items() if own and card.reads(button, name) for one in own]
        few = [" ".join(name.split())[:_LONGEST_NAME] for name in names[:_MOST_NAMED]]
        more = f" and {len(names) - len(few):,} more" * (len(names) > len(few))
        return clean(f"Ticked, though hidden: {', '.join(few)}{more}") if names else None

    def carried(self, id: str, message: str) -> None:
        """A button's message has gone, and with it any notes that it holds."""
        answers = self._card.answers
        names = [name for name, text in answers.due().items() if _note_line(name, text) in message]
        answers.sent(id, names)
        for name in names:
            self._card.views.wake(name)

    def _notes_for(self, button: Mounted | None) -> list[str]:
        notes = self._card.answers.due()
        names = dict.fromkeys(field.args["name"] for field in self._told_of(button, notes)) if notes else ()
        return [_note_line(name, notes[name]) for name in names]

    def _finished(
        self, button: Mounted, effects: list[Effect], notes: list[str] | None = None
    ) -> list[Effect]:
        """The effects as the person sees them, and as they go out."""
        if messages_in(effects):
            last = [effect for effect in effects if isinstance(effect, Reply)][-1]
            effects = [self.completed(button, last, notes) if one is last else one for one in effects]
        return self._card.finish_effects(button, effects)

    def _told_of(self, button: Mounted | None, names: Collection[str]) -> Iterator[Element]:
        """The fields with these names that are in the button's form, or that its message reads."""
        in_form = (button and self._card.form_fields(button)) or ()
        for field in self._card.fields():
            if (name := field.args["name"]) in names and (name in in_form or self._card.reads(button, name)):
                yield field

    def _unmended(self, button: Mounted | None) -> Element | None:
        names = [
            name
            for name in self._card.answers.doubtful()
            if self._card.answers.draft(name, self._card.held(name))
        ]
        fields = self._told_of(button, names) if names else ()
        return next((field for field in fields if self._card.reads(button, field.args["name"])), None)

    def _planned(self, button: Mounted) -> list[Effect]:
        """What a press would do now."""
        effects = self._card.act(button, keep=False)
        return planned(effects, self._card.reader) if self._card.phase.complete else effects

    def _repeats(self, button: Mounted) -> bool:
        return self._sent.is_last(button.id, self._planned(button)) and not self._notes_for(button)

    def _press_on_files(self, button: Mounted) -> None:
        """The files come first. If they cannot be changed, no other step is taken."""
        effects = self._planned(button)
        finished = self._finished(button, effects)
        actions = [effect for effect in effects if isinstance(effect, GitAction)]
        is_done, words = carry_out(actions, self._card.reader) if actions else (False, "")
        if is_done:
            self._card.act(button, keep=True)
            self._pressed(button, effects, [one for one in finished if not isinstance(one, GitAction)])
            if reverts(actions):
                self._card.compare_again()
        self._card.tell(words)

    def _pressed(self, button: Mounted, effects: list[Effect], finished: list[Effect]) -> None:
        self._compared.clear()
        for effect in finished:
            self._card.perform(effect)
        if messages_in(effects):
            self._sent.add(button.id, effects)
            self.carried(button.id, "\n".join(messages_in(finished)))
            self.note_sent(button, messages_in(effects))
            button.changed()

    def _rest(self, button: Mounted) -> None:
        """Its message has lost the comments that it sent, which is no reason to send it again."""
        if button.action is not None:
            self._sent.messages[button.id] = messages_in(self._planned(button))


def _note_line(name: str, text: str) -> str:
    return clean(f"\nNote on {name.removeprefix(MARK)}: {text}")


def messages_in(effects: list[Effect]) -> list[str]:
    return [effect.text for effect in effects if isinstance(effect, Reply) and effect.text.strip()]
