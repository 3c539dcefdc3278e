"""The layer of each checkpoint that BERTScore's authors found to agree best with people."""

from pathlib import Path

from evalkit.errors import InputError

LAYERS = {
    "FacebookAI/roberta-base": 10,
    "FacebookAI/roberta-large": 17,
    "FacebookAI/roberta-large-mnli": 19,
    "FacebookAI/xlm-roberta-base": 9,
    "FacebookAI/xlm-roberta-large": 17,
    "albert/albert-base-v2": 9,
    "albert/albert-xxlarge-v2": 8,
    "allenai/scibert_scivocab_uncased": 8,
    "dbmdz/bert-base-turkish-cased": 10,
    "distilbert/distilbert-base-multilingual-cased": 5,
    "distilbert/distilbert-base-uncased": 5,
    "distilbert/distilroberta-base": 5,
    "facebook/bart-base": 6,
    "facebook/bart-large": 10,
    "facebook/bart-large-cnn": 10,
    "facebook/bart-large-mnli": 11,
    "google-bert/bert-base-chinese": 8,
    "google-bert/bert-base-multilingual-cased": 9,
    "google-bert/bert-base-uncased": 9,
    "google-bert/bert-large-uncased": 18,
    "google-t5/t5-base": 11,
    "google-t5/t5-large": 23,
    "google-t5/t5-small": 6,
    "microsoft/deberta-base-mnli": 9,
    "microsoft/deberta-large-mnli": 18,
    "microsoft/deberta-v3-base": 9,
    "microsoft/deberta-v3-large": 12,
    "microsoft/deberta-xlarge-mnli": 40,
    "microsoft/mdeberta-v3-base": 10,
    "microsoft/mpnet-base": 8,
}
_BY_SHORT_NAME = {name.partition("/")[2]: name for name in LAYERS}


def full_name(name: str) -> str:
    """`roberta-large`, as `bert-score` spells it, is `FacebookAI/roberta-large` on the hub."""
    return name if Path(name).is_dir() else _BY_SHORT_NAME.get(name, name)


def best_layer(name: str) -> int:
    """A folder counts as the checkpoint that it is named after."""
    if known := _BY_SHORT_NAME.get(Path(name).name.partition("@")[0]):
        return LAYERS[known]
    raise InputError(
        f"BERTScore's best layer is not known for {name}: give one, as in bertscore:{name}:9"
    )
