"""DUCView's XML: `.pyr` files hold a pyramid, and `.pan` files an annotated peer."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

from lxml import etree
lazy import regex

from pyramid.scus import (
    SCU,
    Annotation,
    Contributor,
    Model,
    Part,
    Pyramid,
    PyramidError,
    Span,
    ruled_header,
    writable,
)

Element = etree._Element

_DUC_HEADER = re.compile(r"(?<!-)-{3,}+\s*+D\d+(?:-[A-Z])?\.M\.\d+\.[A-Z]\.\w+\s*+-{3,}+\n?")
_RULED_HEADER = re.compile(r"^-{3,} *\n.+\n-{3,} *$\n?", re.MULTILINE)
_OUR_HEADER = re.compile(r"(-{15,})\n.*\n\1\n")
_WIDE = re.compile("[\U00010000-\U0010ffff]")
_HEADER_SECONDS = 2

_PYRAMID_DTD = """\
 <!ELEMENT pyramid (startDocumentRegEx?,text,scu*)>
 <!ELEMENT startDocumentRegEx (#PCDATA)>
 <!ELEMENT text (line*)>
 <!ELEMENT line (#PCDATA)>
 <!ELEMENT scu (contributor)+>
 <!ATTLIST scu uid CDATA #REQUIRED label CDATA #REQUIRED comment CDATA #IMPLIED>
 <!ELEMENT contributor (part)+>
 <!ATTLIST contributor label CDATA #REQUIRED comment CDATA #IMPLIED>
 <!ELEMENT part EMPTY>
 <!ATTLIST part label CDATA #REQUIRED start CDATA #REQUIRED end CDATA #REQUIRED>
"""
_ANNOTATION_DTD = """\
 <!ELEMENT peerAnnotation (pyramid,annotation)>
 <!ELEMENT annotation (text,peerscu+)>
 <!ELEMENT peerscu (contributor)*>
 <!ATTLIST peerscu uid CDATA #REQUIRED label CDATA #REQUIRED comment CDATA #IMPLIED>
"""


def parse_pyramid(root: Element) -> Pyramid:
    """The pyramid of a `.pyr` file, or the copy in a `.pan` file."""
    element = root if root.tag == "pyramid" else _child(root, "pyramid")
    text = _text(element)
    offsets = _Offsets(text, element)
    scus: dict[int, SCU] = {}
    for scu in element.iterchildren("scu"):
        uid = _integer(scu, "uid")
        if uid in scus or uid == 0:
            raise PyramidError(f"line {scu.sourceline}: the uid {uid} is taken: use another")
        if contributors := _contributors(scu, offsets):
            scus[uid] = SCU(uid, scu.get("label", ""), contributors, scu.get("comment", ""))
    header = element.findtext("startDocumentRegEx") or None
    if header is None and (ours := _OUR_HEADER.match(text)):
        header = ruled_header(len(ours[1]))
    models = _models(text, header)
    if not models:
        if any(scu.weight > 1 for scu in scus.values()):
            raise PyramidError(
                "no header is found in the text, so the models cannot be counted: "
                "give a startDocumentRegEx that matches the header before each model"
            )
        models = (Model("1", 0, len(text)),)
    return Pyramid(text, header, models, tuple(scus.values()))


def seems_to_lack_a_header(pyramid: Pyramid) -> bool:
    """Whether contributors stand outside every model, or one model gives many SCUs two.

    Annotators do give a few SCUs two contributors from one model.
    """
    shared = doubled = outside = 0
    for scu in pyramid.scus:
        holders = [
            next((model for model in pyramid.models if model.holds(one)), None)
            for one in scu.contributors
        ]
        shared += scu.weight > 1
        doubled += len(set(holders)) < scu.weight
        outside += holders.count(None)
    return outside > 1 or doubled > max(1, shared / 5)


def parse_annotation(root: Element, pyramid: Pyramid) -> Annotation:
    """The annotation of a `.pan` file, given the pyramid in it."""
    text, uids = peer_text(root), {scu.uid for scu in pyramid.scus}
    found: dict[int, tuple[Contributor, ...]] = {}
    offsets = _Offsets(text, peer := _child(root, "annotation"))
    for scu in peer.iterchildren("peerscu"):
        if len(scu) and (contributors := _contributors(scu, offsets)):
            uid = _integer(scu, "uid")
            if uid and uid not in uids:
                raise PyramidError(
                    f"line {scu.sourceline}: the peer holds SCU {uid}, which the file's pyramid "
                    "lacks: correct the uid"
                )
            found[uid] = found.get(uid, ()) + contributors
    unmatched = found.pop(0, ())
    return Annotation(pyramid, text, found, unmatched)


def peer_text(root: Element) -> str:
    return _text(_child(root, "annotation"))


def _child(element: Element, tag: str) -> Element:
    child = element.find(tag)
    if child is None:
        raise PyramidError(f"<{element.tag}> holds no <{tag}>: give a file that DUCView can open")
    return child


def _text(element: Element) -> str:
    return "\n".join([line.text or "" for line in _child(element, "text").iterchildren("line")])


def _integer(element: Element, name: str) -> int:
    try:
        return int(element.get(name, ""))
    except ValueError:
        raise PyramidError(
            f"line {element.sourceline}: the {name} of <{element.tag}> is "
            f"{element.get(name, '')[:20]!r}: give a whole number"
        ) from None


class _Offsets:
    """DUCView counts in UTF-16 units, so a character such as an emoji takes two.

    evalkit 0.1.0 wrote offsets in characters. A file is read so if more of its labels then fit.
    """

    def __init__(self, text: str, element: Element | None = None) -> None:
        self.text = text
        self._wide = [] if text.isascii() else [found.start() for found in _WIDE.finditer(text)]
        self._units = [at + before for before, at in enumerate(self._wide)]
        if self._wide and element is not None:
            parts = [(one.get("label"), _span(one)) for one in element.iter("part")]
            as_units = sum(text[slice(*map(self.read, span))] == label for label, span in parts)
            if sum(text[slice(*span)] == label for label, span in parts) > as_units:
                self._units = []

    def read(self, offset: int) -> int:
        return offset - bisect_left(self._units, offset)

    def written(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)


def _span(part: Element) -> Span:
    return _integer(part, "start"), _integer(part, "end")


def _contributors(scu: Element, offsets: _Offsets) -> tuple[Contributor, ...]:
    contributors, text = [], offsets.text
    for element in scu.iterchildren("contributor"):
        parts = [_part(part, offsets) for part in element.iterchildren("part")]
        label = element.get("label") or "...".join(part.label for part in parts)
        parts = parts or [Part(label, *_locate(label, text, 0, 0))]
        parts.sort(key=lambda part: part.start)
        contributors.append(Contributor(label, tuple(parts), element.get("comment", "")))
    return tuple(contributors)


def _part(element: Element, offsets: _Offsets) -> Part:
    label, text = element.get("label", ""), offsets.text
    start, end = map(offsets.read, _span(element))
    if not 0 <= start < end <= len(text) or text[start:end] != label:
        start, end = _locate(label, text, min(start, end), max(start, end))
    return Part(label or text[start:end], start, end)


def _locate(label: str, text: str, start: int, end: int) -> Span:
    """The nearest place of a label, white space apart. Only if it has none do the offsets hold."""
    wanted = "".join(label.split())
    solid, places = _solid(text)
    near = len("".join(text[: max(start, 0)].split()))
    hits = [solid.find(wanted, near), solid.rfind(wanted, 0, near + len(wanted))]
    if wanted and max(hits) >= 0:
        first = min((hit for hit in hits if hit >= 0), key=lambda hit: abs(hit - near))
        return places[first], places[first + len(wanted) - 1] + 1
    return min(max(start, 0), len(text)), min(max(end, 0), len(text))


@lru_cache(maxsize=1)
def _solid(text: str) -> tuple[str, list[int]]:
    """A text without its white space, and the offset of each character that is left."""
    return "".join(text.split()), [at for at, char in enumerate(text) if not char.isspace()]


def _models(text: str, header: str | None) -> tuple[Model, ...]:
    # A file's own pattern can miss one of DUC's headers, whose spacing varies.
    headers = max(_own_headers(text, header), _spans(_DUC_HEADER, text), key=len)
    headers = headers or _spans(_RULED_HEADER, text)
    ends = [start for start, _ in headers[1:]] + [len(text)]
    return tuple(
        Model(_name(text[start:stop]) or str(number), stop, end)
        for number, ((start, stop), end) in enumerate(zip(headers, ends, strict=False), 1)
    )


def _name(header: str) -> str:
    lines = header.strip().split("\n")
    return lines[1].strip() if len(lines) == 3 else " ".join(header.split()).strip("-=#* ")


def _spans(pattern: re.Pattern[str], text: str) -> list[Span]:
    return [found.span() for found in pattern.finditer(text)]


def _own_headers(text: str, header: str | None) -> list[Span]:
    if header is None:
        return []
    try:
        found = regex.finditer(header, text, timeout=_HEADER_SECONDS)
        return [(one.start(), one.end()) for one in found if one[0].strip()]
    except (regex.error, TimeoutError, RecursionError, OverflowError) as error:
        raise PyramidError(
            f"the startDocumentRegEx cannot be used ({error}): correct it, or remove it"
        ) from error


def pyramid_xml(pyramid: Pyramid) -> bytes:
    """A `.pyr` file."""
    return _document(_pyramid_element(pyramid), _PYRAMID_DTD)


def annotation_xml(annotation: Annotation) -> bytes:
    """A `.pan` file."""
    root = etree.Element("peerAnnotation")
    root.append(_pyramid_element(annotation.pyramid))
    peer = _add(root, "annotation")
    offsets = _add_text(peer, annotation.text)
    for scu in annotation.pyramid.scus:
        element = _add(peer, "peerscu", uid=scu.uid, label=f"({scu.weight}) {scu.label}")
        _add_contributors(element, annotation.found.get(scu.uid, ()), offsets)
    rest = _add(peer, "peerscu", uid=0, label="All non-matching SCUs go here")
    _add_contributors(rest, annotation.unmatched, offsets)
    return _document(root, _ANNOTATION_DTD + _PYRAMID_DTD)


def _document(root: Element, dtd: str) -> bytes:
    doctype = f"<!DOCTYPE {root.tag} [\n{dtd}]>"
    etree.indent(root, " ")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, doctype=doctype) + b"\n"


def _pyramid_element(pyramid: Pyramid) -> Element:
    root = etree.Element("pyramid")
    if pyramid.header is not None and len(pyramid.models) > 1:  # DUCView refuses one with less
        _add(root, "startDocumentRegEx").text = pyramid.header
    offsets = _add_text(root, pyramid.text)
    for scu in pyramid.scus:
        element = _add(root, "scu", uid=scu.uid, label=scu.label, comment=scu.comment or None)
        _add_contributors(element, scu.contributors, offsets)
    return root


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    given = {name: writable(str(value)) for name, value in attributes.items() if value is not None}
    return etree.SubElement(parent, tag, given)


def _add_text(parent: Element, text: str) -> _Offsets:
    element = _add(parent, "text")
    for line in writable(text).split("\n"):
        _add(element, "line").text = line
    return _Offsets(text)


def _add_contributors(
    parent: Element, contributors: Iterable[Contributor], offsets: _Offsets
) -> None:
    for one in contributors:
        element = _add(parent, "contributor", label=one.label, comment=one.comment or None)
        for part in one.parts or [Part("", 0, 0)]:  # a label in a table may mark no text
            start, end = map(offsets.written, (part.start, part.end))
            _add(element, "part", label=part.label, start=start, end=end)
