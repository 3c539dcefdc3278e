"""Folders of source documents, in SGML or plain text: a folder for each topic."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from evalkit.document import Document
from evalkit.errors import InputError, some
from evalkit.formats.files import PathLike, list_folder, read_lines, read_text, suffix
from evalkit.formats.records import is_table
from evalkit.formats.sgml import is_sgml, parse_articles, topic_id
from evalkit.names import natural_key
from evalkit.readers.filenames import is_about_the_folder, without_suffix
from evalkit.readers.listing import Row, composed
from evalkit.readers.locations import Location, last_part
from evalkit.readers.lookalikes import markup_in

_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*$")
_FULL_LINE = 55  # characters: a shorter line ended because its writer ended it


def holds_documents(where: Location) -> bool:
    """Whether it has SGML files, or folders that are named after topics and not after authors."""
    if not all(path.is_dir() for path in where.given):
        return where.given[0].is_file() and _is_sgml_file(where.given[0])
    return any(_wanted_sets(where)) if where.topics else bool(where.folders)


def _is_sgml_file(path: Path) -> bool:
    return not is_table(path) and is_sgml("\n".join(islice(read_lines(path), 50)))


def document_rows(where: Location) -> Iterator[Row]:
    for topic, path in _wanted_sets(where):
        for document in read_articles(path):
            yield document.name, topic, "\n".join(document.paragraphs), str(path)


def _wanted_sets(where: Location) -> list[tuple[str, Path]]:
    """Each folder or file of documents that has peers, under the name that they give its topic."""
    # A lone topic has whatever files are given, unless their names are those of topics.
    is_unnamed = where.topics == {"1"} and not any(name[0].isdigit() for name in where.names)
    if len(where.topics) == 1 and not where.folders and (is_unnamed or not where.is_folder):
        return [(min(where.topics), path) for path in where.given]
    sets = [each for path in where.given for each in find_document_sets(path).items()]
    names = {topic_id(topic): topic for topic in where.topics}
    return [(names.get(name, name), path) for name, path in sets if name in names or not names]


def find_document_sets(folder: PathLike) -> dict[str, Path]:
    """Each topic's folder of documents.

    The sets of an update topic lie inside its folder (`D0703A/D0703A-B`) or beside each other.
    A folder without folders is itself one topic, and so is a file.
    """
    if Path(folder).is_file():
        return {topic_id(without_suffix(last_part(Path(folder)))): Path(folder)}
    root = Path(folder, "docs") if Path(folder, "docs").is_dir() else Path(folder)
    loose = [entry.name for entry in list_folder(root) if _is_document(entry)]
    if loose and (folders := _folders_in(root)):
        raise InputError(
            f"{root} holds both documents ({some(loose, 3)}) and folders ({folders[0].name}): "
            "give one topic's documents, or a folder for each topic"
        )
    sets: dict[str, Path] = {}
    for outer in _folders_in(root) or [root]:
        updates = [inner for inner in _folders_in(outer) if _is_set_of(inner, outer)]
        for path in updates or [outer]:
            topic = topic_id(composed(Path(folder if path == root else path).resolve().name))
            if sets.setdefault(topic, path) != path:
                raise InputError(f"{sets[topic]} and {path} are both topic {topic}: keep one")
    return sets


def _is_document(entry: os.DirEntry[str] | Path) -> bool:
    return not (suffix(entry.name) == ".json" or is_about_the_folder(entry.name) or entry.is_dir())


def _folders_in(folder: Path) -> list[Path]:
    found = [Path(entry) for entry in list_folder(folder) if entry.is_dir()]
    return sorted(found, key=lambda path: natural_key(path.name))


def _is_set_of(inner: Path, outer: Path) -> bool:
    return topic_id(inner.name).rpartition("-")[0] == topic_id(outer.name)


def read_articles(folder: PathLike) -> list[Document]:
    """The documents of one topic, in the natural order of their files."""
    articles = []
    entries = [Path(folder)] if Path(folder).is_file() else map(Path, list_folder(folder))
    for entry in sorted(entries, key=lambda entry: natural_key(entry.name)):
        if entry.is_dir():
            raise InputError(f"{entry} is a folder among documents: move its files up")
        if not _is_document(entry):
            continue
        text = read_text(entry)
        if is_sgml(text):
            articles += parse_articles(text, entry)
        elif kind := markup_in(text):
            raise InputError(f"{entry} starts like {kind}: save the document as plain text")
        else:
            articles.append(Document(unwrap(text), last_part(entry).removesuffix(".txt")))
    if not any(article.paragraphs for article in articles):
        raise InputError(f"{folder} has no document with text: put the topic's documents in it")
    return articles


def unwrap(text: str) -> tuple[str, ...]:
    """The lines of plain text, with those joined that were broken inside a sentence."""
    paragraphs: list[list[str]] = []
    previous = ""
    for line in (" ".join(line.split()) for line in text.split("\n")):
        if previous and line and _runs_on(previous, line):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        previous = line
    return tuple(map(" ".join, paragraphs))


def _runs_on(line: str, following: str) -> bool:
    if line.endswith(",") or (following[0].islower() and not line[0].islower()):
        return True
    if len(line) >= _FULL_LINE:
        return following[0] not in "-*•#"  # the splitter decides whether a sentence ends here
    return following[0].islower() and not _SENTENCE_END.search(line)
