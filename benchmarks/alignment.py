"""Sentence alignment, beside plain versions of the same work."""

import runpy
import tempfile
from collections.abc import Iterator
from dataclasses import astuple

from benchmarks.harness import DATA, ROOT, Row, command, timed
from evalkit.alignment.aligning import align
from evalkit.alignment.links import annotated_summaries
from evalkit.alignment.matching import match_sentences
from evalkit.formats.scu import read_scu
from evalkit.text.sentences import split_sentences
from evalkit.text.tokens import words

DUC = DATA / "duc2006"
FIXTURE = ROOT / "fixtures" / "duc"


def _word_sets(sentences: list[str], sources: list[str]) -> list[list[int]]:
    """The simplest aligner: the sources that hold most, and 0.7, of a sentence's words."""
    held = [set(words(source)) for source in sources]
    found = []
    for own in (set(words(sentence)) for sentence in sentences):
        shared = [len(own & each) for each in held]
        least = max(*shared, 0.7 * len(own))
        found.append([at for at, count in enumerate(shared) if count >= least and len(own) > 4])
    return found


def rows() -> Iterator[Row]:
    sources = [each.text for each in read_scu(DUC / "scu-marked/D0601a.scu").sentences]
    peers = annotated_summaries(sorted((DUC / "annotations").glob("*.D0601.*")))["D0601"]
    sentences = [sentence for peer in peers for sentence in split_sentences(peer.text)]

    plain_matches = runpy.run_path(str(ROOT / "tests/alignment/reference.py"))["plain_matches"]
    seconds, ours = timed(lambda: match_sentences(sentences[:20], sources), 3)
    slow, theirs = timed(lambda: plain_matches(sentences[:20], sources))
    agree = [list(map(astuple, each)) for each in ours] == theirs
    yield Row("align: 20 sentences", "batch call", seconds, "textbook LCS", slow, agree)

    for case, copies in (("one topic", 1), ("one topic, 30 times the sources", 30)):
        many = sources * copies
        seconds, _ = timed(lambda many=many: match_sentences(sentences, many), 3)
        slow, _ = timed(lambda many=many: _word_sets(sentences, many))
        yield Row(f"align: {case}", "batch call", seconds, "Python word sets", slow)

    one = {"docs": {"t": "\n\n".join(sources[:30])}, "peers": {"a": {"t": peers[0].text}}}
    seconds, _ = timed(lambda: align(**one), 20)
    yield Row("align: one peer, one article", "single call", seconds)
    seconds, _ = timed(lambda: align(docs=DUC, peers=DUC / "annotations").marked())
    yield Row("align: 20 topics, 462 .pan files", "batch call", seconds)
    for case, corpus, peers_in in (
        ("the fixtures", FIXTURE, "annotations"),
        ("20 topics, 462 .pan files", DUC, "annotations"),
        ("50 topics, 1,950 peers", DUC, "peers"),
    ):
        with tempfile.TemporaryDirectory() as out:
            seconds, _ = command("align", "--docs", corpus, "--peers", corpus / peers_in, "-o", out)
        yield Row(f"align: {case}", "command", seconds)
