"""What `align` returns, and its two tables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

lazy import pandas as pd

from evalkit.alignment.links import Link, mark
from evalkit.errors import InputError, counted, notify, some
from evalkit.formats.files import PathLike
from evalkit.formats.scu import Collection, find_scu_files, read_scu, write_scu
from evalkit.names import natural_order
from evalkit.output import check_distinct, check_output, file_in

LINK_COLUMNS = (
    "system", "topic", "sentence", "document", "line", "score", "coverage", "scus", "text", "source"
)  # fmt: skip
EVALUATION_COLUMNS = (
    "system", "topics", "chosen", "marked", "correct", "unaligned", "precision", "recall", "f"
)  # fmt: skip


@dataclass(frozen=True)
class Alignment:
    """A link for each summary sentence, and the documents as they were given."""

    links: tuple[Link, ...]
    sources: Mapping[str, Collection]
    topics_of: Mapping[str, tuple[str, ...]]  # each system's, those of its empty summaries included
    inputs: tuple[PathLike, ...] = ()  # never overwritten

    def __repr__(self) -> str:
        return f"<Alignment: {self.describe()}>"

    def describe(self) -> str:
        found = sum(bool(link.sources) for link in self.links)
        return (
            f"{counted(len(self.topics_of), 'system')}, {counted(len(self.sources), 'topic')}, "
            f"{found:,} of {counted(len(self.links), 'sentence')} aligned"
        )

    def marked(self) -> dict[str, Collection]:
        """Each topic's documents, marked with the systems that used a sentence and its SCUs."""
        links: dict[str, list[Link]] = defaultdict(list)
        for link in self.links:
            links[link.topic].append(link)
        return {topic: mark(given, links[topic]) for topic, given in self.sources.items()}

    def write_scu(self, folder: PathLike) -> list[Path]:
        """Write `folder/TOPIC.scu` for each topic."""
        paths = {topic: file_in(folder, topic, ".scu") for topic in self.sources}
        check_distinct(paths.values())
        for path in (folder, *paths.values()):
            check_output(path, self.inputs)
        marked = self.marked()
        for topic, old in find_scu_files(folder).items():
            if topic in paths and old != paths[topic]:
                raise InputError(f"{old} is topic {topic} already: write to another folder")
            if topic in paths and not _has_scus(marked[topic]) and _has_scus(read_scu(old)):
                raise InputError(f"{old} has SCU marks that would be lost: write to another folder")
        for topic, collection in marked.items():
            write_scu(collection, paths[topic])
        return list(paths.values())

    def link_rows(self) -> Iterator[tuple[object, ...]]:
        """A row for each source of a summary sentence, or one with empty cells if it has none."""
        for link in self.links:
            place = (link.system, link.topic, link.sentence)
            if not link.sources:
                yield (*place, None, None, None, None, None, link.text, None)
            for each in link.sources:
                scus = " ".join(str(scu.uid) for scu in each.scus)
                found = (each.document, each.line, each.score, each.coverage, scus)
                yield (*place, *found, link.text, each.text)

    def evaluation_rows(self) -> list[tuple[object, ...]]:
        """Each system's source sentences against those that hold an SCU, pooled over its topics."""
        marked = {
            topic: {at for at, sentence in enumerate(given.sentences) if sentence.scus}
            for topic, given in self.sources.items()
        }
        if bare := [topic for topic, indices in marked.items() if not indices]:
            _report_bare(bare, everywhere=len(bare) == len(marked))
        links: dict[str, list[Link]] = defaultdict(list)
        for link in self.links:
            if marked[link.topic]:
                links[link.system].append(link)
        rows: list[tuple[object, ...]] = []
        for system in natural_order(self.topics_of):
            topics = [topic for topic in self.topics_of[system] if marked[topic]]
            chosen = {(link.topic, each.index) for link in links[system] for each in link.sources}
            correct = sum(index in marked[topic] for topic, index in chosen)
            wanted = sum(len(marked[topic]) for topic in topics)
            unaligned = sum(not link.sources for link in links[system])
            scores = [
                correct / total if total else 0.0 if topics else None
                for total in (len(chosen), wanted, (len(chosen) + wanted) / 2)
            ]
            rows.append((system, len(topics), len(chosen), wanted, correct, unaligned, *scores))
        return rows

    def to_frame(self) -> pd.DataFrame:
        """The table of links."""
        frame = pd.DataFrame(self.link_rows(), columns=list(LINK_COLUMNS))
        return frame.astype({"line": "Int64", "score": float, "coverage": float})

    def evaluate(self) -> pd.DataFrame:
        """Each system's precision, recall and F against the SCU marks of the given `.scu` files."""
        return pd.DataFrame(self.evaluation_rows(), columns=list(EVALUATION_COLUMNS))


def _has_scus(collection: Collection) -> bool:
    return any(sentence.scus for sentence in collection.sentences)


def _report_bare(topics: list[str], everywhere: bool) -> None:
    if everywhere:
        raise InputError(
            "no sentence of the documents is marked with an SCU, so there is nothing to evaluate "
            "against: give as docs the .scu files that `evalkit align` writes from .pan files"
        )
    notify(f"no sentence holds an SCU in {some(topics)}, so the evaluation leaves them out")
