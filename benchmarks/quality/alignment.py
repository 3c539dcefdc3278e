"""Agreement of `align` with the Ottawa corpus: `python -m benchmarks.quality.alignment`."""

import sys
from collections.abc import Mapping

from benchmarks.harness import DATA
from evalkit.alignment.aligning import align
from evalkit.formats.scu import Collection, find_scu_files, read_scu
from evalkit.tables import Table, write_table
from evalkit.text.tokens import words

DUC = DATA / "duc2006"
Pairs = set[tuple[object, ...]]


def pairs(collections: Mapping[str, Collection]) -> tuple[Pairs, Pairs]:
    """(sentence, peer) and (sentence, SCU). A sentence is known by its document and its letters."""
    peers: Pairs = set()
    scus: Pairs = set()
    for topic, collection in collections.items():
        for sentence in collection.sentences:
            key = (topic, sentence.document, "".join(words(sentence.text)))
            peers.update((*key, peer) for peer in sentence.peers)
            scus.update((*key, scu.uid) for scu in sentence.scus)
    return peers, scus


def agreement(found: Pairs, wanted: Pairs) -> tuple[float, float, float]:
    both = len(found & wanted)
    return both / len(found), both / len(wanted), 2 * both / (len(found) + len(wanted))


def ottawa() -> tuple[Pairs, Pairs]:
    files = find_scu_files(DUC / "scu-marked")
    return pairs({topic: read_scu(path) for topic, path in files.items()})


def main() -> None:
    rows, wanted = [], ottawa()
    for sentences, docs in (("Ottawa's", "scu-marked"), ("ours, from the SGML", "docs")):
        found = pairs(align(docs=DUC / docs, peers=DUC / "annotations").marked())
        for kind, ours, theirs in zip(("peer", "SCU"), found, wanted, strict=True):
            rows.append((sentences, f"(sentence, {kind})", len(theirs), *agreement(ours, theirs)))
    columns = ("sentence boundaries", "pairs", "in the corpus", "precision", "recall", "F")
    write_table(Table(columns, rows), "markdown", sys.stdout)


if __name__ == "__main__":
    main()
