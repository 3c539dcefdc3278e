"""What a news wire adds to a story: datelines, sign-offs and notes to editors."""

import re
from collections.abc import Sequence

_WORD = r"[A-Z][\w.'’-]*"
_REGION = rf"(?:, ?{_WORD}(?: [\w.]+){{0,3}}| \({_WORD}(?: \w+){{0,2}}\))"
_CITY = r"[A-Z][A-ZÀ-Þ.'’-]{2,}(?: [A-ZÀ-Þ.'’-]+| (?:de|es|da|do)(?= [A-Z]{2})){0,4}"
_AGENCY = r"\((?i:AP|AFP|UPI|Xinhua|Reuters?|CNA|CNN|Kyodo|Bloomberg|dpa)\b\)?"
_DASH = r"(?: ?(?:--+|[—–])| [-_] )"
_DATELINE = re.compile(
    rf"(?:[A-Z][^()!?\"]{{0,60}}(?:\([\w ]{{1,30}}\)[^()!?\"]{{0,30}})?)?{_AGENCY} ?(?:--+|[-_—–:])"
    rf"|(?:(?:[A-Z]{{2}} )?{_CITY}{_REGION}{{0,3}},?|\((?i:undated)\)){_DASH}(?![ -]*[a-z])"
    r"|\((?i:undated)\)|\[(?:Text|Excerpts?)\]"
)
# In lower case a place is known for a dateline only where a story opens with it, and a dash.
_OPENING_PLACE = re.compile(rf"^{_WORD}(?: {_WORD})?{_REGION}? -- (?=[A-Z\"])(?!.{{0,80}} -- )")
_SIGN_OFF = re.compile(r"(?<=[.!?\")]) (?:\([\w/-]{1,12}\)|nn|Enditem)$")
_NOTE = re.compile(
    r"[(\[][^()]*(?:\([^()]*\)[^()]*)*[)\]]\.?$"  # a whole paragraph in brackets
    r"|\(NYT[0-9]+\)|On the Net:|nn$|X+ END OF STORY"
    r"|(?:ATTENTION )?EDITORS?(?i:'s note)?(?::| -)|E[Dd][Ss]?:"
    r"|(?i:for use by|story filed by|distributed by) [^.]*$|NYT-[0-9]|.{0,80}\bTel: "
    r"|By [A-Z][A-Z. '-]+(?:\(.*\))?$|[\W_]*$"
)
_BULLET = re.compile(r"(?:--+ ?|[-•*] |-(?=[A-Z]))")


def story(paragraphs: Sequence[str]) -> list[str]:
    """The paragraphs of the story itself."""
    kept: list[str] = []
    for paragraph in paragraphs:
        text = _SIGN_OFF.sub("", paragraph)
        if _NOTE.match(text):
            continue
        if not kept and not _DATELINE.match(text):
            text = _OPENING_PLACE.sub("", text)
        while prefix := _DATELINE.match(text) or _BULLET.match(text):  # a slug may come first
            text = text[prefix.end() :].lstrip()
        if text:
            kept.append(text)
    return kept
