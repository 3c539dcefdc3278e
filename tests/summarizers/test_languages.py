from dataclasses import replace

import pytest

from evalkit.errors import InputError, Notice
from summarizers import SYSTEMS, crossval, load_model, read_corpus, summarize, train
from tests.summarizers.topics import topic_of

GERMAN = (
    "Am 3. Oktober feierte die Stadt z. B. mit ca. 500 Gästen. Das war also nicht alles. "
    "Die Häuser am Fluss sind alt."
)
CHINESE = ["今天天气很好。政府帮助农民。政府修建公路。", "居民欢迎公路。小猫在睡觉。"]


def test_the_language_decides_sentences_and_stems():
    assert summarize([GERMAN], "lead", max_sentences=1, language="de")["1"].endswith("Gästen.")
    found = summarize([GERMAN], "lexsum", query="das Haus", max_sentences=1, language="German")
    assert found == {"1": "Die Häuser am Fluss sind alt."}
    assert "war also nicht" in summarize([GERMAN], "cover", language="de")["1"]


def test_the_option_is_suggested():
    with pytest.warns(Notice, match="give --language de"):
        read_corpus(["Die Stadt hat sich mit den Gästen auf das Fest gefreut, und es ist schön."])


@pytest.mark.filterwarnings("ignore::evalkit.errors.Notice")
@pytest.mark.parametrize(
    "name",
    "lexrank textrank lexsum semsum lexchain classy cover oracle svc-marcu".split(),  # noqa: SIM905
)
def test_chinese_is_read_by_words(name):
    topic = topic_of("", *CHINESE, words=3, models={"A": "政府修建公路。"}, language="zh")
    system = train([topic], name) if name == "svc-marcu" else name
    (summary,) = summarize([topic], system).values()
    assert summary in ("政府帮助农民。", "政府修建公路。")


def test_a_trained_system_keeps_its_language(tmp_path):
    train(
        CHINESE,
        "svc-marcu",
        models=["政府修建公路。", "欢迎公路。"],
        language="zh",
        output=tmp_path / "m",
    )
    assert "公路" in load_model(tmp_path / "m").vocabulary_.words
    assert summarize(CHINESE, model=tmp_path / "m", max_words=3)["2"] == "居民欢迎公路。"


def test_crossval_scores_in_the_language():
    result = crossval([GERMAN] * 2, "lead", models=["Das Haus."] * 2, folds=2, language="de")
    assert "language:de" in result.scores.signature


def test_what_cannot_work_is_refused():
    topic = topic_of("", GERMAN, language="de")
    for name in ("qasum", "defqa", "uam"):
        with pytest.raises(InputError, match="patterns are English"):
            SYSTEMS[name].predict([topic])
    with pytest.raises(InputError, match="several languages"):
        summarize([topic, replace(topic, name="u", language="fr")], "lexrank")
    with pytest.raises(InputError, match="choose from"):
        read_corpus([GERMAN], language="xx")
