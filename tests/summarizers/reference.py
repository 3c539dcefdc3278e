"""Plain, slow versions of the thesis's systems, written straight from their description."""

import math
from collections import Counter

import numpy as np
from nltk.stem import PorterStemmer
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.svm import SVC, SVR

from evalkit.text.stems import stem, stop_words
from evalkit.text.tokens import words


def su4_units(text):
    terms = [stem(word) for word in words(text)]
    units = Counter(terms[:-1])  # ROUGE-1.5.5 leaves out the last word
    for at, first in enumerate(terms):
        units.update((first, second) for second in terms[at + 1 : at + 6])
    return units


def su4_f(peer, models):
    ours, theirs = su4_units(peer), [su4_units(model) for model in models]
    hits = sum((ours & model).total() for model in theirs)
    return hits and 2 * hits / sum(ours.total() + model.total() for model in theirs)


def texts(topic):
    return [sentence.text for sentence in topic.sentences]


def marcu(topic):
    porter = PorterStemmer()
    bags = [
        [porter.stem(word) for word in words(text) if word not in stop_words()]
        for text in [*texts(topic), " ".join(topic.models.values())]
    ]
    held = Counter(term for bag in bags for term in set(bag))

    def vector(terms):
        return {
            term: count * (1 + math.log((1 + len(bags)) / (1 + held[term])))
            for term, count in Counter(terms).items()
        }

    def cosine(kept):
        extract, models = vector(term for at in kept for term in bags[at]), vector(bags[-1])
        product = sum(weight * models.get(term, 0) for term, weight in extract.items())
        norms = math.hypot(*extract.values()) * math.hypot(*models.values())
        return product and round(product / norms, 10)

    kept = list(range(len(bags) - 1))
    while len(kept) > 1:
        shorter = max(([at for at in kept if at != gone] for gone in kept), key=cosine)
        if cosine(shorter) <= cosine(kept):
            break
        kept = shorter
    return [at in kept for at in range(len(bags) - 1)]


def examples(system, topics, targets_of, core_of):
    """The rows that a system trains on, and what it is to predict for each."""
    by_topic = [np.array(targets_of(topic)) for topic in topics]
    targets = np.concatenate(by_topic)
    rows = np.arange(len(targets))
    if system.startswith("svr"):
        y, groups = targets, np.minimum(np.floor(targets * 10), 9)
    elif system == "svc-top3":
        best = [sorted(range(len(own)), key=lambda at: -own[at])[:3] for own in by_topic]
        pairs = zip(by_topic, best, strict=True)
        y = np.array([at in top for own, top in pairs for at in range(len(own))])
    elif system == "svc-marcu":
        y = np.concatenate([core_of(topic) for topic in topics])
    elif system == "svc-ouyang":
        y, rows = targets > 0.7, rows[(targets > 0.7) | (targets < 0.3)]
    else:
        y = groups = targets > 0.1
    if system.endswith("balanced"):
        random = np.random.default_rng(0)
        draws = [random.choice(rows[groups == group], 1000) for group in sorted(set(groups))]
        rows = np.concatenate(draws)
    return rows, y[rows]


def plain_targets(topic):
    return [su4_f(text, topic.models.values()) for text in texts(topic)]


def plain_summaries(system, training, test, targets_of=plain_targets, core_of=marcu):
    """Each test topic's summary from scikit-learn as it comes."""
    tfidf = TfidfVectorizer().fit([text for topic in training for text in texts(topic)])

    def features(topics):
        vectors = tfidf.transform([text for topic in topics for text in texts(topic)])
        queries = tfidf.transform([topic.query for topic in topics])
        owners = [at for at, topic in enumerate(topics) for _ in topic.sentences]
        cosines = cosine_similarity(vectors, queries)[np.arange(len(owners)), owners]
        return hstack([vectors, cosines[:, None]], format="csr")

    rows, y = examples(system, training, targets_of, core_of)
    svm = (SVR() if system.startswith("svr") else SVC()).fit(features(training)[rows], y)
    scores = iter(getattr(svm, "decision_function", svm.predict)(features(test)))
    summaries = []
    for topic in test:
        scored = [(next(scores), text) for text in texts(topic)]
        best = sorted(scored, key=lambda pair: -pair[0])[:3]
        summaries.append("\n".join(text for _, text in best))
    return summaries
