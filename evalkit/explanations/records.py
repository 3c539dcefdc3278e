"""An explanation as plain data, for programs. Spans are offsets in the texts as they were given."""

import math
from collections.abc import Sequence
from typing import Any

from evalkit.metrics.findings import Findings, Passage, Span
from evalkit.rouge.hits import Match
lazy from pyramid.matching import Verdict

type Record = dict[str, Any]


def record_of(found: Findings, peer: str, sources: Sequence[str]) -> Record:
    """Every key is there, and is empty where no metric finds its kind."""

    def passage(one: Passage) -> Record:
        return {"source": one.source, **_stretch(sources[one.source], one.span)}

    return {
        "peer": peer,
        "scores": {name: None if math.isnan(x) else float(x) for name, x in found.scores.items()},
        "matches": {name: list(map(_match, own)) for name, own in found.matches.items()},
        "scus": [
            {
                "label": scu.label,
                "weight": scu.weight,
                "verdicts": {name: _verdict(own[at], peer) for name, own in found.verdicts.items()},
            }
            for at, scu in enumerate(found.scus)
        ],
        "fragments": [
            {**_stretch(peer, one.span), "words": one.words, "origin": passage(one.origin)}
            for one in found.fragments
        ],
        "claims": [
            {
                **_stretch(peer, claim.span),
                "probability": float(claim.probability),
                "supported": bool(claim.supported),
                "evidence": list(map(passage, claim.evidence)),
                "unsourced": [_stretch(peer, span) for span in claim.unsourced],
            }
            for claim in found.claims
        ],
        "notes": dict(found.notes),
    }


def _stretch(text: str, span: Span | None) -> Record:
    return {"span": span and list(map(int, span)), "text": span and text[slice(*span)]}


def _match(match: Match) -> Record:
    counts = {"hits": match.hits, "model_units": match.model_units, "peer_units": match.peer_units}
    return {"author": match.author, **counts, "phrases": list(map(list, match.phrases()))}


def _verdict(verdict: Verdict, peer: str) -> Record:
    sureness = {"found": bool(verdict.found), "probability": verdict.probability}
    return sureness | _stretch(peer, verdict.span)
