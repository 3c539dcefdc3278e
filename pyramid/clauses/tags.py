"""A letter for each English token's part of speech, so that grammar can be a regular expression.

Capitals are content words:

    N  a name           K  a number         M  a possessive      L  a plural
    V  a finite verb    Y  one of saying    E  ends in -ed, or is a participle
    Z  a verb or a plural (`plans`)         F  a verb or a noun (`plan`)
    G  ends in -ing     W  any other word

Small letters are function words, and `,` and `;` are a pause and a stop:

    d  a determiner     p  a preposition    o  `of`              t  `to`
    c  `and`, `or`      b  `but`            r  `which`, `who`    h  `that`
    s  a subordinator   i  a condition      u  a pronoun         x  an auxiliary
    a  an adverb        m  `between`        k  `according`       j  any other
"""

import re
from functools import lru_cache

# A word keeps its signs and inner punctuation: `$1,200`, `U.S.`, `ethnic-based`, `don't`.
TOKEN = re.compile(
    r"""(?![ ][^-])(?: [A-Za-z]++(?=[ ][A-Za-mo-z])  # most are plain
    | (?i:s?he|it|there|that|they|we|you|i)(?=[ ]?['’]) | ['’](?:s|re|ve|ll|d|m)\b
    | (?:[$£€\#][ ]?)?[^\W_]\w*+
      (?:[\u0300-\u036f]\w*+ | (?:[-'’./&] | [ ]-[ ](?=old\b) | (?<=\d)[,:](?=\d))\w++)*+
      (?:(?<=\.[A-Za-z])\. | [ ]?% | [ ]?['’]s\b | [ ]n't\b)?
    | [,;:()—–] | -- | [ ]-[ ] )""",
    re.VERBOSE,
)

_CLOSED = {
    "d": "a an the this these those his her its their our my your another each every no",
    "p": """about above across against along alongside amid among around at behind below beside
        beyond by despite during except following for from in including inside into near on onto
        outside over per through throughout toward towards under upon via with within without""",
    "o": "of than",
    "t": "to",
    "m": "between",
    "k": "according",
    "c": "and or &",
    "b": "but yet",
    "r": "which who",
    "h": "that",
    "s": "after although as because before since though when where whereas while whilst",
    "i": "if unless until whether",
    "u": "he she it they we i you there",
    "x": """am are can cannot could did do does had has have is may might must shall should was were
        will would""",
    "a": """again almost already also always even ever however just later meanwhile never not now
        often once soon still then""",
    "j": """all any away back be been being both down him how me more most much off other out so
        some such them too up us very what whom whose why""",
    ",": ", ( ) — – -- -",
    ";": "; :",
    "Y": """said says say told tells claimed claims believes believe believed insists insisted
        admits admitted announced announces argued argues warned warns revealed reveals suggests
        suggested thinks thought confirmed confirms""",
    "V": """ate became began blew broke came chose drew drove fell flew forgot gave grew hid knew
        ran rang rode rose sang sank sat saw shook spoke stole swam threw took went withdrew woke
        wore wrote""",
    "E": """agreed beat beaten begun born bought broken brought built caught chosen dealt done drawn
        driven dug fallen fed felt fled flown fought found given gone got grown heard held hidden
        hit hung hurt kept known laid led left lent lost made meant met paid put seen sent set shot
        shown shut slept sold sought spent spoken spun stolen stood struck stuck sunk swept taken
        taught thrown torn understood upheld withdrawn won worn written""",
    "K": "one two three four five six seven eight nine ten eleven twelve",
    "L": "people police children men women",
    "W": "hundred sacred naked wicked thing something nothing anything everything king",
}
_VERBS = """accept account accuse achieve act add affect agree aim allow appeal appear apply approve
    arrive ask attack attempt attend attract avoid back ban bear beat become begin belong block
    boast boost break bring build buy call carry catch cause celebrate challenge change charge
    choose close collect come compete complete concede consider consist contain continue control
    cost cover create criticise criticize cut decide declare decline defeat defend deliver demand
    deny depend describe destroy develop die discover discuss draw drink drive drop earn eat emerge
    employ enable encourage end enjoy enter exist expect explain face fail fall favor favour fear
    feature feel fight find finish fly focus follow force get give go grow hail happen head help hit
    hold hope host improve include increase indicate intend involve join keep kill know lack last
    launch lead learn leave lie like limit live look lose love maintain make mean measure meet miss
    move need occur offer open operate oppose own pay plan play post praise predict prefer prepare
    present prevent produce promise promote propose protect prove provide pull push put raise range
    reach receive recommend reduce refuse reject release rely remain remove report represent require
    result return rise run save score see seek seem sell send serve set share show sign sit speak
    spend spread stand star start stay stimulate stop struggle suffer support take talk teach tend
    threaten train travel treat try turn urge use vary visit vow walk want watch wear weigh win work
    write"""


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch", "o")) else f"{verb}s"


_LEXICON = (
    dict.fromkeys(_VERBS.split(), "F")
    | dict.fromkeys(map(_third_person, _VERBS.split()), "Z")
    | {word: tag for tag, words in _CLOSED.items() for word in words.split()}
)
_CONTRACTED = re.compile(r"n['’]t$|^['’]")
_ENDINGS = re.compile(
    r"(?P<K>\W*\d.*)|(?P<M>.*['’]s)|(?P<W>.*-.*|.*eed|.*(?:ami|pp|Ju|Ita|ral|emb)ly)"
    r"|(?P<E>..+ed)|(?P<G>..+ing)|(?P<a>...+ly)|(?P<L>..+[^su]s)"
)


@lru_cache(maxsize=1 << 16)
def tag_of(token: str) -> str:
    """The tag of a token inside a sentence, where a capital marks a name."""
    token = token.strip()
    if tag := _LEXICON.get(token):
        return tag
    word = token.lower()
    if _CONTRACTED.search(word):
        return "x"
    if token[0].isupper():
        tag = _LEXICON.get(word, "N")
        is_name = tag not in "du" or (len(token) > 1 and token.isupper())
        return ("M" if word.endswith(("'s", "’s")) else "N") if is_name else tag
    ending = _ENDINGS.fullmatch(word)
    return (ending and ending.lastgroup) or "W"


def tags_of(tokens: list[str]) -> str:
    """A sentence's tags. Its first word has a capital whatever it is."""
    first, rest = tag_of(tokens[0].lower()), "".join(map(tag_of, tokens[1:]))
    if first in "WF" or tokens[0][1:2].isupper() or (first in "EGLZ" and rest[:1] == "N"):
        first = tag_of(tokens[0])
    return first + rest
