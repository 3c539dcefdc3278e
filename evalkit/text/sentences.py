"""Sentence boundaries, by rules that need no model and work on lower-cased text too."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise

SPLITTER = "rules1"  # in the signature: change it with any rule that can move a boundary

# Never the end of a sentence.
_TITLES = """mr mrs ms messrs dr drs prof rev gen col lt sgt cpl pvt maj capt cmdr adm brig gov sen
sens rep reps pres supt det insp atty msgr mt ft vs v e.g i.e cf viz approx"""
# The end of a sentence only before a word that often starts one.
_SHORTENED = """inc corp co cos ltd bros jr sr st ave blvd rd dept univ assn etc al ph.d spp sp
jan feb apr aug sep sept oct nov dec ala ariz calif colo conn fla ga ind kan kans ky md mich
minn mont neb nev okla tenn tex va vt wis wyo"""
# The same, but ordinary words when lower-case.
_SHORTENED_NAMES = "Mar Jun Jul Ark Del Ill La Mass Miss Mo Ore Pa Wash"
# Not the end of a sentence before a number.
_NUMBERING = "no nos fig figs vol vols pp art sec eq ch ca ref"
_STARTERS = """The A An It Its He She They We I You His Her Their Our This That These Those There
But And Yet However In On At As If When While After Although Since For Some Many Most One Both
Other Also Now Then Today What Who Why How Here With By Despite Meanwhile According"""


def _after(listing: str, as_listed: str = "") -> str:
    """A pattern that holds just past the full stop of any of these words."""
    forms = {form for word in listing.split() for form in (word, word.capitalize(), word.upper())}
    forms = (forms | set(as_listed.split())) - {"MS", "V", "CF", "SP", "CO", "MD", "AL", "ST"}
    by_length = groupby(sorted(forms, key=lambda form: (len(form), form)), len)
    behind = (rf"(?<=\b(?:{'|'.join(map(re.escape, same))})\.)" for _, same in by_length)
    return f"(?:{'|'.join(behind)})"


# An atomic group, since Python before 3.11.5 gets a possessive `*+` after a group wrong.
_CLOSERS = r"""(?>(?:["'”’»)\]]| (?:''|[”)])(?!\S))*)"""
_GAP = r"[^\S\n]++"
_OPENERS = r"""["'`“‘(\[]*+"""


@cache
def _full_stop() -> re.Pattern[str]:
    """A full stop that ends a sentence, with its closing quotes."""
    starter = rf"(?={_CLOSERS}{_GAP}{_OPENERS}(?:{'|'.join(_STARTERS.split())})[ ,'’])"
    initial = r"(?<=(?<![\w'’&/-])[^\W\d_]\.)"
    return re.compile(
        rf"""\.(?={_CLOSERS}{_GAP}[^\s,;:.])"""
        # No abbreviation is this long or stands apart from its stop: the common case, first.
        r"(?:(?<=[a-z]{7}\.)|(?<=[^.] \.)"
        rf"|(?:(?<=\.\.)|(?<=\. \.))(?={_CLOSERS}{_GAP}{_OPENERS}[A-Z])"
        rf"|(?<!\.\.)(?<!\. \.)(?<!^\d\.)(?<!^\d\d\.)(?!{_after(_TITLES)})"
        rf"(?!(?={_GAP}\d){_after(_NUMBERING)})"
        rf"(?:(?!{initial}|{_after(_SHORTENED, _SHORTENED_NAMES)})|{starter})"
        rf"){_CLOSERS}",
        re.MULTILINE,
    )


# A quoted question or cry often runs on: `"Why?" she asked.`
_CRY = re.compile(
    rf"""[!?](?!["'”’)]++{_GAP}[a-z]| ''{_GAP}[a-z]){_CLOSERS}(?={_GAP}[^\s,;:.!?])"""
)
_OTHER_SCRIPTS = re.compile(
    "[。！？｡।॥؟۔։።፧။។៕།][。！？」』”’）】》]*+(?=[^\n])" rf"|．(?!\d)|…{_CLOSERS}(?={_GAP}[A-Z])"
)
_END = re.Match[str].end
_WRAP = re.compile(r"\n(?:\s*\n)?")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """The text in stretches that each end where a sentence does."""
    ends = [0, *map(_END, _full_stop().finditer(text)), len(text)]
    if "?" in text or "!" in text:
        ends += map(_END, _CRY.finditer(text))
    if not text.isascii():
        ends += map(_END, _OTHER_SCRIPTS.finditer(text))
    ends.sort()
    return pairwise(ends)


def _unwrap(text: str) -> str:
    """Only a blank line ends a sentence for certain. Offsets are kept."""
    return _WRAP.sub(lambda found: found[0] if len(found[0]) > 1 else " ", text)


def needs_splitting(text: str, mode: str) -> bool:
    """Under `auto`, a text of several non-blank lines already has a sentence a line."""
    return mode == "split" or (mode == "auto" and "\n" not in text.strip())


def sentence_per_line(text: str) -> str:
    """Running text, with a line end at each sentence's end and nowhere else."""
    if "\n" in text:
        text = _unwrap(text)
    return "\n".join([text[start:end] for start, end in _pieces(text)])


def sentence_spans(text: str, mode: str = "auto") -> list[tuple[int, int]]:
    """Where the sentences stand, less the white space around them."""
    pieces: Iterable[tuple[int, int]] = [(0, len(text))]
    if needs_splitting(text, mode):
        text = _unwrap(text)
        pieces = _pieces(text)
    return [line.span() for piece in pieces for line in _LINE.finditer(text, *piece)]


def split_sentences(text: str) -> list[str]:
    """The sentences of each line of a text."""
    return [line for start, end in _pieces(text) for line in _LINE.findall(text, start, end)]
