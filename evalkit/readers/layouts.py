"""The table of layouts: each one's name, how to recognise it, and how to read it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from evalkit.errors import InputError, check_choice, notify, some
from evalkit.formats import records
from evalkit.formats.files import read_lines, suffix
from evalkit.readers import plain
from evalkit.readers.filenames import duc_name
from evalkit.readers.listing import Listing, Row, from_rows
from evalkit.readers.locations import Location, locate
from evalkit.readers.lookalikes import is_heading, starts_a_table
lazy from evalkit.formats import bioasq
lazy from evalkit.readers import documents, pyramids, tables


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


def _holds_records(where: Location) -> bool:
    """By suffix or, since Excel saves a table as `.txt`, by the first file's header."""
    if _files(records.is_table)(where):
        return True
    if not (where.files and Path(where.files[0]).is_file()):  # a pipe could not be read again
        return bool(where.asked.text_field)
    head, asked = list(islice(read_lines(where.files[0]), 5)), where.asked
    fields = [name for name in (asked.text_field, asked.topic_field) if name]
    is_column = not where.is_folder and len(head) > 1 and is_heading(head[0], fields)
    if is_column or starts_a_table(head, fields, needs_header=True):
        return True
    if starts_a_table(head):
        raise InputError(
            f"{where.files[0]} has an id and a tab on each line, and no header: add the line "
            "topic<TAB>text above them. Of a decoder's log, keep the outputs alone, in order"
        )
    return False


def _is_bioasq(where: Location) -> bool:
    is_json = where.files and suffix(where.files[0]) == ".json" and not where.asked.text_field
    return bool(is_json) and bioasq.is_bioasq(where.files[0])


def _bioasq_rows(where: Location) -> Iterator[Row]:
    """A submission's answers, the ideal answers, or the snippets."""
    if where.side == "peers":
        for system, path in where.owners():
            for question in bioasq.read_questions([Path(path)]):
                yield system, question.id, "\n".join(question.ideal_answers), path
        return
    for question in bioasq.read_questions(list(map(Path, where.files))):
        snippets = [snippet.text for snippet in question.snippets]
        for text in question.ideal_answers if where.side == "models" else snippets:
            yield "", question.id, text, str(where)


# The first that recognises a location reads it. Those in lambdas are loaded only when needed.
LAYOUTS = {
    "docs": Layout(
        lambda where: where.side == "sources" and documents.holds_documents(where),
        lambda where: documents.document_rows(where),
    ),
    "folders": Layout(lambda where: bool(where.folders), plain.folder_rows),
    "ducview": Layout(_suffix(".pan", ".pyr"), lambda where: pyramids.ducview_rows(where)),
    "bioasq": Layout(_is_bioasq, _bioasq_rows),
    "records": Layout(_holds_records, lambda where: tables.record_listing(where)),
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
