"""The table of layouts: each one's name, how to recognise it, and how to read it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from evalkit.errors import InputError, check_choice, notify, some
from evalkit.formats import records
from evalkit.formats.files import read_lines
from evalkit.readers import plain
from evalkit.readers.filenames import duc_name
from evalkit.readers.listing import Listing, Row, from_rows
from evalkit.readers.locations import Location, locate
from evalkit.readers.summary_records import record_rows
lazy from evalkit.formats import bioasq
lazy from evalkit.readers import documents, pyramids

_RECORD = re.compile(r'\s*\{\s*"[^"]*"\s*:')


@dataclass(frozen=True)
class Layout:
    """`read` gives a row for each text: its system or author, topic, text and place."""

    recognises: Callable[[Location], bool]
    read: Callable[[Location], Iterable[Row] | Listing]


def _files(fits: Callable[[str], object]) -> Callable[[Location], bool]:
    """Recognises files by their names, and refuses a mixture."""

    def recognises(where: Location) -> bool:
        kinds = {bool(fits(name)): name for name in reversed(where.names)}
        if len(kinds) > 1:
            raise two_kinds(where, *sorted(kinds.values()))
        return True in kinds

    return recognises


def _suffix(*suffixes: str) -> Callable[[Location], bool]:
    return _files(lambda name: name.lower().endswith(suffixes))


def _is_bioasq(where: Location) -> bool:
    first = where.files[0] if where.files else ""
    return first.lower().endswith(".json") and bioasq.is_bioasq(first)


def _bioasq_rows(where: Location) -> Iterable[Row]:
    # The numbers of ideal answers name no author: a system called `1` did not write them.
    answers = bioasq.ideal_answers([Path(path) for path in where.files])
    return (("", topic, text, str(where)) for _, topic, text in answers)


# The first that recognises a location reads it. Those in lambdas are loaded only when needed.
LAYOUTS = {
    "docs": Layout(
        lambda where: where.side == "sources" and documents.holds_documents(where),
        lambda where: documents.document_rows(where),
    ),
    "folders": Layout(lambda where: bool(where.folders), plain.folder_rows),
    "ducview": Layout(_suffix(".pan", ".pyr"), lambda where: pyramids.ducview_rows(where)),
    "bioasq": Layout(lambda where: where.side == "models" and _is_bioasq(where), _bioasq_rows),
    "records": Layout(_suffix(*records.SUFFIXES), record_rows),
    "duc": Layout(_files(duc_name), plain.duc_rows),
    "lines": Layout(lambda where: not where.is_folder, plain.line_listing),
    "single": Layout(lambda where: True, plain.single_rows),
}


def read_as(layout: str, where: Location | Listing) -> Listing:
    found = where if isinstance(where, Listing) else LAYOUTS[layout].read(where)
    return found if isinstance(found, Listing) else from_rows(str(where), layout, found)


def own_layout(where: Location) -> str:
    """The layout that one side has, as far as its own names tell."""
    if asked := where.asked.layout:
        _check_fit(where, asked)
        return "bioasq" if asked == "records" and LAYOUTS["bioasq"].recognises(where) else asked
    found = next(name for name, layout in LAYOUTS.items() if layout.recognises(where))
    if found == "folders" and where.files:
        raise InputError(
            f"{where} holds both folders ({Path(where.folders[0]).name}) and files "
            f"({some(where.names, 3)}): give --layout folders to read the folders, or single, "
            "lines or duc to read the files"
        )
    if found in ("folders", "lines", "single"):
        for path in replace(where, folders=where.folders[:1]).flattened().files[:1]:
            _check_plain(path)
    return found


def separate_parts(where: Location) -> list[Location]:
    """The parts of peers in several layouts, such as DUC's files beside a system's folder."""
    if not where.folders or where.asked.layout:
        return []
    if where.is_folder:
        mixed = where.files and all(map(duc_name, where.names))
        return [replace(where, folders=[]), replace(where, files=[])] if mixed else []
    parts = [locate(where.side, [path], where.asked) for path in where.given]
    layouts = {"mixed" if separate_parts(part) else own_layout(part) for part in parts}
    if layouts == {"single"} or "lines" in layouts:
        return []
    return [piece for part in parts for piece in separate_parts(part) or [part]]


def _check_plain(path: str) -> None:
    """Refuse to take markup or JSON for words."""
    if path.lower().endswith((".html", ".htm", ".xml", ".sgml")):
        raise InputError(
            f"{path} is markup, whose tags would be scored as words: give plain text, or use "
            "`evalkit rouge155` for the SEE and ISI formats (--layout reads it as it is)"
        )
    # A pipe could not be read again.
    if Path(path).is_file() and _RECORD.match(next(read_lines(path), "")):
        raise InputError(
            f"{path} starts like JSON: give --layout records to read its fields, "
            "or another --layout to score it as it is"
        )


def _check_fit(where: Location, layout: str) -> None:
    """Say what a chosen layout passes over, and refuse it if that is everything."""
    check_choice("layout", layout, sorted(LAYOUTS))
    if layout == "docs":
        return
    if layout == "lines":
        where = where.flattened()
    if layout == "folders":
        skipped = where.names
    else:
        skipped = [Path(folder).name for folder in where.folders]
        skipped += [name for name in where.names if layout == "duc" and not duc_name(name)]
    if len(skipped) == len(where.files) + len(where.folders):
        raise InputError(f"nothing in {where} has the layout {layout}: choose another --layout")
    if skipped:
        notify(f"the layout {layout} passes over {some(skipped)} in {where}")


def two_kinds(where: Location, one: str, other: str) -> InputError:
    return InputError(
        f"{where} holds files of two kinds, such as {one} and {other}: "
        f"move out what is not one of the {where.side}, or choose with --layout"
    )
