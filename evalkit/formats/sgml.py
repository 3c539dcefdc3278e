"""The SGML of DUC and TAC: news documents (TREC, TDT, AQUAINT) and topic statements."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
lazy from html.entities import html5

lazy from lxml import etree

from evalkit.document import Document
from evalkit.errors import InputError
from evalkit.formats.files import PathLike, read_text


@dataclass(frozen=True)
class TopicStatement:
    """What a topic's summaries should answer."""

    topic: str
    title: str
    narrative: str


_DUC_ID = re.compile(r"[Dd]([0-9]{3,5})(?:[A-Za-z][0-9]?)?(-[A-Za-z])?")
_DOC = re.compile(r"<DOC[\s>]", re.IGNORECASE)
# HTML's parser forgives what SGML allows (bare `&`, open tags), but has rules of its own for
# <head>, <title> and more. A prefix hides every tag from those rules but <p>, which closes itself.
_TAG = re.compile(r"<(/?)(?![pP][\s>])(?=[A-Za-z][\w-]*(?:\s[^<>]*)?/?>)")
_STRAY = re.compile(r"<(?![/!?]|x-|[pP](?:\s[^<>]*)?>)")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")
_STORY_TAGS = ("x-lp", "x-leadpara", "x-text")
_ASIDE_TAGS = ("x-annotation", "x-table", "x-f", "x-fig", "x-graphic", "x-dateline", "x-headline")
_ENTITY = re.compile(r"&[A-Za-z][A-Za-z0-9]+;")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?=\t| {2}| ?&HT;)|&Q[LC];|(?<=[.!?\"']);\s{2,}")
_WIRE_DASH = re.compile(r"(?<!\S)_(?!\S)")
_DATES_IN_NAMES = (
    (re.compile(r"[A-Za-z_]+((?:19|20)[0-9]{6})\.[0-9]"), "%Y%m%d"),
    (re.compile(r"LA([0-9]{6})-"), "%m%d%y"),
    (re.compile(r"(?:AP|WSJ)([0-9]{6})-"), "%y%m%d"),
)
_DATE_TAGS = ("x-date_time", "x-date", "x-date1", "x-pubdate", "x-dd")
_DATE_FORMS = ("%Y-%m-%d", "%m/%d/%Y", "%m/%d/%y", "%y%m%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y")
_FIELD_LABEL = re.compile(r"^(?:Number|Topic|Description|Narrative): *")


def topic_id(name: str) -> str:
    """The topic of a document set: `D0601A` is `D0601`, and `D0703A-B` is `D0703-B`."""
    found = _DUC_ID.fullmatch(name)
    return f"D{found[1]}{(found[2] or '').upper()}" if found else name


def is_sgml(text: str) -> bool:
    return text.lstrip().startswith("<") and _DOC.search(text) is not None


def parse_articles(text: str, path: PathLike) -> list[Document]:
    """The <DOC> elements of a file's text."""
    articles = []
    for doc in _parse(text, path).iter("x-doc"):
        name = doc.get("id", "").strip() or _field(doc, "x-docno") or Path(path).name
        etree.strip_elements(doc, *_ASIDE_TAGS, with_tail=False)
        parts = [
            part
            for part in doc.iter(*_STORY_TAGS)
            if next(part.iterancestors(*_STORY_TAGS), None) is None
        ]
        if not parts:
            raise InputError(f"{path}: document {name} has no <TEXT>: put its story in one")
        paragraphs = tuple(filter(None, (line for part in parts for line in _paragraphs(part))))
        articles.append(Document(paragraphs, name, _date(name, doc)))
    if not articles:
        raise InputError(f"{path} has no <DOC> element: mend its markup, or save it as plain text")
    return articles


def read_topics(path: PathLike) -> list[TopicStatement]:
    """The topics of a DUC, TAC or TREC topic file. The sets of an update topic share one."""
    statements: dict[str, TopicStatement] = {}
    for number, topic in enumerate(_parse(read_text(path), path).iter("x-topic", "x-top"), 1):
        name = topic_id(topic.get("id", "").strip() or _field(topic, "x-num"))
        title = _field(topic, "x-title")
        narrative = _field(topic, "x-narr") or _field(topic, "x-narrative")
        narrative = f"{_field(topic, 'x-desc')} {narrative}".strip()
        if not name:
            raise InputError(f"{path}: topic {number} has no id: give it a <num>")
        if not (title or narrative):
            raise InputError(f"{path}: topic {name} has no query: give it a <title> or a <narr>")
        statement = TopicStatement(name, title, narrative)
        if statements.setdefault(name, statement) != statement:
            raise InputError(f"{path} states topic {name} twice, differently: keep one")
    if not statements:
        raise InputError(f"{path} has no <topic> element: give a DUC or TAC topic file")
    return list(statements.values())


def _parse(text: str, path: PathLike) -> etree._Element:
    marked = _STRAY.sub("&lt;", _TAG.sub(r"<\1x-", _CONTROL.sub(" ", text)))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(f"<body>{marked}".encode(), parser)
    # Past its limits on depth and size the parser stops, and the rest would be lost in silence.
    if fatal := parser.error_log.filter_from_fatals():
        raise InputError(f"{path}, line {fatal[0].line}: {fatal[0].message}; close the open tags")
    return root


def _field(parent: etree._Element, tag: str) -> str:
    """A field's own text, which ends at the next tag whether or not the field is closed."""
    return _FIELD_LABEL.sub("", _plain(parent.findtext(f".//{tag}") or ""))


def _paragraphs(story: etree._Element) -> Iterator[str]:
    """Paragraphs end at <P> tags or, in a story without them, at indents and blank lines."""
    tagged = story.find(".//p") is not None
    etree.strip_tags(story, *{str(inner.tag) for inner in story.iter()} - {"p"})
    for piece in map(str, story.itertext()):
        yield from map(
            _plain, re.split("&Q[LC];", piece) if tagged else _PARAGRAPH_BREAK.split(piece)
        )


def _plain(text: str) -> str:
    """One line, without typesetters' codes, and with their quotes and dashes in the usual form."""
    if "&" in text:
        text = _ENTITY.sub(_entity, text)
    if "_" in text:
        text = _WIRE_DASH.sub("--", text)
    return " ".join(text.replace("``", '"').replace("''", '"').split())


def _entity(found: re.Match[str]) -> str:
    known = html5.get(found[0][1:])
    return known or ("-" if found[0] == "&hyph;" else " ")


def _date(name: str, doc: etree._Element) -> date | None:
    """The name is trusted first: some date fields have the day and the month swapped."""
    readings = [(found[1], form) for at, form in _DATES_IN_NAMES if (found := at.match(name))]
    for field in doc.iter(*_DATE_TAGS):
        words = "".join(map(str, field.itertext())).split()
        readings += [(" ".join(words[: form.count(" ") + 1]), form) for form in _DATE_FORMS]
    for text, form in readings:
        with suppress(ValueError):
            return datetime.strptime(text.rstrip(","), form).date()
    return None
