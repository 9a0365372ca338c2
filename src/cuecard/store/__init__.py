"""Saved cards, their snapshots and the outbox, in one folder that several processes may share."""

from cuecard.store.outbox import Message, Outbox, Posted
from cuecard.store.store import Contents, Record, Store, new_id

__all__ = ["Contents", "Message", "Outbox", "Posted", "Record", "Store", "new_id"]
