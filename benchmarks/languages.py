"""Scoring in other languages, beside English texts with as many words."""

import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import DATA, Row, command
from benchmarks.workloads import short_pairs
from evalkit.text.sentences import split_sentences
from evalkit.text.tokens import words

FOLDERS = {"de": "multi-de", "es": "basse-es", "ru": "multi-ru", "zh": "multi-zh"}


def pairs_like(english: list[str], code: str) -> list[str]:
    """Texts with about as many words, drawn from the sentences of a judged collection."""
    lines = (DATA / "judged" / FOLDERS[code] / "peers.jsonl").read_text("utf-8").splitlines()
    sentences = [one for line in lines for one in split_sentences(json.loads(line)["text"], code)]
    sized = [(one, len(words(one, language=code))) for one in sentences if "[" not in one]
    sized = [(one, size) for one, size in sized if size > 5 and not {*"*<#"} & {*one}]
    rng, texts, owed = random.Random(0), [], 0
    for text in english:
        chosen, owed = [], owed + len(words(text))
        while owed > 0 or not chosen:
            sentence, size = rng.choice(sized)
            chosen.append(sentence.removeprefix("- "))
            owed -= size
        texts.append(" ".join(chosen))
    return texts


def _seconds(texts: list[str], *options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        sides = Path(folder, "peers.txt"), Path(folder, "models.txt")
        for at, path in enumerate(sides):
            path.write_text("\n".join(texts[at::2]), "utf-8")
        return command("score", "--peers", sides[0], "--models", sides[1], *options, repeats=2)[0]


def rows() -> Iterator[Row]:
    for count in (1_000, 10_000):
        english = [text for side in short_pairs(count, between=" ") for text in side]
        beside = _seconds(english)
        for code in FOLDERS:
            seconds = _seconds(pairs_like(english, code), "--language", code)
            yield Row(f"{count:,} pairs; --language {code}", "command", seconds, "English", beside)
