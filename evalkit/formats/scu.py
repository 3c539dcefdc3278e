"""`.scu` files (Copeck and Szpakowicz): source sentences, marked with peers and their SCUs."""

import re
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from evalkit.errors import InputError
from evalkit.formats.files import PathLike, list_folder
from evalkit.formats.sgml import topic_id
from evalkit.formats.xml import read_xml
from evalkit.output import replacing
from pyramid.scus import writable

_DTD = """<!DOCTYPE collection [
<!ELEMENT collection (document*)>
<!ATTLIST collection name CDATA #REQUIRED>
<!ELEMENT document (line*)>
<!ATTLIST document name CDATA #REQUIRED>
<!ELEMENT line (#PCDATA|annotation)*>
<!ELEMENT annotation (scu*)>
<!ATTLIST annotation scu-count CDATA #REQUIRED sum-count CDATA #REQUIRED sums CDATA #REQUIRED>
<!ELEMENT scu EMPTY>
<!ATTLIST scu uid CDATA #REQUIRED label CDATA #REQUIRED weight CDATA #REQUIRED>
]>"""


@dataclass(frozen=True)
class ScuMark:
    """An SCU that a sentence holds."""

    uid: int
    label: str
    weight: int


@dataclass(frozen=True)
class SourceSentence:
    """A sentence of a document, the systems whose peers used it, and the SCUs found in them."""

    text: str
    peers: tuple[str, ...] = ()
    scus: tuple[ScuMark, ...] = ()
    document: str = ""
    line: int = 1  # in its document


@dataclass(frozen=True)
class Collection:
    """The sentences of one topic's documents: what a `.scu` file holds."""

    topic: str
    sentences: tuple[SourceSentence, ...]


def find_scu_files(path: PathLike) -> dict[str, Path]:
    """Each topic's file. Of a topic marked twice (`D0631d`, `D0631d2`), the first."""
    given = Path(path)
    found: dict[str, Path] = {}
    for file in map(Path, list_folder(given)) if given.is_dir() else [given]:
        if file.suffix.lower() == ".scu":
            first = found.setdefault(topic := topic_id(file.stem), file)
            if first != file and not file.stem.removeprefix(first.stem).isdigit():
                raise InputError(f"{first} and {file} are both for topic {topic}: keep one")
    return found


def read_scu(path: PathLike) -> Collection:
    """A `.scu` file. Its topic is in its name, and its counts are ignored: some are wrong."""
    root = read_xml(path)
    if root.tag != "collection":
        raise InputError(f"{path} is not a .scu file: it has <{root.tag!s}> for <collection>")
    sentences = (
        _sentence(line, path, document.get("name", "").strip(), number)
        for document in root.iter("document")
        for number, line in enumerate(document.iter("line"), 1)
    )
    return Collection(topic_id(Path(path).stem), tuple(sentences))


def _sentence(line: etree._Element, path: PathLike, document: str, number: int) -> SourceSentence:
    if not len(line):
        return SourceSentence(" ".join((line.text or "").split()), (), (), document, number)
    named = (name for note in line.iter("annotation") for name in note.get("sums", "").split(","))
    peers = dict.fromkeys(_system(name.strip()) for name in named if name.strip())
    scus = dict.fromkeys(_mark(scu, path) for scu in line.iter("scu"))
    text = " ".join("".join(map(str, line.itertext())).split())
    return SourceSentence(text, tuple(peers), tuple(scus), document, number)


def _system(name: str) -> str:
    """DUC's peer `01` is system `1`."""
    return name[1:] if re.fullmatch("0[0-9]", name) else name.replace("%2C", ",")


def _mark(scu: etree._Element, path: PathLike) -> ScuMark:
    try:
        return ScuMark(int(scu.get("uid", "")), scu.get("label", ""), int(scu.get("weight", "")))
    except ValueError:
        raise InputError(
            f"{path}, line {scu.sourceline}: an <scu> needs whole numbers for uid and weight"
        ) from None


def write_scu(collection: Collection, path: PathLike) -> None:
    root = etree.Element("collection", name=writable(collection.topic))
    root.text = "\n"
    for sentence in collection.sentences:
        if sentence.line == 1 or not len(root):
            parent = etree.SubElement(root, "document", name=writable(sentence.document))
            parent.text = parent.tail = "\n"
        line = etree.SubElement(parent, "line")
        line.text, line.tail = writable(sentence.text), "\n"
        if sentence.peers or sentence.scus:
            _annotate(line, sentence)
    with replacing(path, binary=True) as file:
        file.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, doctype=_DTD))
        file.write(b"\n")


def _annotate(line: etree._Element, sentence: SourceSentence) -> None:
    counts = {"scu-count": str(len(sentence.scus)), "sum-count": str(len(sentence.peers))}
    sums = ",".join(peer.replace(",", "%2C") for peer in sentence.peers)
    note = etree.SubElement(line, "annotation", counts, sums=writable(sums))
    for scu in sentence.scus:
        etree.SubElement(
            note, "scu", uid=str(scu.uid), label=writable(scu.label), weight=str(scu.weight)
        )
