"""Sentence boundaries, by rules that need no model and work on lower-cased text too."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise

from evalkit.text.characters import fold
from evalkit.text.languages import DOTTED_ORDINALS, OTHER, function_words, is_english, word_lists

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


_CLOSERS = r"""(?:["'”’»)\]]| (?:''|[”)])(?!\S))*+"""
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
# A pattern for each mark, since a search for one character is several times quicker than for two.
_CRIES = {
    mark: re.compile(
        rf"""\{mark}(?!["'”’)]++{_GAP}[a-z]| ''{_GAP}[a-z]){_CLOSERS}(?={_GAP}[^\s,;:.!?])"""
    )
    for mark in "!?"
}
_OTHER_SCRIPTS = re.compile(
    "[．…。！？｡।॥؟۔։።፧။។៕།]"
    rf"(?:(?<=．)(?!\d)|(?<=…){_CLOSERS}(?={_GAP}[A-Z])|(?<![．…])[。！？」』”’）】》]*+(?=[^\n]))"
)
_END = re.Match[str].end
_WRAP = re.compile(r"\n(?:\s*\n)?")
_LAST_WORD = re.compile(r"""[^\s.,;:/()«„“"'’-]+\Z""")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


@cache
def _any_stop() -> re.Pattern[str]:
    """A mark that may end a sentence, and the next word. German closes quotes with `“` or `«`."""
    closers = r"""(?:["'”’“»«)\]]|\s[»”](?!\S))*+"""
    return re.compile(rf"""[.!?;]{closers}(?={_GAP}(?=[^\s,;:.!?])[-–—"'„“«»(¿¡ ]*+(\w*))""")


def _ends_abroad(text: str, language: str) -> Iterator[int]:
    """Outside English a list cannot hold every abbreviation, but most stand before lower case."""
    listed, has_case = word_lists("abbreviations.txt"), not text.islower()
    abbreviations = listed.get(language, listed[OTHER]), listed[OTHER]
    for stop in _any_stop().finditer(text):
        mark, following = stop[0][0], stop[1]
        if mark == ";" and language != "el":  # where it is the question mark
            continue
        if has_case and following[:1].islower() and text[stop.start() - 1] != " ":
            continue
        if text[stop.start() - 6 : stop.start()].isalpha():  # no abbreviation is this long
            yield stop.end()
            continue
        if mark == "." and (
            last := _LAST_WORD.search(text[max(stop.start() - 7, 0) : stop.start()])
        ):
            word = last[0]
            if word.lower() in abbreviations[0] or (len(word) == 1 and word.isupper()):
                continue
            if word.lower() in abbreviations[1] and (word[0].isupper() or following.isdigit()):
                continue
            is_ordinal = language in DOTTED_ORDINALS and word.isdigit() and len(word) < 4
            if (is_ordinal or (len(word) == 1 and word.isalpha())) and not (
                following[1:].islower() and fold(following, language) in function_words(language)
            ):
                continue
        yield stop.end()


def sentence_ends(text: str, language: str | None = None) -> list[int]:
    """Where sentences end within the lines of a text, in no order."""
    if language is None or is_english(language):
        ends = list(map(_END, _full_stop().finditer(text)))
        for mark, cry in _CRIES.items():
            if mark in text:
                ends += map(_END, cry.finditer(text))
    else:
        ends = list(_ends_abroad(text, language))
    if not text.isascii():
        ends += map(_END, _OTHER_SCRIPTS.finditer(text))
    return ends


def _pieces(text: str, language: str | None) -> Iterator[tuple[int, int]]:
    """The text in stretches that each end where a sentence does."""
    return pairwise([0, *sorted(sentence_ends(text, language)), len(text)])


def unwrap(text: str) -> str:
    """Running text, in which only a blank line ends a sentence for certain. Offsets are kept."""
    if "\n" not in text:
        return text
    return _WRAP.sub(lambda found: found[0] if len(found[0]) > 1 else " ", text)


def sentence_per_line(text: str, mode: str = "split", language: str | None = None) -> str:
    """The text with a line end at each sentence's end, and nowhere else.

    Under `auto` a sentence ends at a line end and at a full stop alike, and under `split` a single
    line end is only a space. Under `lines` and `none` the text stays as it is.
    """
    if mode in ("lines", "none"):
        return text
    text = unwrap(text) if mode == "split" else text
    return "\n".join([text[start:end] for start, end in _pieces(text, language)])


def sentence_spans(
    text: str, mode: str = "auto", language: str | None = None
) -> list[tuple[int, int]]:
    """Where the sentences stand, less the white space around them."""
    text = unwrap(text) if mode == "split" else text
    pieces = [(0, len(text))] if mode == "lines" else _pieces(text, language)
    return [line.span() for piece in pieces for line in _LINE.finditer(text, *piece)]


def split_sentences(text: str, language: str | None = None) -> list[str]:
    """The sentences of each line of a text."""
    return [line for piece in _pieces(text, language) for line in _LINE.findall(text, *piece)]
