"""Pyramids and labels go out as tables, are edited, and come back."""

import math

import pandas as pd
import pytest

import evalkit
from evalkit import InputError, Notice
from evalkit.formats.scu_tables import label_table, scu_table
from pyramid.scus import from_labels

AWKWARD = ["=1+1 owls", "'=quoted", ' "Run,"\tshe\nsaid', "0012", "_x000D_ très", "['a b', 'c d']"]


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.xlsx"])
def test_cells_stay_text(write, name):
    pyramids = {"01": from_labels(AWKWARD), "-x": from_labels(["Snow fell."])}
    write({name: scu_table(pyramids, name)})
    assert evalkit.read_pyramids(name) == pyramids
    if name == "t.csv":
        assert pd.read_csv(name)["scu"][0] == "'=1+1 owls"


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_ducs_pyramids_and_annotations_lose_nothing(write, data, name):
    pyramids = evalkit.read_pyramids(data / "duc2007-update-sample/pyramids")
    write({name: scu_table(pyramids, name)})
    assert evalkit.read_pyramids(name) == pyramids
    peers = evalkit.read_annotations(sorted(data.glob("duc2006/annotations/*"))[::60])
    write({name: label_table(peers, name)})
    assert evalkit.read_annotations(name) == peers


def test_a_plain_table_is_a_pyramid(write):
    write({"t.csv": "Topic;SCU;Weight\nb;Owls hunt mice.;3\nb;Bees buzz.;\na;Snow fell.;1\n"})
    for given in ("t.csv", pd.read_csv("t.csv", sep=";")):
        peers = {"x": {"a": "Rain.", "b": "Owls hunt mice."}}
        pyramid = evalkit.read_campaign(peers=peers, pyramids=given).pyramids["b"]
        assert [(s.label, s.weight) for s in pyramid.scus] == [
            ("Owls hunt mice.", 3),
            ("Bees buzz.", 1),
        ]
        assert len(pyramid.models) == 3
    write({"t.csv": "topic,scu,weight\na,Snow fell.,0.5\n"})
    with pytest.raises(InputError, match=r"line 2: weight is '0.5'"):
        evalkit.read_pyramids("t.csv")


def test_edits_win(write, fixtures):
    built = evalkit.build_pyramids(models=fixtures / "models")["storm"]
    write({"t.csv": scu_table({"storm": built}, "t.csv")})
    sheet = pd.read_csv("t.csv")
    sheet.loc[0, ["scu", "weight"]] = "Corrected.", 1
    sheet.loc[len(sheet), ["topic", "scu", "weight"]] = "storm", "Added.", 2
    sheet.drop(1)[::-1].to_csv("t.csv")
    added, *kept, corrected = evalkit.read_pyramids("t.csv")["storm"].scus
    assert [(s.label, s.weight) for s in (corrected, added)] == [("Corrected.", 1), ("Added.", 2)]
    assert tuple(kept[::-1]) == built.scus[2:]
    sheet.drop(0).to_csv("t.csv")
    with pytest.warns(Notice, match="models are gone"):
        assert len(evalkit.read_pyramids("t.csv")["storm"].models) == len(built.models)
    sheet.assign(weight=99).to_csv("t.csv")
    with pytest.raises(InputError, match="the weight is 99"):
        evalkit.read_pyramids("t.csv")


LABELS = """topic,system,scu,weight,present
t,a,Owls hunt.,2,no
t,a,Mice hide.,1,yes
t,a,Snow fell.,1,0
t,b,Snow fell.,1,0
t,b,Mice hide.,1,0
t,b,Owls hunt.,2,1
"""


def test_labels_from_a_spreadsheet(write):
    write({"t.csv": LABELS})
    with pytest.warns(Notice, match="manpan1 is empty"):
        scores = evalkit.manual_scores("t.csv")
    # Two models have two SCUs each, and the best two weigh 3.
    assert scores["manpan2"].tolist() == [1 / 3, 2 / 3]
    assert all(map(math.isnan, scores["manpan1"]))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (LABELS.replace("t,b,Snow fell.,1,0\n", ""), "system b has no row for the SCU of .*line 4"),
        (LABELS.replace("yes", ""), "line 3: no present"),
        (LABELS.replace("yes", "maybe"), "line 3: present is 'maybe'"),
        (LABELS.replace("2,1", "3,1"), "line 2 and .*line 7 differ"),
        (LABELS + "t,b,Owls hunt.,2,0", "twice"),
    ],
)
def test_mistakes_in_labels(write, labels, message):
    write({"t.csv": labels})
    with pytest.raises(InputError, match=message):
        evalkit.read_annotations("t.csv")
