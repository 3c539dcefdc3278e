"""What the names of files say about topics, systems and authors."""

import re
from collections.abc import Collection, Sequence

from evalkit.readers.listing import Side

_DUC = re.compile(
    r"([Dd][0-9]{3,5}[A-Za-z]?(?:-[A-Z])?)\.[MP]\.[0-9]+\.[A-Z]\.([\w-]+?)(?:\.txt)?", re.ASCII
)
_PEER = "candidate|cand|decoded|dec|hypothesis|hyp|prediction|pred|summary|system|peer"
_MODEL = "reference|ref|gold|target|model"
_ROLE = re.compile(rf"(.+)[._](?:({_PEER})|(?:{_MODEL})(?:[0-9]*|[._](\w+)))")
# `license.txt` may be a topic.
_ABOUT = re.compile(r"(?i:readme|licen[cs]e)(\.md|\.rst)?|(README|LICEN[CS]E)\.txt")


def duc_name(name: str) -> tuple[str, str] | None:
    """The system or author, and the topic, of `D0601.M.250.A.24`. Peer `01` is system `1`."""
    found = _DUC.fullmatch(name)
    return found and (re.sub(r"^0+(?=[0-9]+$)", "", found[2]), found[1])


def is_about_the_folder(name: str) -> bool:
    return _ABOUT.fullmatch(name) is not None


def without_suffix(name: str) -> str:
    """`bart.out` is `bart`, but `gpt-3.5-turbo` has no suffix."""
    return re.sub(r"(?<=.)\.[A-Za-z][A-Za-z0-9]*$", "", name)


def _stems(names: Sequence[str]) -> list[str]:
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
    stem_of = dict(zip(names, _stems(names), strict=True))
    if not any(stem in topics for stem in stem_of.values()):
        roles = {name: role for name, stem in stem_of.items() if (role := _ROLE.fullmatch(stem))}
        if len(roles) == len(names):
            # One folder may hold both sides; if it holds one, that is this side, whatever its name.
            ours = [name for name, role in roles.items() if bool(role[2]) == (side == "peers")]
            return {name: (roles[name][3] or "", roles[name][1]) for name in ours or names}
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
