"""What a chat assistant says around its summary: a lead-in, and a closing offer of help.

A lead-in has to name the summary, and an offer has to address the reader: `Here is where the fire
began:` and `Summary judgment was granted.` are part of a summary.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from evalkit.text.cleaning.blanks import has_words, overwrite

_REACH = 300  # characters at each end of a text

# English, Spanish, Portuguese, French, Italian, German, Dutch, Russian, Chinese, Japanese, Korean.
_NOUNS = (
    "summary|summaries|summari[sz]ation|overview|recap|synopsis|rundown|gist|highlights|takeaways"
    "|tl;?dr|(?:key|main) (?:points|facts|ideas|findings)"
    "|(?:condensed|shorter|summari[sz]ed) version"
    "|resumen|puntos clave|resumo|résumé|riassunto|zusammenfassung|samenvatting"
    "|резюме|краткое (?:содержание|изложение)|摘要|总结|概括|要約|요약"
)
_ASSENT = (
    "(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|no problem|claro"
    "|por supuesto|bien sûr|certo|gerne?|natürlich|конечно|好的|当然|はい)[!,.！，。、]"
    "|(?:i['’]d be |i would be |i['’]m )?happy to help[^.!\n]{0,40}[.!]"
)
_HERE = (
    "(?:based on [^,:.\n]{1,60}, )?(?:here(?:['’]s| is| are))|below (?:is|are)"
    "|the following (?:is|are)|this is (?:an?|my|the)|i(?:['’]ve| have) (?:written|prepared|made)"
    "|let me (?:provide|give)|(?:el|la) (?=resum)|te (?:presento|proporciono)"
    "|aquí|a continuación|este es|aqui|segue|voici|ecco|hier (?:ist|is|sind)|вот|ниже"
    "|以下|下面|这是|다음은"
)
_KIND = "(?:(?:an?|brief|short|concise|quick|final|article|executive|one-sentence|breve) ){0,3}"
_LINKS = "of|in|del?|du|des|der|do|con|conciso|breve|usando|utilizando|5w1h|статьи|текста"
_OF = rf"(?: (?:{_LINKS})\b[^:.\n]{{0,100}})?"
_STARTS = ("Here", "Sure", "Certainly", "Of course", "Below", "Summary", "Resum", " ")
_AS_FOLLOWS = (
    r"[^:.\n]{0,80}(?:summari[sz]ed? [^:.\n]{0,40}as follows|se (?:puede )?resum\w+[^:.\n]{0,80}"
    "|(?:摘要|总结|概括)如下)"
)
_OFFERS = (
    r"(?:please |just )?let me know (?:if|whether|should) (?:you|there|this|that|i)\b"
    r"|(?:i )?hope (?:this|that|it)(?: summary)? (?:helps|is helpful|was helpful|is useful)"
    r"|would you like (?:me|a|an|any|more)\b|do you (?:want|need) (?:me|a|any|more)\w*\b"
    r"|\(?word count:? ?\d+\b(?: words)?\)?[.*]*+\s*+\Z|\(\d+ words\)[.*]*+\s*+\Z"
    r"|want me to\b|(?:shall|should) i (?:expand|shorten|make|add)\b"
    r"|(?:please )?feel free to (?:ask|let me|reach)|is there anything else"
    r"|if you(?:['’]d| would)? (?:like|need|want|have)\b[^.!?\n]{0,100}"
    r"(?:let me know|feel free|just ask|i can|i['’]d be|i['’]m happy)"
    r"|espero que (?:esto|este resumen|te|le) |si necesitas |¿(?:quieres|te gustaría|necesitas) "
    r"|n['’]hésitez pas|j['’]espère que (?:cela|ce résumé)|ich hoffe, (?:das|dies)\w* (?:hilft|zus)"
    r"|lass(?:en sie)? (?:es )?mich wissen|надеюсь, это|希望(?:这|以上)|如果[你您]还?需要"
)


@cache
def _opening() -> re.Pattern[str]:
    lead_in = (
        # Up to a colon; or to a full stop, if it is short or speaks of what was summarised.
        rf"(?:{_HERE})[^:.\n]{{0,60}}?(?:{_NOUNS})(?:[^:.\n]{{0,200}}[:：]|\.?(?= *\n)"
        rf"|(?: of| for)? (?:the|this|your|you)\b[^:.\n]{{0,60}}(?:\.(?=\s)|(?=\n)))"
        rf"|{_KIND}(?:{_NOUNS}){_OF}(?: \([^()\n]{{1,30}}\))?[\s\u2060]*?(?:[:：]|(?=\n))"
        rf"|(?=[^:：.\n]*+[:：]){_AS_FOLLOWS}[:：]"
    )
    assent = rf"(?:(?:{_ASSENT})\s*+)"
    return re.compile(rf"[\s#*¡]*+(?:{assent}*(?:{lead_in})|{assent}+(?<=!\n)|{assent}+(?<=!\n\n))")


@cache
def _closing() -> re.Pattern[str]:
    """An offer starts a sentence, and at most a few more words follow it on its line."""
    return re.compile(rf"[\n.!?。！][\s*]*+({_OFFERS})[^\n]*+\s*+\Z")


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter that would grow


def _opening_end(text: str, start: int) -> int:
    found = _opening().match(_lower(text[start : start + _REACH]))
    return start + found.end() if found else start


def _closing_start(text: str, end: int) -> int:
    start = max(end - _REACH, 0)
    tail = _lower(text[start:end])
    found = _closing().search(tail)
    if not found or tail.count('"', found.start()) % 2 or "”" in found[0]:  # or someone is quoted
        return end
    return start + found.start(1)


def body(text: str) -> tuple[int, int]:
    """Where a text starts and ends without its preambles. One that is nothing else stays whole."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    first, last = start, end
    while (further := _opening_end(text, first)) > first:
        first = further
    while (further := _closing_start(text, last)) < last:
        last = further
    if (first, last) == (start, end) or not has_words(text[first:last]):
        return 0, len(text)
    return first if first > start else 0, last if last < end else len(text)


def with_preambles(texts: Sequence[str], at_a_glance: bool) -> list[int]:
    """The texts that have one. A glance is quick enough for every run, and misses very few."""
    places: Iterable[int] = range(len(texts))
    if at_a_glance:
        places = [
            at
            for at, text in enumerate(texts)
            if ((":" in text or "：" in text or text.startswith(_STARTS)) and _opening_end(text, 0))
            or text[-1:] in "!?！？"
            or "you" in text[-90:]
            or "help" in text[-90:]
            or "ord" in text[-20:]  # a word count
        ]
    return [at for at in places if body(texts[at]) != (0, len(texts[at]))]


def without_preambles(text: str) -> str:
    start, end = body(text)
    return overwrite(text, [(0, start), (end, len(text))])
