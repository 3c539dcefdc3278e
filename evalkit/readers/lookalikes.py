"""What is not a text, though it could be scored as one: tokens, paths, markup and tables."""

import os
import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from evalkit.errors import InputError, some
lazy from evalkit.formats.delimited import readings

_HAN = "\u3040-\u309f\u3400-\u9fff"  # with hiragana; a loanword in katakana is long
_SOUTHEAST_ASIAN = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
_PHRASE = rf"\S\s+\S|\w[。！？，]|[{_HAN}](?:\w*?[{_HAN}]){{4}}|[{_SOUTHEAST_ASIAN}]{{14}}"
_FILE_NAME = r"(?i)[^\s:]*(?::[/\\]\S+)?\w\.(?:txt|[ct]sv|jsonl?|xlsx|parquet|gz)"
_OPENING = re.compile(r"\s*[<\[{%]")
_MARKUP = {
    "JSON": r"""\{\s*(["'])[^\n]*?\1\s*:|\[[\s\[]*(?:\{\s*["']|(["'])(?:\\.|(?!\2).)*+\2\s*[],])""",
    "RTF": r"\{\\rtf",
    "PDF": "%PDF-",
    "markup": r"(?i)<(?:!doctype|\?xml|!--|(?:html|head|body|meta|div|span|table|[uo]l|h[1-6]"
    r"|article|section|font|doc|title|pre|style|blockquote|main)[\s>]|p(?:\s[^<>]*)?>)",
}
_TEXT_COLUMN = (
    r"(?i)(?:\w+[-_. ])?(?:text|summar(?:y|ies)|predictions?|references?|highlights|outputs?"
    r"|target|hypothesis|response|completion|candidate|abstract|article|document|source)"
)
_ID_COLUMN = (
    r"(?i:(?:.*[-_. ]|article|doc|document|topic|item|example|sample|story|text|task|gu|uu)?"
    r"(?:id|idx)|topic|index|key|url|file(?:name)?)|.*[a-z]I[Dd]"
)


def is_token(text: str) -> bool:
    """Whether it is one word at most, also in a script without spaces."""
    return " " not in text.strip() and not re.search(_PHRASE, text)


def are_tokens(texts: Sequence[str]) -> bool:
    """Whether a list is rather the words of one text. A few may be like `New York`."""
    if len(texts) < 2 or not any(map(is_token, texts[:3])):
        return False
    filled = [text for text in texts if text.strip()]
    return len(filled) > 1 and 4 * sum(map(is_token, filled)) > 3 * len(filled)


def check_not_tokens(texts: Sequence[str], place: str) -> None:
    if are_tokens(texts):
        raise InputError(
            f"{place} is a list of tokens ({some(texts)}): join them into one text, or give "
            "{author: text} if each is a summary"
        )


def check_not_path(text: str, place: str) -> str:
    if len(text) < 300 and text[-1:].isalnum() and _is_path(text):
        raise InputError(
            f"{place} is the name of a file, {text!r}, where a text is meant: give the file's text"
        )
    return text


def _is_path(text: str) -> bool:
    if "/" not in text and "\\" not in text and not re.search(r"\w\.\w+$", text[-10:]):
        return False
    return os.path.isfile(text) or bool(re.fullmatch(_FILE_NAME, text))  # noqa: PTH113


def names_ids(column: str) -> bool:
    """Whether a column's name is such as `id`, `doc_id` or `ArticleID`."""
    return bool(re.fullmatch(_ID_COLUMN, column))


def markup_in(text: str) -> str | None:
    """What a file that starts so holds, if not plain text."""
    if opening := _OPENING.match(text):
        for kind, pattern in _MARKUP.items():
            if re.compile(pattern).match(text, opening.end() - 1, opening.end() + 100_000):
                return kind
    return None


def starts_a_table(
    lines: Sequence[str], fields: Collection[str] = (), needs_header: bool = False
) -> bool:
    """Whether some first lines have a header, perhaps below a title, or each an id and a tab."""
    for line, below in pairwise(lines):
        # Prose has a space after a comma, and a header of short names has no full stop.
        is_parted = re.search(r"\t|[,;]\S|^(?i:topic|id) *[,;]", line := line.strip(" "))
        if is_parted and len(line) < 2000 and line.rstrip()[-1:] != ".":
            # Bars are rather those of Basic Elements.
            delimiter, cells = next(each for each in readings(line) if each[0] != "|")
            cells = list(map(str.strip, cells))
            known = (c in fields or names_ids(c) or re.fullmatch(_TEXT_COLUMN, c) for c in cells)
            if max(cell.count(" ") for cell in cells) < 4 and delimiter in below and any(known):
                return True
    has_ids = [re.match(r"[\w.-]*\d\t\S", line) for line in lines if line]
    return not needs_header and len(has_ids) > 1 and all(has_ids)


def is_heading(line: str, fields: Collection[str] = ()) -> bool:
    """Whether a line is the name of a column, and nothing else."""
    name = line.strip().strip('"')
    return name in fields or (" " not in name and bool(re.fullmatch(_TEXT_COLUMN, name)))
