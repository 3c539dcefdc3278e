"""ROUGE written the plain, slow way, straight from its definition. Texts are lists of sentences."""

from collections import Counter


def flat(text):
    return [word for sentence in text for word in sentence]


def units(text, metric):
    words = flat(text)
    if metric.kind == "n":
        return Counter(tuple(words[i : i + metric.n]) for i in range(len(words) - metric.n + 1))
    found = Counter(
        (words[i], words[j])
        for i in range(len(words))
        for j in range(i + 1, len(words))
        if metric.gap is None or j - i - 1 <= metric.gap
    )
    if metric.kind == "su":
        found.update((word,) for word in words[:-1])
    return found


def lcs_positions(model, peer, weight):
    value = [[0] * (len(peer) + 1) for _ in range(len(model) + 1)]
    run = [[0] * (len(peer) + 1) for _ in range(len(model) + 1)]
    for i, a in enumerate(model):
        for j, b in enumerate(peer):
            if a == b:
                k = run[i][j]
                value[i + 1][j + 1] = value[i][j] + (k + 1) ** weight - k**weight
                run[i + 1][j + 1] = k + 1
            else:
                value[i + 1][j + 1] = max(value[i][j + 1], value[i + 1][j])
    i, j, found = len(model), len(peer), set()
    while i and j:
        if model[i - 1] == peer[j - 1]:
            i, j = i - 1, j - 1
            found.add(i)
        elif value[i - 1][j] >= value[i][j - 1]:
            i -= 1
        else:
            j -= 1
    return found


def counts(peer, model, metric):
    """Hits, the model's total and the peer's total."""
    if metric.kind in ("n", "s", "su"):
        ours, theirs = units(peer, metric), units(model, metric)
        return (ours & theirs).total(), theirs.total(), ours.total()
    if metric.kind == "l-flat":
        return len(lcs_positions(flat(model), flat(peer), 1)), len(flat(model)), len(flat(peer))
    weight, hits = metric.weight, 0
    unused = Counter(flat(peer)) & Counter(flat(model))
    for sentence in model:
        marked = set().union(*(lcs_positions(sentence, other, weight) for other in peer))
        run = 0
        for at, word in enumerate(sentence):
            if at in marked and unused[word]:
                unused[word] -= 1
                run += 1
                if metric.kind == "l" or at + 1 not in marked:
                    hits, run = hits + run**weight, 0
    base = sum(len(sentence) ** weight for sentence in model)
    return hits, base**weight, len(flat(peer)) ** weight
