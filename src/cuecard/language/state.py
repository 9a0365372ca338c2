"""`$name`: what the person has set, else what a statement or a field starts it at."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from cuecard.language.graph import Cell, Computed, Graph
from cuecard.language.origins import ORIGINS, Following, Origins
from cuecard.language.problems import ERROR, WARNING, Note
from cuecard.language.types import UNFIT, Remarks
from cuecard.language.values import FAULT, PENDING, Marker, equal
from cuecard.language.vocabulary import Arguments, Binding, Component, Param

_UNREAD = Marker("UNREAD")


class Field(NamedTuple):
    """A call that binds a name, with its literal arguments and the cells of the computed ones."""

    spec: Component
    fixed: dict[Param, Any]
    cells: dict[Param, Cell]
    at: int


class State(Computed):
    """A `$name`.

    `held` is shared with the card, and keeps what the person set from one version to the next.
    """

    __slots__ = (
        *("_args", "_cells", "_fixed", "_held", "_inputs", "_maker", "_touched", "_unfit", "assigned"),
        *("at", "binding", "declared", "fields", "holds", "_origins", "name", "uses"),
    )

    def __init__(
        self,
        graph: Graph,
        name: str,
        held: dict[str, Any],
        touched: set[str],
        origins: Callable[[State], Origins],
    ) -> None:
        super().__init__(graph)
        self.name = "$" + name
        self.missing = 1  # A statement or a field.
        self.declared: Cell | None = None
        self.binding: Binding | None = None
        self.at = 0
        self.fields: list[Field] = []
        self.holds: Any = None
        """What its fields show."""
        self.uses = self.assigned = 0
        self._held = held
        self._touched = touched
        self._origins = origins
        self._fixed: dict[Param, Any] = {}
        self._cells: dict[Param, Cell] = {}
        self._inputs: list[Cell] = []
        self._args: Arguments | None = None
        self._maker: object = None
        self._unfit: Any = _UNREAD
        """The held value that its field last had to change or refuse."""

    @property
    def defined(self) -> bool:
        return self.declared is not None or self.binding is not None

    @property
    def is_shared(self) -> bool:
        """Whether it cannot check its own limits: it has several fields, or they were left out of a cycle."""
        limits = [field for field in self.fields if field.spec.binding and field.spec.binding.spares]
        return bool(limits) and (len(self.fields) > 1 or len(self._cells) < len(limits[0].cells))

    def declare(self, cell: Cell, at: int) -> None:
        if self.declared is None:
            self.declared, self.at = cell, at
            self._rewire()

    def bind(self, field: Field) -> None:
        """The first field of a name binds it, and the others share it."""
        self.fields.append(field)
        if len(self.fields) == 1:
            self._follow(field)
        elif self._has_rivals():
            self._args = None
            self.changed()

    def _has_rivals(self) -> bool:
        """Of several choices with one name, any may be on show, so the first one's options do not decide."""
        binding = self.binding
        is_choice = binding is not None and "options" in binding.spares
        return is_choice and any(field.spec.binding is binding for field in self.fields[1:])

    def _follow(self, field: Field) -> None:
        self.binding, self._fixed, self._maker = field.spec.binding, field.fixed, None
        self._cells = {param: cell for param, cell in field.cells.items() if cell is not self}
        self.at = field.at if self.declared is None else self.at
        self._rewire()

    def unbind(self, start: int, end: int) -> None:
        """Forget the fields written between these offsets. The first of the others takes over."""
        fields = self.fields
        self.fields = [field for field in fields if not start <= field.at < end]
        if not fields or not start <= fields[0].at < end:
            return
        if self.fields:
            self._follow(self.fields[0])
        else:
            self.binding, self._fixed, self._cells = None, {}, {}
            self._rewire()

    def loosen(self) -> None:
        """Stop waiting for the arguments that its field can do without."""
        spares = self.binding.spares if self.binding else ()
        if any(param.name in spares for param in self._cells):
            self._cells = {param: cell for param, cell in self._cells.items() if param.name not in spares}
            self._rewire()

    def offer(self, spec: Component, args: Arguments, maker: object) -> None:
        """A field whose name is known only once an expression has made it."""
        assert spec.binding is not None
        fixed = {param: args[param.key] for param in spec.params if param.key in args}
        if self.binding is None:
            self.binding, self._fixed, self._maker = spec.binding, fixed, maker
            self._rewire()
        elif self._maker is maker and not all(
            equal(fixed.get(param), self._fixed.get(param))
            for param in spec.params
            if param.name in spec.binding.needs
        ):
            self._fixed, self._args = fixed, None
            self.graph.steps -= 1000  # Ends a field whose start depends on itself.
            if self.graph.steps > 0:
                self.schedule()

    def _rewire(self) -> None:
        # New inputs may rank above the readers, so those go back to pending and are ranked afresh.
        inputs = [*self._cells.values(), *([self.declared] if self.declared else [])]
        self._inputs, self._args = inputs, None
        for cell in inputs:
            cell.subscribe(self, inputs)
        self.missing = sum(cell.value is PENDING for cell in inputs) if self.defined else 1
        if self._cells and not self.queued:
            self.rank = 0
            self._touched.add(self.name[1:])
            self.publish(PENDING)
        if self.rank or not self.missing:
            self.schedule()

    def receive(self, slot: Any, value: Any, old: Any) -> None:
        if slot is self._inputs:
            self._args = None
            super().receive(slot, value, old)

    def affects(self, slot: Any) -> object:
        return self if slot is self._inputs else None

    def give_up(self, value: Any) -> None:
        """Nothing defines it, or what does can never be worked out."""
        self._inputs, self._cells, self._args, self.missing = [], {}, None, 0
        self.declared = Cell()
        self.declared.value = value
        self.schedule()

    def subscribe(self, reader: Any, slot: Any = None) -> None:
        self.current()
        super().subscribe(reader, slot)

    def current(self) -> Any:
        """The value. A field's is worked out only when asked for, since it may be as long as its data."""
        if self.value is _UNREAD:
            self.value = self._read()
        return self.value

    def accept(self, value: Any) -> Any:
        """What to hold for a new value. Raises `ValueError` if its field cannot take it."""
        return self.binding.accept(value, self.arguments()) if self.binding else value

    def changed(self) -> None:
        if not self.missing:
            self.schedule()

    def run(self) -> None:
        self._touched.add(self.name[1:])
        super().run()

    def compute(self) -> Any:
        name = self.name[1:]
        follows = self.binding is not None and self.binding.follows
        if name not in self._held or (isinstance(self._held[name], Following) and not follows):
            self.holds = self._start()
        elif follows:
            self.holds = self._followed(name)
        elif self.binding is None or (self._args is not None and self._held[name] is not self._unfit):
            self.holds = self._held[name]
        else:
            try:
                self.holds = self.accept(self._held[name])
            except ValueError:
                self.holds = self._start()
            if self.holds != self._held[name]:
                self._unfit = self._held[name]
        if self.holds is FAULT:
            self.holds = None
            return FAULT
        return self._read() if self.readers else _UNREAD

    def _followed(self, name: str) -> Any:
        try:
            held = self.accept(self._held[name])
        except ValueError:
            return self._start()
        # Data that could not be read must not cost the marks on it.
        if self.binding and self.binding.needs[0] in self.arguments():
            self._held[name] = held
        return held

    def _read(self) -> Any:
        if self.binding is None or self.binding.read is None:
            return self.holds
        return self.binding.read(self.holds, self.arguments())

    def _start(self) -> Any:
        declared = self.declared.value if self.declared else None
        if self.binding is None:
            return declared
        notes = []
        try:
            if declared is not None and declared is not FAULT:
                return self.accept(declared)
        except ValueError as wanted:
            message = self._about(f"cannot start at this: it {wanted}. Change the statement.")
            notes.append(Note(WARNING, "wrong-type", self.at, message))
        finally:
            self.graph.note(self, notes)
        try:
            return self.binding.start(self.arguments())
        except ValueError as wanted:
            self.graph.note(self, [Note(ERROR, "wrong-type", self.at, self._about(f"{wanted}."))])
            return FAULT

    def _about(self, fault: str) -> str:
        return f"The field {self.name[1:]} {fault}"

    def arguments(self) -> Arguments:
        """Those of the field that binds it."""
        if self._args is None:
            self._args = {}
            for param, value in (self._fixed | {p: cell.value for p, cell in self._cells.items()}).items():
                if value is not None and not isinstance(value, Marker):
                    value = param.type.convert(value, Remarks())
                    if value is not UNFIT:
                        self._args[param.key] = value
            if self.binding and self.binding.follows:
                self._args[ORIGINS] = self._origins(self)
            if self._has_rivals():
                self._args.pop("options", None)
        return self._args
