"""What a generator leaves in its output is not scored, and nothing else is taken for it."""

import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evalkit
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning import clean, is_suspect, steps, suspects, tidy
from evalkit.text.tokens import words

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice")

FROST = [
    "<pad> Frost came.</s><pad><pad>",
    "<s> Frost <unk> came. </s>",
    "[CLS] Frost came. [SEP] [PAD] [PAD]",
    "[unused0] Frost came. [unused1]",
    "Frost [X_SEP] came. <S_SEP>",
    "<extra_id_0> Frost came.<extra_id_1>",
    "<bos>Frost came.<eos>",
    "Frost came.<|endoftext|>",
    "Frost came.<｜end▁of▁sentence｜>",
    "</s>en_XX Frost came.</s>",
    "eng_Latn Frost came.",
    "__en__ Frost came.",
    "<|im_start|>assistant\nFrost came.<|im_end|>",
    "<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\nSum up.<|im_end|>\n"
    "<|im_start|>assistant\nFrost came.<|im_end|>",
    "<|begin_of_text|><|start_header_id|>assistant<|end_header_id|>\n\nFrost came.<|eot_id|>",
    "<start_of_turn>model\nFrost came.<end_of_turn>",
    "<|user|>\nSum up.<|end|>\n<|assistant|>\nFrost came.<|end|>",
    "<s>[INST] <<SYS>>Be brief.<</SYS>> Sum up. [/INST] Frost came.</s>",
    "Sum up. [/INST] Frost came.",
    "[INST] Frost came. [/INST]",
    "<|channel|>analysis<|message|>Be brief.<|end|><|start|>assistant<|channel|>final<|message|>"
    "Frost came.<|return|>",
    "<think>Keep it short.</think> Frost came.",
    "<thinking>\nKeep it\nshort.\n</thinking>\n\n<answer>Frost came.</answer>",
    "Keep it short.\n</think>\nFrost came.",
    "[THINK]Keep it short.[/THINK]Frost came.",
    "Frost came. <think>Was that all? I",
    "<p>Frost <b>came</b>.</p><br/>",
    "Frost\\nCame.",
    '{"summary": "Frost came."}',
    '```json\n{\n  "title": "Fr\\u006fst",\n  "key points": ["\\ncame."]\n}\n```',
    '<think>Use JSON.</think>{"summary": "\\"Frost\\"\\ncame."}',
    "-LRB- Frost -RRB- came &amp; .",
    "\x1b[1mFrost\x1b[0m came.",
    "1. Frost came.",
    "1. Frost\n2. came",
    "1) Frost\n1) came",
    "(a) Frost\n(b) came",
    "i. Frost\nii. came",
    "1. Frost. 2. Came.",
    "3. Frost\n4. came",
    "1.Frost\n2.Came",
    "1 . frost . 2 . came .",
    "1: Frost\n2: came",
    "I. Frost\nII. came",
    "１．Frost。２．came",
    "① Frost ② came",
    "1\ufe0f\u20e3 Frost\n2\ufe0f\u20e3 came",
    "assistant\n\nFrost came.",
    "system\nBe brief.\nuser\nSum up.\nassistant\nFrost came.",
    "### Instruction:\nSum up.\n\n### Response:\nFrost came.",
    "Assistant: Frost came.<EOS_TOKEN>",
    "**1. Frost**\n   - came",
    "### 1. Frost\n> 2. came",
    "- [x] Frost\n- [ ] came",
    "```markdown\nFrost came.\n```",
    '[Frost](https://example.org/a_(b)?c=1 "Cold days") came.[^1]',
    "![Frost](ice.png) came. <https://example.org/ice>",
    "[Frost][1] came.\n\n[1]: https://example.org/ice",
    "**F**rost _came_.",
    "| Frost |\n|:--|\n| came |",
    "Fro@@ st ca@@ me.",
    "Fro ##st ca ##me.",
    "▁Fro st ▁ca me .",
    "▁Fro <0x73> <0x74> ▁came",
    "Fro st Ġca me Ġ.",
    "Fro st</w> came</w>",
    "Fro ￭st ca￭ me",
]


@pytest.mark.parametrize("peer", FROST)
def test_only_the_summary_is_scored(peer):
    assert words(clean(peer)) == ["frost", "came"]
    assert len(clean(peer)) == len(peer)
    assert evalkit.score_one(peer=peer, models="Frost came.")["rouge-1-f"] == 1


def test_a_batch_is_cleaned_as_single_texts_are():
    scores = evalkit.score(peers=FROST, models=FROST[::-1], metrics="rouge-2,words")
    assert (scores["rouge-2-f"] == 1).all() and (scores["words"] == 2).all()


@pytest.mark.parametrize(
    "text",
    [
        "1984 was cold.",
        "1984. It was cold.",
        "12. That was the number.",
        "3.5 million left.\n4.5 million stayed.",
        "The score was 2 to 1. Then it was 2. Nobody won.",
        "A <gap> and a [sic] and [1] and the [end] of it.",
        "If a<b and c>d, then 2*3*4 is 2**3**4.",
        "Models write <think> before they answer.",
        "The function snake_case_name is at www.example.org/a_b.",
        "A. Smith left.\nJ. Doe came.",
        "Mail ann@example.org about C# and #frost, or the ##th floor.",
        "It is in C:\\new\\notes for AT&T; R&D too.",
        "Ġanni u Ġużeppi marru l-Ġgantija.",
        "The Ġgantija temples are old.",
        "1. FC Köln gewinnt das Spiel und ist nun für eine Woche vorn.",
        "Frost came.\nuser\nfees rose.",
        "### Cause:\nFrost.\n### Response:\nThe city sent salt.",
        "Dead: 1. Hurt: 2. Missing: 1. ",
        "3. Mai war es kalt und nass.\n4. Mai ist es für die Stadt zu warm.",
        "1 - 0 was the score.",
        "H-1B visas rose, and S-300 missiles fell.",
    ],
)
def test_words_that_only_look_like_marks_stay(text):
    assert words(clean(text)) == words(text)
    assert evalkit.score_one(peer=text, models=text)["rouge-1-f"] == 1


@pytest.mark.parametrize(
    ("peer", "model", "measure", "value"),
    [
        ("1. Frost came.\n2. Pipes burst.", "Frost came. Pipes burst.", "rouge-1-f", 1),
        ("the light@@ house closed", "the lighthouse closed", "rouge-1-f", 1),
        ("Br ÃŒ cke Ġzu", "Br ÃŒ cke Ġzu", "rouge-1-f", 1),
        ("Die ĠBr Ã¼ cke Ġzu", "Die Brücke zu", "rouge-1-f", 1),
        ("Br&uuml;cke zu", "Brücke zu", "rouge-1-f", 1),
        ("<think>It was cold, so", "It was cold.", "rouge-1-f", 0),
        (
            "Summary:\nOwls hunt mice. Snow fell.",
            "Snow fell and owls hunt mice.",
            "rouge-l-r",
            5 / 6,
        ),
        ("Owls hunt. Mice hide.\n\nSnow fell.", "Mice hide, owls hunt, snow fell.", "rouge-l-f", 1),
        ("- Owls hunt mice\n- Snow fell", "Snow fell and owls hunt mice.", "rouge-l-r", 5 / 6),
        ("**Owls hunt mice.** Snow fell", "Snow fell and owls hunt mice.", "rouge-l-r", 5 / 6),
    ],
)
def test_values(peer, model, measure, value):
    assert evalkit.score_one(peer=peer, models=model)[measure] == pytest.approx(value)
    assert evalkit.score(peers=[peer], models=[model])[measure].item() == pytest.approx(value)


@pytest.mark.parametrize(
    "line",
    [
        "H-0\t-0.4312\tFrost came.",
        "D-12 -0.43 Frost came.",
        "S-0\tIt was cold.\nH-0\t-0.4\tFrost came.",
        "-0.43125\tFrost came.",
        "PRED 1: Frost came.",
        "0 ||| Frost came. ||| F0= -1.2 ||| -0.4",
    ],
)
def test_a_decoders_log_is_refused(line):
    with pytest.raises(evalkit.InputError, match="decoder's log"):
        evalkit.score(peers=[line], models=["Frost came."])
    with pytest.raises(evalkit.InputError, match="decoder's log"):
        evalkit.score_one(peer=line, models="Frost came.")


@pytest.mark.parametrize("profile", ["rouge155", "rouge-score"])
def test_the_programs_profiles_keep_their_numbers(profile):
    with pytest.warns(evalkit.Notice, match="letters of markers"):
        scores = evalkit.score(peers=FROST[:1], models=["Frost came."], profile=profile)
    assert scores["rouge-1-f"].item() == 0.5
    assert "splitter:rules1" in scores.signature


def test_the_run_says_what_it_removed():
    peers = ["<pad> Frost came.", "1. Frost\n2. came</s>", "- **Frost** came."]
    with warnings.catch_warnings(record=True, action="always") as caught:
        evalkit.score(peers=peers, models=["<t> Frost came. </t>"] * 3, metrics="rouge-1,words")
    said = sorted(str(one.message).partition(":")[0] for one in caught)
    assert said == ["removed list numbers from 1 peer", "removed special tokens from 2 peers"]


def test_limits_count_only_what_is_scored():
    text = "<think>Keep it short.</think>\n- **Fro@@ st** came early."
    assert tidy(Analysis(max_words=2).scored(text)) == "Frost came"
    assert tidy(Analysis(max_bytes=8).scored(text)) == "Frost ca"


def test_explanations_mark_the_text_as_given():
    peer = "<pad> 1. The light@@ house closed.</s>"
    (match,) = evalkit.explain(peer=peer, models="lighthouse", metrics="rouge-1").matches["rouge-1"]
    assert match.phrases() == [("light@@ house", "lighthouse")]


BITS = [*"<>[]()*_`#|\\\n\t .-&;▁Ġ1a", "<think>", "</think>", "<|user|>", "@@ ", "2. ", "[/INST]"]


@given(st.lists(st.lists(st.sampled_from(BITS) | st.sampled_from(FROST)).map("".join), max_size=4))
def test_offsets_hold_and_a_batch_finds_every_suspect(texts):
    assert all(len(after) == len(text) for text in texts for _, after in steps(text))
    assert suspects(texts) == [at for at, text in enumerate(texts) if is_suspect(text)]


def test_the_escapes_of_a_json_answer_give_whole_characters():
    assert tidy(clean(r'{"a": "\ud83d\ude00 \u5317\u4eac \ud83d"}')) == '"😀 北京 ?"}'
