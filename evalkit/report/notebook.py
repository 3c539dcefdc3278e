"""`Scores` and explanations in a notebook: plain HTML, without scripts, for any theme."""

from evalkit.explanations import marks
from evalkit.explanations.explanation import Explanation
from evalkit.report.markup import render
from evalkit.report.standings import Resampling, how_averaged, leading_measure, standings_from
from evalkit.scoring.metrics import measures_of
from evalkit.scoring.scores import Scores
from evalkit.study.tables import load_scores

_MOST_ROWS = 60


def scores_html(scores: Scores) -> str:
    """The leaderboard, with intervals."""
    table = load_scores(scores)
    columns = {one.measure: one for one in standings_from(table, scores.measures, scores.intervals)}
    leader = columns[leading_measure(table, None)]
    return render(
        "scores.html",
        scores=scores,
        metrics={name: measures_of(name) for name in scores.settings.metrics},
        columns=columns,
        leader=leader,
        shown=leader.order[:_MOST_ROWS],
        method=how_averaged(table, Resampling(scores.settings.resamples, scores.settings.seed)),
    )


def explanation_html(explanation: Explanation, mark: str | None) -> str:
    return render(
        "explanation.html",
        explanation=explanation,
        matches=explanation.marking(mark),
        marks=marks,
        measures_of=measures_of,
    )
