"""From English sentences to their Basic Elements, by spaCy's dependency parser."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module, metadata
from typing import Any

from evalkit.errors import InputError, needs_extra, python_command

PIPELINE = "en_core_web_sm"
_RULES = "rules1"  # change it with any rule below
# Words in these relations hold a sentence together, and say nothing of their own.
_GLUE = {"punct", "det", "predet", "aux", "auxpass", "cc", "preconj", "mark", "case", "expl"}
_PREPOSITIONS = {"prep", "agent", "dative"}
_RELATIVE = {"who", "whom", "which", "that"}
# The subject of a passive is the object of its active.
_SAME_RELATION = {"nsubjpass": "dobj", "agent": "nsubj"}


@cache
def parser_version() -> str:
    try:
        return f"{PIPELINE}-{metadata.version(PIPELINE)}+spacy-{metadata.version('spacy')}+{_RULES}"
    except metadata.PackageNotFoundError as error:
        raise InputError(
            f"{needs_extra('finding Basic Elements in plain text', 'parser')}, and then "
            f"{python_command(f'spacy download {PIPELINE}')}"
        ) from error


@cache
def _parser() -> Any:
    parser_version()
    # The tree alone is needed, and the other components take half of the time.
    return import_module(PIPELINE).load(exclude=["tagger", "attribute_ruler", "lemmatizer", "ner"])


def parse(sentences: Iterable[str]) -> dict[str, str]:
    """The `head|modifier|relation` lines of each sentence."""
    distinct = list(dict.fromkeys(sentences))
    readable = (sentence.encode(errors="replace").decode() for sentence in distinct)
    trees = _parser().pipe(readable, batch_size=128)
    return {
        sentence: "".join("|".join(element) + "\n" for element in _elements(tree))
        for sentence, tree in zip(distinct, trees, strict=True)
    }


def _elements(tree: Any) -> Iterator[tuple[str, str, str]]:
    for token in tree:
        if token.dep_ in _GLUE or not any(map(str.isalnum, token.text)) or _has_object(token):
            continue
        head, relation = token.head, _SAME_RELATION.get(token.dep_, token.dep_)
        if token.dep_ in ("pobj", "pcomp") and _has_object(head):
            # A preposition is the relation between the words on its two sides.
            head, relation = head.head, _SAME_RELATION.get(head.dep_, _word(head))
        if token.dep_ not in ("compound", "nummod"):
            yield _word(token), "nil", "nil"
        if head != token and any(map(str.isalnum, head.text)):
            stands_for_noun = token.lower_ in _RELATIVE and head.dep_ == "relcl"
            yield _word(head), _word(head.head if stands_for_noun else token), relation


def _has_object(token: Any) -> bool:
    return token.dep_ in _PREPOSITIONS and any(
        child.dep_ in ("pobj", "pcomp") for child in token.children
    )


def _word(token: Any) -> str:
    return str(token.lower_.replace("|", "/"))
