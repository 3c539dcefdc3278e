"""ROUGE-1.5.5's configuration, in XML or as a list: which peers meet which models."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from evalkit.errors import InputError, notify, some
from evalkit.formats.files import PathLike, read_lines
from evalkit.formats.rouge155_summaries import FORMATS
from evalkit.formats.xml import read_xml


@dataclass(frozen=True)
class Eval:
    """Each of the peers is scored against all the models. Both are paths."""

    name: str
    form: str  # one of FORMATS
    peers: dict[str, str]  # by system
    models: tuple[str, ...]


def read_eval_list(path: PathLike, form: str, system: str) -> list[Eval]:
    """A line `peer model model ...` for each eval, all of one system."""
    evals: list[Eval] = []
    for number, line in enumerate(read_lines(path), 1):
        # As bytes, so that a no-break space in a name does not end it.
        files = [name.decode() for name in line.encode().split()]
        if not files or files[0].startswith("#"):
            continue
        if not evals and files[0].startswith("<"):
            raise InputError(f"{path} is XML, not a list of files: leave out -z")
        if len(files) < 2:
            raise InputError(f"{path}, line {number}, names a peer alone: add its models after it")
        evals.append(Eval(str(len(evals) + 1), form, {system: files[0]}, tuple(files[1:])))
    if not evals:
        raise InputError(f"{path} lists no files: give it a line `peer model ...` for each eval")
    return evals


def read_eval_xml(path: PathLike) -> list[Eval]:
    """The EVAL elements of a file. Those that share an ID are one eval, as in the script."""
    parts: dict[str, list[etree._Element]] = {}
    for element in read_xml(path).iter(etree.Element):
        if element.tag.upper() == "EVAL":
            parts.setdefault(_attribute(element, "ID", path), []).append(element)
    if not parts:
        raise InputError(f"{path} has no EVAL element: give a ROUGE-1.5.5 configuration")
    repeated: list[str] = []
    evals = [_eval(name, elements, path, repeated) for name, elements in parts.items()]
    if repeated:
        notify(
            f"{path} repeats an ID in EVAL {some(repeated)}. As in the script, the last file "
            "given for an ID replaces the others: give each EVAL, P and M an ID of its own"
        )
    return evals


def _eval(name: str, elements: list[etree._Element], path: PathLike, repeated: list[str]) -> Eval:
    by_tag: dict[str, list[etree._Element]] = {}
    for element in elements:
        for child in element.iter(etree.Element):
            by_tag.setdefault(child.tag.upper(), []).append(child)

    def last(tag: str) -> etree._Element:
        if tag not in by_tag:
            raise InputError(f"{path}, line {elements[0].sourceline}: EVAL {name} needs a {tag}")
        return by_tag[tag][-1]

    def files(tag: str, root: str) -> Iterator[tuple[str, str]]:
        folder = _text(last(root), path)
        for element in by_tag.get(tag, ()):
            yield _attribute(element, "ID", path), f"{folder}/{_text(element, path)}"

    form = _attribute(last("INPUT-FORMAT"), "TYPE", path).upper()
    if form not in FORMATS:
        raise InputError(
            f"{path}: EVAL {name} has the unknown INPUT-FORMAT {form!r}: "
            f"choose from {', '.join(FORMATS)}"
        )
    last("M")
    peers, models = list(files("P", "PEER-ROOT")), list(files("M", "MODEL-ROOT"))
    by_system, by_author = dict(peers), dict(models)
    if len(elements) > 1 or len(by_system) < len(peers) or len(by_author) < len(models):
        repeated.append(name)
    return Eval(name, form, by_system, tuple(by_author[author] for author, _ in models))


def _attribute(element: etree._Element, name: str, path: PathLike) -> str:
    if (value := element.get(name)) is None:
        raise InputError(f'{path}, line {element.sourceline}: {element.tag} needs {name}="..."')
    return value


def _text(element: etree._Element, path: PathLike) -> str:
    if not (text := (element.text or "").strip(" \t\r\n")):
        raise InputError(f"{path}, line {element.sourceline}: {element.tag} is empty: give a path")
    return text
