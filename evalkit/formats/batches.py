"""What every table becomes: batches of records, whose fields are found by name or dotted path."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from evalkit.errors import InputError, some
from evalkit.formats.literals import parsed
from evalkit.names import listed

type Record = tuple[str, dict[str, Any]]  # its place, such as `line 7`, and its fields

BATCH = 256  # records: few enough to stay in the cache


@dataclass(frozen=True)
class Wanted:
    """The fields that a reader looks for. `hint` ends the message about a missing one."""

    required: Collection[str] = ()
    optional: Collection[str] = ()
    hint: str = ""

    def lacking(self, names: Sequence[str]) -> list[str]:
        return [each for each in self.required if not find_column(each, names)]

    def is_header(self, cells: Sequence[str]) -> bool:
        if self.required or not self.optional:
            return not self.lacking(cells)
        return any(find_column(each, cells) for each in self.optional)


@dataclass(frozen=True)
class Batch:
    """Some records. `numbers` are their lines or rows, and `column` gives the cells under a name.

    A cell is a string, a `JsonNumber`, a bool, a list, a dictionary, or None where it is missing.
    """

    names: Sequence[str]
    column: Callable[[str], Sequence[Any]]
    numbers: Sequence[int]
    keys: Sequence[Collection[str]] = ()  # of each record, where they may differ
    floats: Callable[[str], Sequence[Any]] | None = None  # as `column`, but floats stay floats

    def field(self, name: str) -> Sequence[Any]:
        """The cells of a column, in any case, or of a dotted path into one."""
        if not (found := find_column(name, self.names)):
            return [None] * len(self.numbers)
        cells = self.column(found[0])
        for step in found[1]:
            cells = [_inside(parsed(cell), step) for cell in cells]
        return cells

    def has(self, name: str) -> bool:
        found = find_column(name, self.names)
        return bool(found and (not found[1] or any(cell is not None for cell in self.field(name))))

    def fields(self) -> list[str]:
        """For a message: the columns, and the paths into the first record."""
        inner = (path for name in self.names for path in _paths(name, self.column(name)[0]))
        return list(dict.fromkeys([*self.names, *islice(inner, 100)]))


@dataclass(frozen=True)
class Records:
    """An open table, which can be read once, by `batches` or by `rows`.

    `about` has the other keys of a JSON object whose `rows` are the records.
    """

    name: str
    batches: Iterator[Batch]
    unit: str = "row"
    delimiter: str | None = None
    about: Mapping[str, Any] = field(default_factory=dict)
    wanted: Wanted = Wanted()
    first: Batch = Batch((), lambda name: (), ())

    @property
    def rows(self) -> Iterator[Record]:
        """Each record, with the wanted fields spelt as they were asked for."""
        for batch in self.batches:
            for number, keys in zip(batch.numbers, batch.keys, strict=False):
                if missing := len(keys) < len(batch.names) and self.wanted.lacking(list(keys)):
                    place = f"{self.name}, {self.unit} {number}"
                    raise InputError(f"{place}: no field {some(missing)}; add it")
            columns = self.columns(batch)
            for number, *cells in zip(batch.numbers, *columns.values(), strict=True):
                yield f"{self.unit} {number}", dict(zip(columns, cells, strict=True))

    def columns(self, batch: Batch, floats: bool = False) -> dict[str, Sequence[Any]]:
        """With `floats`, a column of them that was not asked for may stay as it is."""
        asked = (*self.wanted.required, *self.wanted.optional)
        found = {name: at for name in asked if (at := find_column(name, batch.names))}
        spelt = {column: name for name, (column, path) in found.items() if not path}
        names = [*(spelt.get(name, name) for name in batch.names), *found]
        other = (floats and batch.floats) or batch.column
        return {
            name: (batch.field if name in found else other)(name) for name in dict.fromkeys(names)
        }


def find_column(name: str, names: Sequence[str]) -> tuple[str, list[str]] | None:
    """The column that a field is in, and the steps from there. A column's name may have dots."""
    steps = name.split(".")
    for end in range(len(steps), 0, -1):
        if (head := ".".join(steps[:end])) in names:
            return head, steps[end:]
        alike = [each for each in names if each.strip().casefold() == head.casefold()]
        if len(alike) == 1:
            return alike[0], steps[end:]
    return None


def _inside(value: Any, step: str) -> Any:
    if isinstance(value, list) and step.removeprefix("-").isdecimal():
        return value[int(step)] if -len(value) <= int(step) < len(value) else None
    return value.get(step) if isinstance(value, dict) else None


def _paths(path: str, cell: Any) -> Iterator[str]:
    value = parsed(cell)
    if not isinstance(value, dict | list) or path.count(".") > 10:
        yield path
    else:
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value[:2]):
            yield from _paths(f"{path}.{step}", inner)


def header_names(cells: Sequence[str], place: str) -> list[str]:
    """The names of a table's columns, of which only the empty one may repeat."""
    names = [cell.strip() for cell in cells]
    if len(named := list(filter(None, names))) > len(set(named)):
        twice = sorted({name for name in named if named.count(name) > 1})
        raise InputError(f"{place}: two fields are named {some(twice)}; rename one")
    return names


def no_field(name: str, missing: Collection[str], fields: Collection[str], hint: str) -> InputError:
    if parted := [f for f in fields if "," in f and set(listed(f)) <= set(missing)]:
        hint = f"; a comma parts two names, so rename the field {parted[0]!r}"
    return InputError(
        f"{name} has no field {some(missing)}: its fields are {some(fields, 40) or 'none'}{hint}"
    )
