"""Pyramids and annotations on disk: DUCView's files and their names, and tables of SCUs."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import filterfalse, islice
from pathlib import Path

from lxml import etree

from evalkit.errors import InputError, counted, notify, some
from evalkit.formats.files import PathLike, decoding, list_folder, read_lines, suffix
from evalkit.formats.records import is_table
from evalkit.formats.scu_tables import AnnotatedPeer, read_label_table, read_scu_table
from evalkit.formats.xml import read_xml
from evalkit.names import natural_key
from evalkit.output import file_in
from evalkit.readers.listing import Row, composed
from evalkit.readers.locations import Location, last_part
from evalkit.readers.lookalikes import starts_a_table
from evalkit.readers.memory import text_list
from evalkit.readers.scu_lines import ScuLines, read_scu_lines
from pyramid.ducview import parse_annotation, parse_pyramid, peer_text, seems_to_lack_a_header
from pyramid.scus import Pyramid, PyramidError, from_labels

_DUC_PAN = re.compile(r"(?:(.+)\.)?(D\d+(?:-[A-Z])?)\.M\.\d+\.[A-Z]\.(.+)")
_DUC_PYR = re.compile(r"(D\d{3,4}(?:-[A-Z])?)-[A-Z]{2,}")
_ESCAPED = re.compile("%(2E|25)")


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Turn the pyramid package's error into ours, which names the file or the topic."""
    try:
        yield
    except PyramidError as error:
        raise InputError(f"{source}: {error}") from error


def load_pyramids(given: object, place: str = "pyramids") -> dict[str, Pyramid]:
    """From a path, a data frame of SCUs, or what `pyramids_in_memory` takes."""
    if isinstance(given, str | os.PathLike):
        return read_pyramids(given)
    if hasattr(given, "columns") or hasattr(given, "column_names"):
        return read_scu_table(given)
    return pyramids_in_memory(given, place)


def read_pyramids(path: PathLike, *, encoding: str | None = None) -> dict[str, Pyramid]:
    """Each topic's pyramid.

    Args:
        path: A folder of `.pyr` files or one of them; a table with the columns `topic`, `scu` and
            perhaps `weight`; or a file with a line of tab-separated SCUs for each topic.
        encoding: Of the files that are not UTF-8. By default it is detected.
    """
    path = Path(path)
    with decoding(encoding):
        if path.is_dir() or suffix(path) == ".pyr":
            return _read_pyr_files(_files([path], ".pyr"))
        if not _is_scu_table(path):
            return read_scu_lines(path)
        if not (pyramids := read_scu_table(path)):
            raise InputError(f"{path} holds no SCUs: give a row for each")
        return pyramids


def _is_scu_table(path: Path) -> bool:
    """Lines of SCUs may be called `.tsv` too, so there the header decides."""
    if not path.is_file() or (is_table(path) and suffix(path) not in (".csv", ".tsv")):
        return is_table(path)
    head = list(islice(read_lines(path), 5))
    return starts_a_table(head, ["scu", "SCU"], needs_header=True)


def pyramids_in_memory(given: object, place: str) -> dict[str, Pyramid]:
    """From one pyramid, a list of them or `{topic: ...}`. Each is a `Pyramid` or a list of SCUs."""
    pyramids: dict[str, Pyramid]
    if isinstance(given, Mapping):
        pyramids, named = (
            {},
            [(composed(str(key)), f"{place}[{key!r}]", given[key]) for key in given],
        )
    else:
        items = list(given) if isinstance(given, Iterable) else [given]
        named = [(str(at + 1), f"{place}[{at}]", item) for at, item in enumerate(items)]
        if items and isinstance(items[0], str):
            named = [("1", place, items)]
        pyramids = lines = ScuLines()
        lines.source, lines.lines = f"`{place}`", len(named)
    for topic, where, one in named:
        if isinstance(one, Pyramid):
            pyramids[topic] = one
        elif labels := [*filter(None, map(str.strip, text_list(one, where)))]:
            pyramids[topic] = from_labels(labels)
    if not pyramids:
        raise InputError(f"{place} holds no SCUs: give at least one")
    return pyramids


def check_pyramids(topics: Sequence[str], pyramids: Mapping[str, Pyramid]) -> None:
    """Refuse pyramids that are not those of the peers' topics, and say if some topics have none."""
    covered = sum(topic in pyramids for topic in topics)
    if not covered:
        raise InputError(
            f"no topic has a pyramid: the peers' topics are {some(topics)}, and the "
            f"pyramids' {some(pyramids)}. Give them the same names"
        )
    if isinstance(pyramids, ScuLines) and "0" in topics:
        raise InputError(
            f"the topics of {pyramids.source} are numbered from 1, and the peers have a topic 0: "
            "number the peers' topics from 1"
        )
    if (
        isinstance(pyramids, ScuLines)
        and all(topic == str(number) for number, topic in enumerate(topics, 1))
        and not max(map(int, pyramids)) <= len(topics) <= pyramids.lines
    ):
        raise InputError(
            f"{pyramids.source} has {counted(pyramids.lines, 'line')} and the peers have "
            f"{counted(len(topics), 'topic')}: give a line of SCUs for each topic, and no header"
        )
    if covered < len(topics):
        notify(
            f"{covered:,} of {counted(len(topics), 'topic')} have a pyramid: "
            "the pyramid scores are over those"
        )


def read_annotations(paths: PathLike | Iterable[PathLike]) -> list[AnnotatedPeer]:
    """From `.pan` files, folders of them, or tables of labels; by system, topic and annotator."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    with decoding():
        peers = [peer for table in filter(is_table, given) for peer in read_label_table(table)]
        peers += _read_pans(filterfalse(is_table, given))
    for (system, topic, _), times in Counter(peer[:3] for peer in peers).items():
        if times > 1:
            raise InputError(
                f"system {system} is annotated {times} times on topic {topic} by one annotator: "
                "name the annotators, or remove one"
            )
    return sorted(peers, key=lambda peer: [*map(natural_key, peer[:3])])


def _read_pans(paths: Iterable[PathLike]) -> list[AnnotatedPeer]:
    peers = []
    pyramids: dict[bytes, Pyramid] = {}  # every file of a topic holds the same copy
    for (system, topic, annotator), path in _named_pans(paths):
        root = read_xml(path)
        copy = b"".join(etree.tostring(element) for element in root.iterchildren("pyramid"))
        with blaming(path):
            if copy not in pyramids:
                pyramids[copy] = _parsed(root, path)
            annotation = parse_annotation(root, pyramids[copy])
        peers.append(AnnotatedPeer(system, topic, annotator, annotation))
    return peers


def ducview_rows(where: Location) -> Iterator[Row]:
    kind = {"peers": ".pan", "models": ".pyr"}.get(where.side)
    if any(suffix(name) != kind for name in where.names):
        raise InputError(
            f"{where} cannot be the {where.side}: .pan files hold peers, .pyr files models"
        )
    read = ducview_peers if where.side == "peers" else ducview_models
    return ((*row, str(where)) for row in read([Path(path) for path in where.files]))


def ducview_peers(paths: Sequence[Path]) -> Iterator[tuple[str, str, str]]:
    """The system, topic and text of each peer. One that was annotated twice is one peer."""
    seen: dict[tuple[str, str], tuple[Path, str]] = {}
    for (system, topic, _), path in _named_pans(paths):
        with blaming(path):
            text = peer_text(read_xml(path))
        first, letters = seen.setdefault((system, topic), (path, _letters(text)))
        if first is path:
            yield system, topic, text
        elif letters != _letters(text):
            raise InputError(
                f"{first} and {path} hold different texts for one peer: rename or remove one"
            )


def ducview_models(paths: Sequence[Path]) -> Iterator[tuple[str, str, str]]:
    """The author, topic and text of each model in some `.pyr` files."""
    for topic, pyramid in _read_pyr_files(_files(paths, ".pyr")).items():
        for model in pyramid.models:
            yield model.author, topic, pyramid.text_of(model)


def pan_name(path: PathLike) -> tuple[str, str, str]:
    """The system, topic and annotator that a `.pan` file's name gives."""
    stem = Path(last_part(path)).stem
    if duc := _DUC_PAN.fullmatch(stem):
        return re.sub(r"^0+(?=\d+$)", "", _unescape(duc[3])), duc[2], duc[1] or ""
    fields = [_unescape(field) for field in stem.split(".")]
    if len(fields) not in (2, 3) or not all(fields):
        raise InputError(
            f"the name of {path} does not give its topic and system: name it TOPIC.SYSTEM.pan, "
            "ANNOTATOR.TOPIC.SYSTEM.pan or as DUC does (D0601.M.250.A.24.pan)"
        )
    return fields[-1], fields[-2], fields[0] if len(fields) == 3 else ""


def pan_path(
    folder: PathLike, system: str, topic: str, pyramid: Pyramid, annotator: str = ""
) -> Path:
    """Where a peer's annotation goes: under DUC's name if the pyramid's models have one."""
    for name in (topic, system):
        file_in(folder, name)
    prefix = pyramid.models[0].duc_prefix or ""
    first = f"{_escape(annotator)}." if annotator else ""
    path = file_in(folder, f"{first}{prefix or _escape(topic)}.{_escape(system)}", ".pan")
    if pan_name(path) == (system, topic, annotator):
        return path
    return file_in(folder, f"{first}{_escape(topic)}.{_escape(system)}", ".pan")


def pyr_path(folder: PathLike, topic: str) -> Path:
    """Where a topic's pyramid goes. A name that would be read as another topic gets a suffix."""
    return file_in(folder, topic, ".pyr" if _pyr_topic(topic) == topic else ".topic.pyr")


def _pyr_topic(stem: str) -> str:
    duc = _DUC_PYR.fullmatch(stem)
    return duc[1] if duc else stem.removesuffix(".topic")


def _escape(name: str) -> str:
    return name.replace("%", "%25").replace(".", "%2E")


def _unescape(name: str) -> str:
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), name)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _files(paths: Iterable[PathLike], kind: str) -> list[Path]:
    files = []
    for path in map(Path, paths):
        if not path.is_dir():
            files.append(path)
        elif inside := [Path(entry) for entry in list_folder(path) if suffix(entry.name) == kind]:
            files += inside
        else:
            raise InputError(f"{path} holds no {kind} file: give the folder that holds them")
    return files


def _named_pans(paths: Iterable[PathLike]) -> list[tuple[tuple[str, str, str], Path]]:
    named: dict[tuple[str, str, str], Path] = {}
    for path in _files(paths, ".pan"):
        if not path.exists():
            raise InputError(f"{path} does not exist: check the path")
        if (other := named.setdefault(pan_name(path), path)) != path:
            raise InputError(
                f"{other} and {path} name the same peer and annotator: "
                "remove one, or put the annotator first in its name"
            )
    return sorted(named.items(), key=lambda item: [*map(natural_key, item[0])])


def _parsed(root: etree._Element, path: Path) -> Pyramid:
    pyramid = parse_pyramid(root)
    if seems_to_lack_a_header(pyramid):
        notify(
            f"{path} has headers for {counted(len(pyramid.models), 'model')}, but its contributors "
            "seem to come from more. If so, its scores are too low: correct the header that "
            "startDocumentRegEx misses"
        )
    return pyramid


def _read_pyr_files(paths: Iterable[Path]) -> dict[str, Pyramid]:
    sources: dict[str, Path] = {}
    pyramids = {}
    for path in paths:
        topic = _pyr_topic(Path(last_part(path)).stem)
        if sources.setdefault(topic, path) != path:
            raise InputError(f"{sources[topic]} and {path} are both for topic {topic}: remove one")
        with blaming(path):
            pyramids[topic] = _parsed(read_xml(path), path)
    return pyramids
