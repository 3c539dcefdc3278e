"""A topic's texts and findings as JSON. The page unpacks only the topic on show."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import ne

import numpy as np
from markupsafe import Markup

from evalkit.arrays import Bools, Ints
from evalkit.explanations.asking import Answer, ExplainedTopic
from evalkit.explanations.explanation import Explanation
from evalkit.explanations.marks import hundredths, passages_of
from evalkit.markup import as_json
from evalkit.metrics.findings import Claim, Span
from evalkit.rouge.hits import Match, Words
from evalkit.text.analysis import Analysis

type Json = dict[str, object]

_TAG = re.compile(r"<[^<>\s]+>|\[\w+\]")


@dataclass(frozen=True)
class View:
    """One way to mark the texts: a kind of `Findings`, and the measures that it explains."""

    kind: str
    name: str
    measures: list[str]
    note: str
    units: str = ""  # what a match counts, such as bigrams
    run: int = 1  # how many words in a row each of its bits stands for


def views_of(answer: Answer) -> Iterator[View]:
    """A metric with several views gives each the measures that are called after it."""
    findings = answer.findings or []
    metrics = {name: own[0].metric for one in findings for name, own in one.matches.items() if own}
    kinds = dict.fromkeys(metrics, "matches")
    kinds |= {method: "verdicts" for one in findings for method in one.verdicts}
    for kind in ("fragments", "claims"):
        if any(getattr(one, kind) for one in findings):
            kinds[kind] = kind
    for name, kind in kinds.items():
        notes, measures = findings[0].notes, answer.measures
        own = [one for one in measures if one.metric == name] or [
            one for one in measures if one.name.startswith(name.lower())
        ]
        note = notes.get(name) or " ".join(notes.values())
        counting = (metrics[name].units, max(metrics[name].n, 1)) if name in metrics else ()
        yield View(kind, name, [one.name for one in own or measures], note, *counting)


def packed(explained: ExplainedTopic, place: Mapping[str, int], analysis: Analysis) -> Markup:
    """Peers refer to models, pyramids and labels by number, so that each is stored once."""
    topic, explanations = explained.topic, explained.explanations
    authors = [author or str(at) for at, author in enumerate(topic.authors, 1)]
    models = {key: at for at, key in enumerate(zip(authors, topic.models, strict=True))}
    read = {match.model.text: match.model for one in explanations for match in _matches(one)}
    labels: dict[str, int] = {}
    pyramids: dict[tuple[tuple[int, int], ...], int] = {}
    peers = []
    for one in explanations:
        scus = tuple((labels.setdefault(scu.label, len(labels)), scu.weight) for scu in one.scus)
        peers.append(
            {
                "system": place[one.system],
                **_text(one.peer.text, analysis),
                **(_words(one.peer) if one.matches else {}),
                "matches": {
                    name: [_match(match, models[match.author, match.model.text]) for match in own]
                    for name, own in one.matches.items()
                },
                "pyramid": pyramids.setdefault(scus, len(pyramids)),
                **_verdicts(one),
                "fragments": [
                    [*part.span, part.words, part.origin.source, *part.origin.span]
                    for part in one.fragments
                ],
                "claims": list(map(_claim, one.claims)),
            }
        )
    return as_json(
        {
            "peers": peers,
            "models": [
                {
                    "name": name,
                    **_text(text, analysis),
                    **(_words(read[text]) if text in read else {}),
                }
                for name, text in zip(authors, topic.models, strict=True)
            ],
            "sources": [
                {"name": name or str(at), **_text(text, analysis.unicode.whole)}
                for at, (name, text) in enumerate(
                    zip(topic.documents, topic.sources, strict=True), 1
                )
            ],
            "labels": list(labels),
            "pyramids": list(pyramids),
            "uncached": [measure.name for measure in explained.uncached],
        }
    )


def _matches(explanation: Explanation) -> Sequence[Match]:
    return next(iter(explanation.matches.values()), [])


def _text(given: str, analysis: Analysis) -> Json:
    """As it was given, with the stretches that are not scored. A sentence marker ends a line."""
    if (cleaned := analysis.cleaned(given)) == given:
        return {"text": given}
    text = _TAG.sub(
        lambda tag: blank if set(blank := cleaned[slice(*tag.span())]) == {"\n"} else tag[0], given
    )
    differs = np.fromiter(map(ne, text, cleaned, strict=True), bool)
    edges = np.flatnonzero(np.diff(differs, prepend=False, append=False))
    return {"text": text, "unscored": edges.reshape(-1, 2).tolist()}


def _words(words: Words) -> Json:
    """`steps` lead from each start or end of a word to the next, in characters."""
    skipped = np.ones(len(words.spans), bool)
    skipped[words.counted] = False
    return {"steps": np.diff(words.spans.ravel(), prepend=0).tolist(), "skipped": _bits(skipped)}


def _match(match: Match, model: int) -> list[object]:
    """The model, the hits, its units, and on each side the words at which a mark begins."""

    def starts(words: Words, units: Ints) -> str:
        marked = np.zeros(len(words.spans), bool)
        marked[units[:, 0] if match.metric.n > 1 else units] = True
        return _bits(marked)

    sides = starts(match.peer, match.in_peer), starts(match.model, match.in_model)
    return [model, match.hits, match.model_units, *sides]


def _verdicts(explanation: Explanation) -> Json:
    """Many SCUs point at the same sentence, so each has the number of its span, or -1 for none."""
    spans: dict[Span, int] = {}
    verdicts = {
        method: [
            _bits(np.array([one.found for one in own], bool)),
            [spans.setdefault(one.span, len(spans)) if one.span else -1 for one in own],
            [hundredths(one.probability) for one in own if one.probability is not None],
        ]
        for method, own in explanation.verdicts.items()
    }
    return {"verdicts": verdicts, "spans": list(spans)}


def _claim(claim: Claim) -> Json:
    return {
        "span": claim.span,
        "chance": hundredths(claim.probability),
        "supported": claim.supported,
        "evidence": [[passage.source, *passage.span] for passage in passages_of(claim)],
        "unsourced": claim.unsourced,
    }


def _bits(mask: Bools) -> str:
    return base64.b64encode(np.packbits(mask).tobytes().rstrip(b"\0")).decode().rstrip("=")
