import re

import pytest

import evalkit


class Judge:
    """A checker that accepts a claim if the premise has all of its words, and keeps its batches."""

    def __init__(self):
        self.batches = []

    def __call__(self, pairs):
        self.batches.append(pairs)
        return [
            0.9 if self.words(claim) <= self.words(premise) else 0.1 for premise, claim in pairs
        ]

    @staticmethod
    def words(text):
        return set(re.findall(r"\w+", text.lower()))

    @property
    def pairs(self):
        return [pair for batch in self.batches for pair in batch]


@pytest.fixture
def judge():
    return Judge()


@pytest.fixture
def checked(judge):
    """One peer's sentences, in the order of the text."""

    def checked(peer, *sources, checker=judge, **options):
        found = evalkit.check_claims(
            peers=[peer], sources=[list(sources)], checker=checker, **options
        )
        return found.sort_values("start")

    return checked


@pytest.fixture(scope="session")
def article():
    """Model-written, and long enough not to be given to the checker whole."""
    return (
        "The ferry between Marden and Holm will stop for six weeks from 3 March, the harbour "
        "board said on Monday. Divers found deep cracks in the Marden pier after January's storms. "
        "Repairs will cost £2.4 million, of which the county will pay half. A smaller boat will "
        "carry foot passengers twice a day, but it cannot take cars or lorries. Petra Lindqvist "
        "owns the island's only shop. She has ordered two months of tinned food and heating oil. "
        "The board's chairman, Owen Hale, apologised for the short notice. Engineers from the U.S. "
        "inspected 1,200 bolts during the winter, when the temperature fell to -5 degrees. The "
        "school will move its lessons online until Easter. Farmers plan to keep their lambs on "
        "the island, although feed is scarce and the grass is late this year."
    )
