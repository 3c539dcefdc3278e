"""The names of the DUC systems."""

from summarizers.duc.cover import Cover
from summarizers.duc.mlsum import MlSum
from summarizers.duc.retrieval import LexSum, SemSum
from summarizers.summarizer import Summarizer

SYSTEMS: dict[str, Summarizer] = {
    "lexsum": LexSum(),
    "semsum": SemSum(),
    "mlsum": MlSum(),
    "mlsum-auto": MlSum(negatives="auto"),
    "mlsum-models": MlSum(positives="models"),
    "mlsum-models-auto": MlSum(positives="models", negatives="auto"),
    "mlsum-poly1": MlSum(kernel="poly", degree=1),
    "mlsum-poly2": MlSum(kernel="poly", degree=2),
    "mlsum-poly3": MlSum(kernel="poly", degree=3),
    "cover": Cover(),
}
