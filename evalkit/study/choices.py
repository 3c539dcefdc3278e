"""The choice of a table's columns and systems."""

from collections.abc import Collection

import numpy as np

from evalkit.arrays import Bools
from evalkit.errors import InputError, some
from evalkit.names import Names, listed
from evalkit.scoring.scores import Scores


def choose(what: str, wanted: Names | None, known: Collection[str]) -> list[str]:
    """The wanted columns, or all. A metric such as `rouge-2` stands for its three measures."""
    if wanted is None:
        return list(known)
    chosen = []
    for name in [wanted] if isinstance(wanted, str) and wanted in known else listed(wanted):
        parts = [name] if name in known else [f"{name}-{part}" for part in "rpf"]
        if not (found := [part for part in parts if part in known]):
            raise InputError(f"there is no {what} {name!r}: choose from {some(known, 30)}")
        chosen += found
    if not chosen:
        raise InputError(f"no {what} is chosen: choose from {some(known, 30)}")
    return listed(chosen)


def choose_one(what: str, wanted: str | None, known: Collection[str]) -> str:
    """The wanted column, which may go unnamed where there is just one."""
    chosen = choose(what, None if wanted is None else [wanted], known)
    if len(chosen) > 1:
        raise InputError(f"name one {what}: choose from {some(chosen, 30)}")
    return chosen[0]


def choose_control(control: str, measures: list[str], table: Scores) -> tuple[str, list[str]]:
    """The column to hold fixed, and the measures other than it."""
    if len(names := listed(control)) != 1:
        raise InputError(f"control is {control!r}: give one measure, such as words")
    if (control := names[0]) not in table.columns:
        raise InputError(
            f"{table.name} has no measure {control!r} to hold fixed: add it to the --metrics of "
            f"evalkit score, or choose from {some(table.columns, 30)}"
        )
    if measures == [control]:
        raise InputError(f"{control} cannot be both studied and held fixed: name another measure")
    return control, [name for name in measures if name != control]


def kept_systems(known: Collection[str], systems: Names | None, exclude: Names | None) -> set[str]:
    """The systems that are asked for and not excluded."""
    kept = set(known) if systems is None else set(listed(systems))
    dropped = set(listed(() if exclude is None else exclude))
    if unknown := sorted((kept | dropped).difference(known)):
        raise InputError(f"there is no system {some(unknown)}: choose from {some(known, 30)}")
    if not kept - dropped:
        raise InputError("no system is left: include more, or exclude fewer")
    return kept - dropped


def authors_note(table: Scores, is_author: Bools, kept: bool) -> str:
    """Says what became of the human writers."""
    names = some([table.systems[row] for row in np.flatnonzero(is_author.any(1))], 10)
    if kept:
        return f"Human writers (is_author) are included: {names}."
    return f"Human writers (is_author) are left out: {names}. --authors includes them."
