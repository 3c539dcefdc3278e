"""What the names of files say about topics, systems and authors."""

import re
from collections.abc import Collection, Sequence

from evalkit.readers.listing import Side

_DUC = re.compile(
    r"([Dd][0-9]{3,5}[A-Za-z]?(?:-[A-Z])?)\.[MP]\.[0-9]+\.[A-Z]\.([\w-]+?)(?:\.txt)?", re.ASCII
)
_ROLES = {
    "peers": "candidate|cand|decoded|hypothesis|hyp|prediction|pred|system|peer",
    "models": "reference|ref|gold|target|model",
}
_ROLE = re.compile(rf"(.+)_(?:({_ROLES['peers']})|(?:{_ROLES['models']})(?:[._]?(\w+))?)")
_ABOUT = re.compile(r"(readme|licen[cs]e)(\.(md|txt|rst))?", re.IGNORECASE)


def duc_name(name: str) -> tuple[str, str] | None:
    """The system or author, and the topic, of `D0601.M.250.A.24`. Peer `01` is system `1`."""
    found = _DUC.fullmatch(name)
    return found and (re.sub(r"^0+(?=[0-9]+$)", "", found[2]), found[1])


def is_about_the_folder(name: str) -> bool:
    return _ABOUT.fullmatch(name) is not None


def stems(names: Sequence[str]) -> list[str]:
    """Names without `.txt`, or without another suffix in letters that they all have."""
    suffixes = {name.rpartition(".")[2] if "." in name else "" for name in names}
    if len(suffixes) == 1 and re.fullmatch("[A-Za-z]{2,}", suffixes.pop()):
        return [name.rpartition(".")[0] for name in names]
    return [name[:-4] if name[-4:].lower() == ".txt" else name for name in names]


def flat_names(
    names: Sequence[str], side: Side, topics: Collection[str]
) -> dict[str, tuple[str, str]]:
    """The author and topic of each file that belongs to this side, in a folder of one system.

    `topics` are the peers': they tell `TOPIC.AUTHOR.txt` from a topic with a dot in its name.
    """
    stem_of = dict(zip(names, stems(names), strict=True))
    if not any(stem in topics for stem in stem_of.values()):
        roles = {name: _ROLE.fullmatch(stem) for name, stem in stem_of.items()}
        ours = {
            name: (role[3] or "", role[1])
            for name, role in roles.items()
            if role and bool(role[2]) == (side == "peers")
        }
        if ours and all(roles.values()):
            return ours
    if side == "peers":
        return {name: ("", stem) for name, stem in stem_of.items()}
    return {name: _author_and_topic(stem, topics) for name, stem in stem_of.items()}


def _author_and_topic(stem: str, topics: Collection[str]) -> tuple[str, str]:
    if stem in topics or "." not in stem:
        return "", stem
    parts = stem.split(".")
    # The author is last or, in pyrouge's `text.A.001.txt` beside `text.001.txt`, second to last.
    for at in (len(parts) - 1, len(parts) - 2):
        if at and (topic := ".".join(parts[:at] + parts[at + 1 :])) in topics:
            return parts[at], topic
    return parts[-1], ".".join(parts[:-1])
