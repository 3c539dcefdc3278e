"""The alignment rules as the manual states them, for every pair of sentences, by the textbook."""

from evalkit.text.stems import stem
from evalkit.text.tokens import words


def lcs(first, second):
    row = [0] * (len(second) + 1)
    for word in first:
        above, row = row, [0]
        for at, other in enumerate(second):
            row.append(above[at] + 1 if word == other else max(above[at + 1], row[at]))
    return row[-1]


def plain_matches(sentences, sources, threshold=0.7):
    stems = [tuple(map(stem, words(source))) for source in sources]
    return [_matches(tuple(map(stem, words(each))), stems, threshold) for each in sentences]


def _matches(own, sources, threshold):
    if len(own) < 5:
        return [(at, 1, 1) for at, source in enumerate(sources) if source == own and len(own) > 2]
    shared = [(at, lcs(own, source)) for at, source in enumerate(sources) if source]
    scored = [(at, count / len(own), count / len(sources[at])) for at, count in shared]
    scored.sort(key=lambda row: (-row[1], -row[2]))
    best = [row for row in scored if row[1] == scored[0][1] and row[1] >= threshold]
    several = len({sources[at] for at, _, _ in best}) > 1
    if len(own) < 10 and several and best[0][2] < 0.5:
        best = []
    kept = [
        row
        for row in scored
        if (row in best and row[2] >= 0.85 * best[0][2]) or min(row[1:]) >= max(0.85, threshold)
    ]
    for row in scored:
        source = sources[row[0]]
        embedded = row not in kept and row[2] >= 0.9 and len(source) >= 5
        if embedded and all(2 * lcs(source, sources[at]) <= len(source) for at, _, _ in kept):
            kept.append(row)
    return kept
