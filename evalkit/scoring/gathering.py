"""Tables of scores or judgments: from rows to systems × topics arrays."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import NoneType

import numpy as np
from numpy.typing import NDArray

from evalkit.arrays import Floats, Ints, changes
from evalkit.errors import InputError, counted, notify, some
from evalkit.formats import cells
from evalkit.formats.literals import parsed
from evalkit.metrics.protocol import Measure
from evalkit.names import natural_order
from evalkit.readers.judgments import DIRECTIONS, PERSON, QUESTION, Rows
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import known_measure
from evalkit.scoring.signature import parse_signature

MOST_CELLS = 20_000_000  # systems × topics

_BOOKKEEPING = re.compile(
    r"system|topic|is_author|(pyramid-)?topics|scus|repetitions|folds?|sd|n|id|index|selector"
    r"|is_comparable|higher_is_better|unnamed: [0-9]+|.*[-_ ]id"
)


@dataclass(frozen=True)
class Ratings:
    """A table's rows, by the numbers of their systems and topics. Nothing is averaged yet.

    `columns` has NaN where a rating is missing or a row is another question's. `grades` are the
    columns of words, such as good and bad.
    """

    systems: list[str]
    topics: list[str]
    system: Ints
    topic: Ints
    columns: dict[str, Floats]
    grades: dict[str, list[str]]


def ratings(rows: Rows, judgments: bool = True) -> Ratings:
    """In a table of `judgments`, rows may repeat a summary without saying who gave them."""
    if not rows.places:
        raise InputError(f"{rows.name} has no rows: give a table with scores")
    (systems, system), (topics, topic) = _keys(rows, "system"), _keys(rows, "topic")
    cell = system * max(len(topics), 1) + topic
    questions, question = _questions(rows, cell)
    items, item = _numbered(list(rows.scus)) if rows.scus else (questions, question)
    _check_repeats(rows, cell * len(items) + item, judgments)
    read = _read_columns(rows, judgments or _distinct(cell) < len(cell))
    numeric = {name: values for name, values in read.items() if values is not None}
    columns = {
        _judgment_name(name, asked, len(numeric) == 1): np.where(question == at, values, np.nan)
        for name, values in numeric.items()
        for at, asked in enumerate(questions)
    }
    words = {name: cells.grades(rows.columns[name]) for name in read if name not in numeric}
    grades = {
        _judgment_name(name, asked, not numeric): np.where(
            question == at, np.array(found), ""
        ).tolist()
        for name, found in words.items()
        for at, asked in enumerate(questions if found else ())
    }
    return Ratings(systems, topics, system, topic, columns, grades)


def _distinct(keys: Ints) -> int:
    return int(changes(np.sort(keys)).sum())


def _keys(rows: Rows, name: str) -> tuple[list[str], Ints]:
    if name not in rows.columns:
        return [], np.zeros(len(rows.places), np.int64)
    return _numbered(cells.ids(name, rows.columns[name], rows.place))


def gather(rows: Rows, judgments: bool = False) -> Scores:
    """Gather rows by system and topic. Different people's rows for one summary are averaged."""
    rated = ratings(rows, judgments)
    systems, topics = rated.systems, rated.topics
    shape = (len(systems), len(topics) or 1)
    size, cell = shape[0] * shape[1], rated.system * shape[1] + rated.topic
    if size > MOST_CELLS:
        raise InputError(
            f"{rows.name} has {shape[0]:,} systems × {shape[1]:,} topics, and the limit is "
            f"{MOST_CELLS:,} in all: check that systems share their topics' ids, or use fewer"
        )
    if all(np.isnan(values).all() for values in rated.columns.values()):
        raise InputError(
            f"{rows.name} has no scores among {some(rows.columns, 8)}: add a column of numbers "
            "(counts, ids and interval ends are not taken for scores)"
        )
    if rated.grades and judgments:
        notify(f"left out of {rows.name}, since it holds words: {some(rated.grades)}")
    if rows.scus:
        notify(
            f"{rows.name} labels SCUs, so present is the share of them that a peer holds: for "
            "weighted scores, give the table that evalkit pyramid score makes of it"
        )
    columns, answers = {}, {}
    for name, values in rated.columns.items():
        given = ~np.isnan(values)
        count = np.bincount(cell[given], minlength=size).reshape(shape)
        total = np.bincount(cell[given], values[given], size).reshape(shape)
        columns[name] = total / np.where(count, count, np.nan)
        if count.max() > 1:
            answers[name] = count
    has_summary, is_author = np.zeros(shape, bool), np.zeros(shape, bool)
    has_summary.flat[cell] = True
    if "is_author" in rows.columns:
        is_author.flat[cell[cells.marks("is_author", rows.columns["is_author"], rows.place)]] = True
    own = _own_measures(rows)
    kinds = {name: Measure(name) if judgments else _kind(name, own.get(name)) for name in columns}
    ends, is_comparable = {}, None
    if not topics and len(cell) == size:  # a table of means, with its intervals and counts
        if (marks := rows.columns.get("is_comparable")) is not None:
            is_comparable = cells.marks("is_comparable", marks, rows.place)[np.argsort(cell)]
        for name, kind in kinds.items():
            if (both := _numbers(rows, f"{name}-low", f"{name}-high")) is not None:
                ends[name] = both[np.argsort(cell)]
            if not judgments and (counts := _numbers(rows, kind.counted_in)) is not None:
                answers[name] = np.nan_to_num(counts[np.argsort(cell)]).astype(np.int64)
    signature = line if isinstance(line := rows.about.get("signature"), str) else None
    signed = parse_signature(signature)[0] if signature and "resamples:" in signature else {}
    counted_here = [
        counted(len(systems), "system"),
        *[counted(len(topics), "topic")] * bool(topics),
    ]
    scores = Scores(
        systems,
        topics,
        columns,
        kinds,
        has_summary,
        is_author,
        name=rows.name,
        signature=signature,
        description=str(rows.about.get("read") or ", ".join(counted_here)),
        answers=answers,
        ends=ends,
        is_comparable=is_comparable,
    )
    return scores.resampled(signed.get("resamples"), signed.get("seed"))


def _own_measures(rows: Rows) -> Mapping[str, object]:
    """What a table keeps about the measures that are a user's own: beside its rows, or in them."""
    own: dict[str, object] = {}
    for cell in dict.fromkeys(map(str, filter(None, rows.columns.get(DIRECTIONS, ())))):
        told = parsed(cell)
        if not (
            isinstance(told, dict) and all(type(one) in (bool, NoneType) for one in told.values())
        ):
            raise InputError(
                f'{rows.name}: {DIRECTIONS} is {cell[:40]!r}; give a cell like {{"errors": false}}'
            )
        own |= {name: {DIRECTIONS: direction} for name, direction in told.items()}
    return own | (found if isinstance(found := rows.about.get("measures"), dict) else {})


def _kind(name: str, kept: object) -> Measure:
    if not isinstance(kept, Mapping):
        return known_measure(name) or Measure(name)
    direction = kept.get(DIRECTIONS, True)
    return Measure(name, None if direction is None else bool(direction), str(kept.get("about", "")))


def _numbers(rows: Rows, *columns: str) -> NDArray[np.float64] | None:
    """Some columns side by side, if the table has them all."""
    found = [
        values
        for name in columns
        if name in rows.columns and (values := rows.numbers(name)) is not None
    ]
    return np.stack(found, axis=1) if len(found) == len(columns) else None


def _numbered(names: list[str]) -> tuple[list[str], NDArray[np.intp]]:
    distinct = natural_order(set(names))
    number = {name: at for at, name in enumerate(distinct)}
    return distinct, np.fromiter(map(number.__getitem__, names), np.intp, len(names))


def _labels(rows: Rows, pattern: re.Pattern[str]) -> list[str] | None:
    """The cells of the first column with such a name."""
    found = [column for name, column in rows.columns.items() if pattern.fullmatch(name.lower())]
    return cells.labels(found[0]) if found else None


def _questions(rows: Rows, cell: NDArray[np.intp]) -> tuple[list[str], NDArray[np.intp]]:
    """The questions that were asked about each summary, and each row's."""
    if (asked := _labels(rows, QUESTION)) is not None:
        questions, question = _numbered(asked)
        # A column with one question for each summary holds the topic's query instead.
        if _distinct(cell * len(questions) + question) > _distinct(cell):
            return questions, question
    return [""], np.zeros_like(cell)


def _judgment_name(column: str, question: str, alone: bool) -> str:
    if not question:
        return column
    return question if alone and not question.isdigit() else f"{column}-{question}"


def _check_repeats(rows: Rows, key: NDArray[np.intp], judgments: bool) -> None:
    if _distinct(key) == len(key):
        return
    people = _labels(rows, PERSON) or [""] * len(key)
    seen: dict[tuple[int, str], int] = {}
    unsigned = []
    for row, (item, person) in enumerate(zip(key.tolist(), people, strict=True)):
        first = seen.setdefault((item, person), row)
        if first != row and judgments and not person:
            unsigned.append(f"{rows.places[first]} and {rows.places[row]}")
        elif first != row:
            same = [f"{n} {rows.columns[n][row]}" for n in ("system", "topic") if n in rows.columns]
            raise InputError(
                f"{rows.name}: {rows.places[first]} and {rows.places[row]} are both for "
                f"{', '.join(same)}{person and ', by ' + person}; remove one, or tell them apart "
                "by a column named topic, annotator or question"
            )
    if unsigned:
        notify(
            f"{rows.name} repeats a {'summary' if 'topic' in rows.columns else 'system'} in "
            f"{counted(len(unsigned), 'row')} (first {unsigned[0]}): they are taken as "
            "different people's answers to the same question"
        )


def _is_bookkeeping(name: str, columns: Mapping[str, object]) -> bool:
    measure, _, end = name.rpartition("-")
    return (end in ("low", "high") and measure in columns) or any(
        pattern.fullmatch(name.lower()) for pattern in (_BOOKKEEPING, PERSON, QUESTION)
    )


def _read_columns(rows: Rows, has_people: bool) -> dict[str, Floats | None]:
    own = _own_measures(rows)
    names = [
        name for name in rows.columns if name in own or not _is_bookkeeping(name, rows.columns)
    ]
    read = {name: rows.numbers(name) for name in names}
    # A column `judge` may name who judged, or hold what an LLM judged.
    if (
        "judge" in rows.columns.keys() - read
        and cells.labels(rows.columns["judge"])[0][:1].isdigit()
    ):
        scores = rows.numbers("judge")
        is_alone = all(values is None for values in read.values())
        if not has_people or is_alone or (scores is not None and (scores % 1 > 0).any()):
            read["judge"] = scores
        else:
            notify(f"{rows.name}: the column judge is taken for who judged; if not, rename it")
    return read
