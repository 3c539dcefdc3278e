"""BioASQ's JSON files: questions with their snippets and ideal answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalkit.errors import InputError
from evalkit.formats.files import PathLike, list_folder, read_text, suffix
from evalkit.formats.json_records import parse_json
from evalkit.formats.literals import JsonNumber
from evalkit.names import natural_key

_QUESTIONS = re.compile(r'"questions"\s*:')


@dataclass(frozen=True)
class Snippet:
    text: str
    document: str  # the article's address
    section: str  # such as `title` or `abstract`


@dataclass(frozen=True)
class BioasqQuestion:
    id: str
    body: str
    type: str
    snippets: tuple[Snippet, ...]
    ideal_answers: tuple[str, ...]


def is_bioasq(path: PathLike) -> bool:
    """Whether a file is meant as BioASQ's, valid or not."""
    if suffix(path) not in (".json", ".txt", ""):
        return False
    text = read_text(path).lstrip()
    return not text.startswith("[") and _QUESTIONS.search(text) is not None


def json_files(folder: PathLike) -> list[Path]:
    found = [Path(entry) for entry in list_folder(folder) if suffix(entry.name) == ".json"]
    return sorted(found, key=lambda path: natural_key(path.name))


def read_questions(paths: Sequence[Path]) -> Iterator[BioasqQuestion]:
    """The questions of some files, or of folders of them."""
    places: dict[str, str] = {}
    for path in paths:
        for file in json_files(path) if path.is_dir() else [path]:
            whole = parse_json(read_text(file), file)
            if not (isinstance(whole, dict) and isinstance(whole.get("questions"), list)):
                raise InputError(f'{file} has no list of "questions": give BioASQ files only')
            for number, item in enumerate(whole["questions"], 1):
                place = f"{file}, question {number}"
                question = _question(item, place)
                if question.id in places:
                    raise InputError(
                        f"the id {question.id} is both {places[question.id]} and {place}: keep one"
                    )
                places[question.id] = place
                yield question


def _question(item: Any, place: str) -> BioasqQuestion:
    if not isinstance(item, dict):
        raise InputError(f"{place} is not an object: give it an id, a body and snippets")
    name = item.get("id")
    if not (isinstance(name, str) and name.strip()):
        raise InputError(f'{place} has no "id": give it one')
    answers = item.get("ideal_answer")
    answers = answers if isinstance(answers, list) else [answers]
    texts = [_text(answer, "ideal_answer", place) for answer in answers]
    snippets = item.get("snippets") or []
    if not isinstance(snippets, list):
        raise InputError(f'{place}: "snippets" is not a list; put them in one')
    return BioasqQuestion(
        name.strip(),
        _text(item.get("body"), "body", place),
        _text(item.get("type"), "type", place).strip().lower(),
        tuple(_snippet(each, f"{place}, snippet {at}") for at, each in enumerate(snippets, 1)),
        tuple(text for text in texts if text.strip()),
    )


def _snippet(item: Any, place: str) -> Snippet:
    if not (isinstance(item, dict) and "text" in item):
        raise InputError(f'{place} is not an object with a "text": make it one')
    # These two only tell snippets apart, so a PubMed id may be a number.
    document, section = (str(item.get(key) or "") for key in ("document", "beginSection"))
    return Snippet(_text(item["text"], "text", place), document, section)


def _text(value: Any, key: str, place: str) -> str:
    if isinstance(value, JsonNumber) or not isinstance(value, str | None):
        raise InputError(f'{place}: "{key}" is not text; put it in quotes')
    return value or ""
