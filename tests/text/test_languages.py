"""Characters, and what a language chooses. The texts are model-written."""

import json
import unicodedata
import warnings
from collections import Counter

import pytest

import evalkit
from evalkit.text.guessing import guess_language
from evalkit.text.languages import LANGUAGES, function_words, word_lists
from evalkit.text.stems import stem, stop_words
from evalkit.text.tokens import spans, words

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice")


def rouge_1(peer, model, **options):
    """By the single call and by the batch, which must agree."""
    one = evalkit.score_one(peer=peer, models=model, **options)["rouge-1-f"]
    beside = evalkit.score(peers=[peer, "The owls"], models=[model, "the owl"], **options)
    assert beside["rouge-1-f"][0, 0] == pytest.approx(one)
    return one


@pytest.mark.parametrize(
    ("peer", "model"),
    [
        *(
            (f"Brü{char}cke zu", "Brücke zu")
            for char in "\xad\u200b\u200d\u200e\u2060\ufeff\U000e0041"
        ),
        ("Bru\xad\u0308cke", "Brücke"),
        ("İki gemi battı", "iki gemi battı"),
        ("ذَهَبَ الوَلَدُ", "ذهب الولد"),
        ("ذهـــب", "ذهب"),
        ("שָׁלוֹם עוֹלָם", "שלום עולם"),
        ("за́мок закры́т, ещё", "замок закрыт, еще"),
        ("می\u200cرود", "میرود"),
        ("ฝน\u200bตก\u200bหนัก", "ฝนตกหนัก"),
    ],
)
def test_invisible_characters_and_optional_marks(peer, model):
    assert rouge_1(peer, model) == 1


@pytest.mark.parametrize(("one", "other"), [("schön", "schon"), ("мой", "мои"), ("दिन", "दान")])
def test_marks_that_make_another_word_stay(one, other):
    assert rouge_1(one, other) == 0


def test_no_format_character_splits_a_word():
    formats = [char for char in map(chr, range(0xF0000)) if unicodedata.category(char) == "Cf"]
    assert words(" ".join(f"Brü{char}cke" for char in formats)) == ["brücke"] * len(formats)


def test_spans_cover_what_was_folded_away():
    text = "Brü\xadcke, ذَهَبَ น้ำท่วม"
    assert [text[a:b] for a, b in spans(text)] == ["Brü\xadcke", "ذَهَبَ", "น้ำ", "ท่วม"]


def test_a_word_limit_counts_the_words_that_are_scored():
    text = "北京今天下大雪。交通瘫痪，学校停课。"
    assert rouge_1(text, "北京今", max_words=3) == 1
    assert rouge_1(text, "北京今天下", max_words=3, language="zh") == 1
    assert evalkit.score_one(peer=text, metrics="words", max_words=3, language="zh") == {"words": 3}
    assert rouge_1("ฝนตกหนักที่กรุงเทพ", "ฝน", max_words=1) == 1


def test_unrelated_thai_sentences_share_no_word():
    assert rouge_1("นักเรียนอ่านหนังสือในห้องสมุด", "รัฐบาลประกาศขึ้นราคาน้ำมันพรุ่งนี้") == 0


@pytest.mark.parametrize(
    ("language", "peer", "model"),
    [
        ("de", "Häuser brannten", "Haus brannte"),
        ("es", "los niños cantaban", "los niño cantaba"),
        ("fr", "les chevaux mangeaient", "le cheval mangeait"),
        ("ru", "новые книги", "новая книга"),
        ("tr", "IRMAK kitapları", "ırmak kitap"),
        ("ar", "الكتاب", "كتاب"),
    ],
)
def test_a_language_brings_its_stems(language, peer, model):
    assert rouge_1(peer, model, language=language) == 1 > rouge_1(peer, model, stem=False)


def test_stop_words_and_case_are_the_languages_own():
    assert rouge_1("Der Hund und die Katze", "Hund, Katze", language="de", stopwords="drop") == 1
    assert rouge_1("KIR", "kir", language="tr") == 0


def test_words_in_chinese_and_japanese():
    assert words("北京今天下大雪", language="zh") == ["北京", "今天", "下", "大雪"]
    assert words("東京の大雪とiPhone15", language="ja") == ["東京", "の", "大雪", "と", "iphone15"]
    assert rouge_1("北京大雪", "南京大雨") == 0.5
    assert rouge_1("北京大雪", "南京大雨", language="zh") == 0
    assert rouge_1("北 京 大 雪", "北京大雪", language="zh") == 1


def test_text_that_is_segmented_already():
    assert rouge_1("北京大学 停课", "北京 大学 停课", segmented=True) == pytest.approx(0.4)
    assert rouge_1("ฝนตก หนัก", "ฝน ตก หนัก", segmented=True, language="th") == pytest.approx(0.4)


def test_english_stems_and_stop_words_spare_other_languages():
    assert stem("mais") == "mai"
    assert rouge_1("mais", "Il est parti en mai avec une amie.") == 0
    assert rouge_1("war", "Es war kalt und wir sind nach Hause.", stopwords="drop") > 0
    scores = evalkit.score(peers=["mais", "owls"], models=["Elle est dans une mai", "an owl"])
    assert scores["rouge-1-p"].tolist() == [[0, 1]]


def test_the_run_suggests_the_language():
    texts = {"peers": ["Es schneit."], "models": ["Es ist kalt, und die Stadt ist still."]}
    with pytest.warns(evalkit.Notice, match="in German: give --language de"):
        evalkit.score(**texts)
    with warnings.catch_warnings(action="error"):
        evalkit.score(**texts, language="de")


def test_codes_and_signatures():
    texts = {"peers": ["Häuser"], "models": ["Haus"]}
    first = evalkit.score(**texts, language="de-AT")
    assert "|language:de|" in first.signature and "snowballstemmer-" in first.signature
    assert evalkit.score(**texts, signature=first.signature)["rouge-1-f"].item() == 1
    with pytest.raises(evalkit.InputError, match=r"unknown language 'xx': choose from af, .*zh"):
        evalkit.score(**texts, language="xx")
    with pytest.raises(evalkit.InputError, match="only ASCII"):
        evalkit.score(**texts, language="de", profile="rouge-score")


def test_every_language_works_and_its_lists_are_spelt_as_tokens():
    for code in LANGUAGES:
        assert evalkit.score_one(peer="Kamo 山", models="kamo 山", language=code)["rouge-1-f"] == 1
        assert code == "en" or function_words(code) <= stop_words(code)
    for code, listed in word_lists("function-words.txt").items():
        assert {word for word in listed if words(word, "segmented", code) != [word]} <= {"၏"}


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (None, "oscar de la hoya beats floyd mayweather in las vegas"),
        (None, "Van der Merwe, De Villiers, Du Plessis lead"),
        (None, "José Ramírez, Zoë Müller win café prize"),
        (None, "Men die in war over Los Angeles van"),
        (None, "Xi says 加油"),
        (None, ""),
        ("fr", "Le maire a fermé le pont après la tempête"),
        ("de", "Die Stadt schließt die Brücke nach dem Sturm"),
        ("es", "El alcalde cerró el puente tras la tormenta"),
        ("it", "Il sindaco ha chiuso il ponte dopo la tempesta"),
        ("pt", "O prefeito fechou a ponte após a tempestade e não voltou"),
        ("nl", "De brug is na de storm gesloten voor het verkeer"),
        ("tr", "Belediye fırtınadan sonra köprüyü kapattı ve bir açıklama yaptı"),
        ("ru", "Мэр закрыл мост после бури"),
        ("uk", "Мер закрив міст після бурі"),
        ("ar", "أغلق العمدة الجسر بعد العاصفة"),
        ("hi", "तूफ़ान के बाद पुल बंद है"),
        ("zh", "iPhone 销量下降"),
        ("ja", "嵐の後に橋が閉鎖された"),
        ("th", "ฝนตกหนัก"),
        ("und", "ქარიშხლის შემდეგ ხიდი დაიკეტა"),
    ],
)
def test_guessing(code, text):
    assert guess_language(text) == code


@pytest.mark.parametrize(
    ("folder", "code", "share"),
    [
        ("rose-xsum", None, 1),
        ("rose-cnndm", None, 1),
        ("multi-de", "de", 0.9),
        ("multi-ru", "ru", 0.9),
    ],
)
def test_guessing_on_real_models(data, folder, code, share):
    lines = (data / "judged" / folder / "models.jsonl").read_text("utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    guesses = Counter(guess_language(*[text] if isinstance(text, str) else text) for text in texts)
    assert guesses[code] >= share * len(texts)


def test_a_german_sentence_is_one():
    text = "Am 3. Oktober feierte die Stadt z. B. mit ca. 500 Gästen."
    assert evalkit.score_one(peer=text, metrics="sentences", language="de") == {"sentences": 1}


def test_aligning_in_a_language():
    sentence = "Am 3. Oktober feierte die Stadt z. B. mit ca. 500 Gästen."
    inputs = {"docs": {"t": f"Es regnete. {sentence}"}, "peers": {"a": {"t": sentence}}}
    (link,) = evalkit.align(**inputs, language="de").links
    assert [source.text for source in link.sources] == [sentence]
