"""Writing pyramids and annotations for a person to correct: as DUCView's files, or as a table."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from evalkit.errors import InputError, check_choice, some
from evalkit.formats.files import PathLike, list_folder, read_bytes, suffix
from evalkit.formats.records import is_table, read_records
from evalkit.formats.scu_tables import AnnotatedPeer, label_table, scu_table
from evalkit.formats.sheets import sheet_bytes
from evalkit.metrics.pyramid_reading import reading_of
from evalkit.output import check_distinct, check_output, replacing
from evalkit.progress import progress_bar
from evalkit.pyramids.matches import METHODS, matcher_for, pyramid_metric
from evalkit.readers.campaigns import Reading, read_campaign, read_models
from evalkit.readers.pyramids import blaming, load_pyramids, pan_path, pyr_path, read_annotations
from evalkit.scoring.batch import Pyramids
from evalkit.scoring.signature import pyramids_kind
from pyramid.ducview import annotation_xml, pyramid_xml
from pyramid.scus import Pyramid


def build_pyramids(
    *,
    models: object,
    data: object = None,
    output: PathLike | None = None,
    overwrite: bool = False,
    language: str | None = None,
    sentences: str | None = None,
    **reading: Unpack[Reading],
) -> dict[str, Pyramid]:
    """Build each topic's pyramid from its models.

    `output` and `overwrite` are as in `write_pyramids`, and the rest as in `evalkit.score`.
    """
    analysis = pyramid_metric("auto", language=language, sentences=sentences).analysis
    if output is not None:
        _check(output)
    campaign, pyramids = read_models(models, data, **reading), {}
    with progress_bar(len(campaign.topics), "topics") as advance:
        for topic in campaign.by_topic():
            with blaming(f"topic {topic.name}"):
                pyramid = reading_of(topic.models, analysis).pyramid(topic.authors, topic.models)
            if not pyramid.scus:
                raise InputError(f"topic {topic.name} has no model with words: give it one")
            pyramids[topic.name] = pyramid
            advance(1)
    if output is not None:
        _write(_pyramid_files(pyramids, output), overwrite, [models if data is None else data])
    return pyramids


def annotate(
    *,
    peers: object,
    pyramids: Pyramids,
    output: PathLike,
    models: object = None,
    data: object = None,
    method: str = "autopan",
    overwrite: bool = False,
    threshold: float | None = None,
    embeddings: PathLike | None = None,
    checker: Any = None,
    device: str | None = None,
    language: str | None = None,
    sentences: str | None = None,
    **reading: Unpack[Reading],
) -> list[Path]:
    """Mark the SCUs in each peer that has a pyramid, as a first pass, and give the paths written.

    `method` is `autopan`, `softpan` or `sempan`. `output` and `overwrite` are as in
    `write_annotations`, and the rest as in `evalkit.score`.
    """
    check_choice("method", method, METHODS)
    options = {"threshold": threshold, "embeddings": embeddings, "checker": checker}
    options |= {"device": device, "language": language, "sentences": sentences}
    metric = matcher_for(method, pyramids_kind(pyramids), **options)
    _check(output)
    campaign = read_campaign(data, peers=peers, models=models, pyramids=pyramids, **reading)
    annotated = []
    with progress_bar(len(campaign.topics), "topics") as advance:
        for topic in campaign.by_topic():
            for system, match in zip(topic.systems, metric.match(topic), strict=True):
                if match is not None:
                    annotated.append(
                        AnnotatedPeer(system, topic.name, "", match.annotation(method))
                    )
            advance(1)
    inputs = [pyramids, *([peers, models] if data is None else [data])]
    return _write(_annotation_files(annotated, output), overwrite, inputs)


def write_pyramids(pyramids: Pyramids, output: PathLike, *, overwrite: bool = False) -> list[Path]:
    """Write pyramids, and give the paths written. `read_pyramids` gives the same pyramids back.

    Args:
        pyramids: `{topic: Pyramid}`, or any other form that `evalkit.score` takes.
        output: A `.csv`, `.tsv` or `.xlsx` table with a row for each SCU, or a folder for a `.pyr`
            file for each topic.
        overwrite: Replace files that differ, although they may hold a person's corrections.
    """
    _check(output)
    return _write(_pyramid_files(load_pyramids(pyramids), output), overwrite, [pyramids])


def write_annotations(
    annotations: Iterable[AnnotatedPeer], output: PathLike, *, overwrite: bool = False
) -> list[Path]:
    """Write annotated peers, and give the paths written. `read_annotations` gives them back.

    Args:
        annotations: What `read_annotations` gives.
        output: A `.csv`, `.tsv` or `.xlsx` table with a row for each peer and SCU, or a folder for
            a `.pan` file for each peer.
        overwrite: Replace files that differ, although they may hold a person's corrections.
    """
    _check(output)
    return _write(_annotation_files(annotations, output), overwrite, [])


def convert(inputs: Sequence[Path], output: PathLike, overwrite: bool) -> list[Path]:
    """Pyramids or annotations, whichever the inputs hold, in the form that `output` names."""
    _check(output)
    if any(map(_holds_annotations, inputs)):
        return _write(_annotation_files(read_annotations(inputs), output), overwrite, inputs)
    pyramids: dict[str, Pyramid] = {}
    for path in inputs:
        more = load_pyramids(path)
        if twice := sorted(more.keys() & pyramids.keys()):
            raise InputError(f"{path} has a second pyramid for topic {some(twice)}: give only one")
        pyramids |= more
    return _write(_pyramid_files(pyramids, output), overwrite, inputs)


def _holds_annotations(path: Path) -> bool:
    if path.is_dir():
        return any(suffix(entry.path) == ".pan" for entry in list_folder(path))
    if not is_table(path):
        return suffix(path) == ".pan"
    try:
        return any(read_records(path, ["present"]).rows)
    except InputError:  # reading it as SCUs will say what is wrong with it, if anything is
        return False


def _check(output: PathLike) -> None:
    """Refuse before the work what could not be written after it."""
    check_output(output, [])
    if is_table(output):
        sheet_bytes([], output)
    elif Path(output).is_file() or suffix(output) in (".pyr", ".pan"):
        raise InputError(f"cannot write to {output}: give a folder, or a .csv, .tsv or .xlsx file")


def _pyramid_files(pyramids: Mapping[str, Pyramid], output: PathLike) -> dict[Path, bytes]:
    if is_table(output):
        return {Path(output): scu_table(pyramids, output)}
    return {pyr_path(output, topic): pyramid_xml(one) for topic, one in pyramids.items()}


def _annotation_files(peers: Iterable[AnnotatedPeer], output: PathLike) -> dict[Path, bytes]:
    if is_table(output):
        return {Path(output): label_table(peers, output)}
    return {
        pan_path(output, system, topic, one.pyramid, annotator): annotation_xml(one)
        for system, topic, annotator, one in peers
    }


def _write(files: Mapping[Path, bytes], overwrite: bool, inputs: Sequence[object]) -> list[Path]:
    """Write all the files or none. One that differs may hold a person's corrections."""
    check_distinct(files)
    there = {path: read_bytes(path) == content for path, content in files.items() if path.exists()}
    changed = [path for path, is_same in there.items() if not is_same]
    for path in changed:
        check_output(path, inputs)
    if changed and not overwrite:
        raise InputError(
            f"{some(changed, 3)} would be replaced, with any corrections made there: "
            "write somewhere else, or give --overwrite"
        )
    for path, content in files.items():
        if not there.get(path):
            with replacing(path, binary=True) as file:
                file.write(content)
    return list(files)
