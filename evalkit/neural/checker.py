"""Checkers, which say how likely it is that a premise entails a claim."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, product

import numpy as np

from evalkit.arrays import Floats
from evalkit.errors import InputError
from evalkit.neural.cache import Answers, Question, remembered
from evalkit.neural.checkpoints import (
    CACHE_ONLY,
    CHECKER,
    CHECKER_DIGEST,
    MULTILINGUAL_CHECKER,
    Checkpoint,
    NotCached,
    find_checkpoint,
)
from evalkit.neural.languages import check_english, check_has_checker
from evalkit.neural.network import Network, Row, load_network, windows
from evalkit.text.languages import is_english

type Pair = tuple[str, str]  # a premise and a claim
type Judge = Callable[[list[Pair]], Sequence[float]]
type Checker = CheckpointChecker | FunctionChecker

_ENGLISH_ONLY = (CHECKER_DIGEST, "f02e1a61e03a28d9")  # the default and the small checker
_ENTAILED = ("entailment", "entailed", "entails", "supported", "supports", "consistent")
_JUDGED_AT_ONCE = 64


def load_checker(
    checker: str | os.PathLike[str] | Judge | None = None,
    device: str = "auto",
    language: str | None = None,
) -> Checker:
    """The checker that a user asks for, or the language's default. No network is loaded yet."""
    if callable(checker):
        return FunctionChecker(checker, device)
    if not checker:
        check_has_checker(language)
    name = os.fspath(checker or (CHECKER if is_english(language) else MULTILINGUAL_CHECKER))
    found = CheckpointChecker(find_checkpoint(name, device), device)
    if found.english_only and not is_english(language):
        raise InputError(f"{name} knows only English: leave out --checker, or give another")
    return found


def check_language(checker: Checker, texts: Sequence[str], language: str | None) -> None:
    """Where no language is named, the texts must not be ones that the checker cannot read."""
    if language is None and checker.english_only:
        check_english(checker.name, texts)


@dataclass(frozen=True)
class CheckpointChecker:
    """An entailment checkpoint. Called with (premise, claim) pairs, it gives probabilities."""

    checkpoint: Checkpoint
    device: str

    @property
    def name(self) -> str:
        return self.checkpoint.name

    @property
    def digest(self) -> str:
        return self.checkpoint.digest

    @property
    def english_only(self) -> bool:
        return self.digest in _ENGLISH_ONLY

    @property
    def network(self) -> Network:
        return load_network(self.checkpoint, self.device, classifies=True)

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        return np.ravel(remembered(f"entailment 1 {self.digest}", pairs, self._ask))

    def count_tokens(self, pairs: Sequence[Pair]) -> int:
        """What asking about these pairs costs with an empty cache."""
        rows, _ = self._rows(list(dict.fromkeys(pairs)))
        return sum(len(row["input_ids"]) for row in rows)

    def _ask(self, pairs: list[Question]) -> Iterator[Answers]:
        label = self._label()
        rows, owners = self._rows(pairs)
        waiting = np.bincount([pair for pair, _ in owners])
        best: dict[int, dict[int, float]] = defaultdict(dict)
        for batch in self.network.run(rows):
            done = []
            for at, logits in batch.items():
                pair, part = owners[at]
                odds = np.exp(logits.astype(float) - logits.max())
                best[pair][part] = max(best[pair].get(part, 0), odds[label] / odds.sum())
                waiting[pair] -= 1
                if not waiting[pair]:
                    done.append((pairs[pair], [min(best.pop(pair).values())]))
            yield done

    def _rows(self, pairs: Sequence[Question]) -> tuple[list[Row], list[tuple[int, int]]]:
        """The network's inputs, and for each its pair and its part of the claim.

        A pair that is too long is asked in parts: every part of the claim must be entailed by
        some part of the premise.
        """
        rows: list[Row] = []
        owners = []
        for at, (pair, whole) in enumerate(zip(pairs, self._tokenize(pairs), strict=True)):
            for part, row in self._fitting(pair, whole):
                rows.append(row)
                owners.append((at, part))
        return rows, owners

    def _fitting(self, pair: Question, whole: Row) -> Iterator[tuple[int, Row]]:
        limit = self.network.limit
        if len(whole["input_ids"]) <= limit:
            yield 0, whole
            return
        # A part's first word may take more tokens alone than it did within the text.
        for room in (limit * 15 // 16, limit // 2, limit // 8):
            claims, used = self._parts(pair[1], room // 2, overlap=0)
            premises, _ = self._parts(pair[0], room - used, overlap=(room - used) // 3)
            rows = self._tokenize(
                [(premise, claim) for claim, premise in product(claims, premises)]
            )
            if all(len(row["input_ids"]) <= limit for row in rows):
                yield from ((at // len(premises), row) for at, row in enumerate(rows))
                return
        raise InputError(f"{self.name} reads only {limit} tokens at once: give another checker")

    def _parts(self, text: str, most: int, overlap: int) -> tuple[list[str], int]:
        """Even stretches that cover a text, and the tokens in each."""
        [row] = self.network.tokenize(
            [text], add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True
        )
        edges = [0, *(start for start, _ in row["offset_mapping"][1:]), len(text)]
        spans = windows(len(edges) - 1, most, overlap)
        return [text[edges[start] : edges[end]].strip() for start, end in spans], spans[0][1]

    def _tokenize(self, pairs: Sequence[Question]) -> list[dict[str, list[int]]]:
        # A text that spells out a marker, such as "</s>", must not end there.
        sides = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        return self.network.tokenize(*sides, split_special_tokens=True)

    def _label(self) -> int:
        labels: dict[int, str] = self.network.config.id2label
        entailed = [at for at, label in labels.items() if label.lower() in _ENTAILED]
        if len(entailed) != 1 or len(labels) < 2:
            raise InputError(
                f"{self.name} has the labels {', '.join(labels.values())}: a checker needs "
                "`entailment` and at least one other. If one of them means that, rename it under "
                "id2label in a copy of the checkpoint's config.json"
            )
        return entailed[0]


@dataclass(frozen=True)
class FunctionChecker:
    """A user's function. Its answers are cached only if it has a `cache_name` attribute.

    Nothing shows when the prompt or the service behind a function changes, so only its author can
    say which answers are still good.
    """

    judge: Judge
    device: str
    digest = "function"
    english_only = False

    @property
    def name(self) -> str:
        own = getattr(self.judge, "__name__", type(self.judge).__name__)
        return str(getattr(self.judge, "cache_name", None) or own)

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        if getattr(self.judge, "cache_name", None):
            return np.ravel(remembered(f"function {self.name}", pairs, self._ask))
        asked = self._ask(list(dict.fromkeys(pairs)))
        answers = {pair: answer for batch in asked for pair, answer in batch}
        return np.ravel([answers[pair] for pair in pairs])

    def _ask(self, pairs: list[Question]) -> Iterator[Answers]:
        for some in batched(pairs, _JUDGED_AT_ONCE, strict=False):
            if self.device == CACHE_ONLY:
                raise NotCached(f"the cache lacks some answers of {self.name}")
            given = self.judge([(premise, claim) for premise, claim in some])
            try:
                answers = np.fromiter(given, float)
            except TypeError, ValueError:
                answers = np.empty(0)
            if len(answers) != len(some) or not ((answers >= 0) & (answers <= 1)).all():
                raise InputError(
                    f"the checker {self.name} returned {given!r:.80} for {len(some)} pairs: "
                    "it must return a probability from 0 to 1 for each"
                )
            yield zip(some, answers[:, None].tolist(), strict=True)
