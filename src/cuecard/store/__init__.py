"""Saved cards, their snapshots and the outbox, in one folder that several processes may share."""

from cuecard.store.database import Unwritable
from cuecard.store.outbox import Message, Outbox, Posted, Status
from cuecard.store.store import Contents, Outdated, Record, Store, new_id

__all__ = [
    "Contents",
    "Message",
    "Outbox",
    "Outdated",
    "Posted",
    "Record",
    "Status",
    "Store",
    "Unwritable",
    "new_id",
]
