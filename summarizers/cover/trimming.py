"""Shorter forms of an English news sentence, made by leaving words out and never by adding any."""

import re

_LONGEST = 1000  # characters: more is no sentence, and the patterns would be slow on it

_DAY = (
    r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|today|yesterday|(?:last|this) (?:week|month))"
    r"(?: (?:morning|afternoon|evening|night))?"
)
_WHEN = rf"(?: here)?(?: (?:on|late|early|earlier))? {_DAY}"
_SAID = r"(?:said|says|say|reported|reports|announced|added|noted|told reporters)"
_SPEAKER = r"(?:[\w.'’&/-]+ ){0,9}[\w.'’&/-]+"
_VERB = r"(?:is|are|was|were|has|have|had|will|would|can|could|may|[a-z]+ed)\b"
_QUOTATION = re.compile(r"""["“”]|``|''""")
# Who spoke matters to one side's claim, to a denial, and to a sentence that speaks of them.
_NEEDS_ITS_SPEAKER = re.compile(
    r"\b(?:critic|opponent|supporter|proponent|advocate|prosecut|lawyer|attorney|defense|rebel"
    r"|others|nobody|none|few|neither|never|not say|should|must"
    r"|he|his|him|she|her|they|their|we|our|I)(?:s|ors?|ion)?\b|^(?:some|no) ",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    rf", (?:{_SPEAKER} {_SAID}(?: in a statement)?(?:{_WHEN})?"
    rf"|(?:said|says|according to) {_SPEAKER})(?=\.$)"
    rf"|^According to {_SPEAKER}, (?!who|which|an? |the [^,]*,)"
    r"|^(?!.*\b(?:it|its|(?:and|but) that)\b)(?!(?:When|If|While|After|Although|As|To)\b)"
    rf"{_SPEAKER} {_SAID}(?:{_WHEN})? that "
)
_FILLER = re.compile(
    r"^(?:But|And|Yet) (?=\w)|^(?:However|Meanwhile|Moreover|Furthermore|In addition|In fact|Also"
    r"|Indeed|Still|Nevertheless|Nonetheless|At the same time|Of course|For (?:example|instance)), "
    r"|, (?:however|meanwhile|for (?:example|instance)),(?= )|(?<!but) also(?= [a-z])"
    # The reader of a summary cannot know which Tuesday.
    rf"|^(?:On )?(?i:{_DAY}), |(?:(?:(?<=[a-z]ed)|(?<=said)){_WHEN}| on {_DAY})"
    r"(?=[ .])(?! [A-Z0-9]| (?:and|or|morning|afternoon|evening|night)\b)"
    rf"|(?<=[a-z]), [1-9][0-9],(?= {_VERB})"  # an age
)
# Each pattern's group is a part that the sentence can do without.
_ASIDES = [
    re.compile(pattern)
    for pattern in (
        r"( \([^()]*\))[ ,.]",
        r"^(?:(?!--)[^—])*( (?:--|—) [^—]*? (?:--|—)) (?!.*(?:--|—))",
        rf"^[^,]*(, (?:which|who|whose|including|(?:also )?known as) [^,]*,) {_VERB}",
        rf"^[^,]*[A-Z][\w'’-]+(, (?:an?|the) [^,]*,) {_VERB}",
        r"^(?!(?:If|When|While|Although|Though|Because|Since|As|After|Before)\b)"
        rf"(?:[^,]*,)??[^,]* {_VERB}[^,]{{15,}}"
        r"((?:;|, (?:which|who|where|including|especially|particularly|such as|while|with|after"
        rf"|because|[a-z]{{3,}}ing (?:the|an?|to|that)|and(?= [^,]* {_VERB}))) [^,]*)\.$",
        r"^((?:After|With|Despite|Although|While|Because|Like|In addition to|In an effort to) "
        rf"[^,]*, )(?!which|who|where|and|but|[a-z]+ing )[^,]{{3,}} {_VERB}[^,]*$",
    )
]


def has_quotation(text: str) -> bool:
    return _QUOTATION.search(text) is not None


def shorter_forms(text: str) -> list[str]:
    """The sentence without its attribution and filler, and then without each set of its asides."""
    # Quoted words stay whole, and keep their speaker.
    if has_quotation(text) or len(text) > _LONGEST:
        return [text]
    forms = [_FILLER.sub("", text)]
    if not _NEEDS_ITS_SPEAKER.search(forms[0]):
        forms = [_ATTRIBUTION.sub("", forms[0], count=1)]
    for aside in _ASIDES:
        found = filter(None, map(aside.search, forms))
        forms += [each.string[: each.start(1)] + each.string[each.end(1) :] for each in found]
    return list(dict.fromkeys(form if text[0].islower() else _opening(form) for form in forms))


def _opening(text: str) -> str:
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text  # not "EBay"
