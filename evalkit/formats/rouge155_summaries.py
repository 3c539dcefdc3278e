"""ROUGE-1.5.5's formats for a summary. The script never decodes a file, so neither does this."""

import re

FORMATS = ("SPL", "SEE", "ISI", "SIMPLE")

_SEE = re.compile(
    rb'^<a (?:size="\d+" )?name="\d+">\[\d+\]</a>[^\S\n]+<a href="#\d+" id=\d+>([^<\n]*\n?)',
    re.MULTILINE,
)
_ISI = re.compile(rb'^<S SNTNO="[0-9a-z,]+">([^<\n]*)</S>', re.MULTILINE)


def summary_lines(raw: bytes, form: str) -> bytes:
    """A file's sentences, or under SIMPLE its Basic Elements, one a line."""
    if form == "SEE":
        # A sentence that no tag closes keeps its line end, which a byte limit counts.
        return b"\n".join([found.replace(b"\n", b" ") for found in _SEE.findall(raw)])
    if form == "ISI":
        return b"\n".join(_ISI.findall(raw))
    return raw
