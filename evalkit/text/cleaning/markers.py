"""What toolkits and chat templates write around a text: tokens, tags, reasoning and prompts."""

import re
lazy import html
lazy import json

from evalkit.text.cleaning.blanks import GLUE, blank_out, has_words, overwrite

SENTENCE_MARKERS = "<(?:/?t|n|q)>"

_THOUGHT = r"(?:seed:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis)"
_THOUGHT_OPENS = (
    rf"(?i:<{_THOUGHT}>)|\[THINK\]|<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel>thought"
    "|◁think▷"
)
_THOUGHT_CLOSES = (
    rf"(?i:</{_THOUGHT}>)|\[/THINK\]|<\|(?:end_of_thought|END_THINKING)\|>|<channel\|>|◁/think▷"
)

_ROLE = "system|developer|user|human|assistant|model|chatbot|tool|ipython|analysis|commentary|final"
_ANSWERING = re.compile("assistant|model|chatbot|final|response|/inst").search
_TURN_OPENS = (
    rf"(?i:(?:<\|(?:im_start|start|channel|start_header_id|header_start|start_of_role)\|>"
    rf"|<start_of_turn>|<\|turn>) ?(?:{_ROLE})\b|<[|｜](?:{_ROLE})(?:_token)?[|｜]>)"
    r"|\[/?INST\]|\[SYSTEM_PROMPT\]|<<SYS>>|\A\s*+(?:Assistant|ASSISTANT):"
    # Alpaca's headings; and a role alone on its line, as is left when special tokens are skipped.
    r"|(?m:^### (?:Instruction|Human|User|Response|Assistant):"
    r"|^(?:system|user|assistant|model)\r?\n)"
)
_TURN_CLOSES = (
    r"<\|(?:im_end|end|eot|eot_id|end_of_text|END_OF_TURN_TOKEN)\|>|<end_of_turn>|<turn\|>"
    r"|\[/SYSTEM_PROMPT\]|$"
)

# These stand in the place of a word, and the others at the edge of a sentence.
_IN_A_SENTENCE = (
    r"(?i:<(?:pad|unk|oov|mask|blank|extra_id)(?:_?\d+|_token)?>|\[(?:pad|unk)\])|\[[gs]?MASK\]"
    r"|@@(?:UNKNOWN|PADDING)@@|\b_(?:UNK|PAD)\b"
)
_AT_AN_EDGE = (
    r"(?i:</?(?:s|bos|eos|sos|eot|eod|eop|sop|cls|sep|[sx]_sep|sent|unused|nl|newline)(?:_?\d+|_token)?>"
    r"|<(?:2[a-z]{2}|go|start|end|stop|(?:start|end)_of_[a-z]+|(?:start|end)oftext)>"
    r"|\[(?:cls|sep|x_sep|eos|bos|sos|unused\d+)\])|\[(?:START|STOP|END|/SYSTEM_PROMPT)\]"
    r"|<[|｜][^|｜<>\s]{1,40}[|｜]>|<turn\|>|<</SYS>>|\b_(?:GO|EOS)\b|@(?:start|end)@|NEWLINE_CHAR"
    # The language codes of mBART, NLLB and M2M-100, which start a decoder's output.
    r"|(?<![^\s>])[a-z]{2}_XX\b|\A(?:\s|</?s>)*+"
    r"(?:[a-z]{2}_[A-Z]{2}|[a-z]{3}_[A-Z][a-z]{3}|__[a-z]{2}__)(?!\S)"
)

_COMMENT = r"<!--[^<>]*-->"
_ATTRIBUTES = r"""(?: +[a-z-]+=(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>"']++))*+ ?/?"""
_BLOCK_TAGS = rf"(?i)</?(?:p|br|hr|div|[uo]l|li|h[1-6]|blockquote|pre|table|t[rdh]){_ATTRIBUTES}>"
_INLINE_TAGS = rf"(?i)</?(?:a|b|i|u|em|strong|span|code|mark|su[bp]){_ATTRIBUTES}>"
_WRAPPERS = ("summary", "answer", "output", "response", "result", "final_answer")
_KEY = r'"[\w -]{1,40}"\s*+:'
_JSON_ESCAPE = r'\\["\\/nrt]|(?:\\u[\da-fA-F]{4})++'  # in runs, since an emoji takes two

# A line of the logs of fairseq, OpenNMT, and Moses or Marian.
_LOG_LINE = (
    r"(?m)^(?:[HDP]-\d+\s+-?\d+\.\d|[HDST]-\d+\t|-\d+\.\d{3,}\t"
    r"|(?:PRED|SENT) \d+: |PRED SCORE: |\d+ \|\|\| )"
)


def log_line(text: str) -> str | None:
    """How a line of a decoder's log starts, if the text has one."""
    return found[0] if (found := re.search(_LOG_LINE, text)) else None


def without_reasoning(text: str) -> str:
    """A chat template may have opened the reasoning, and a token limit may have cut it short."""
    spans: list[tuple[int, int]] = []
    opened = None
    for tag in re.finditer(f"({_THOUGHT_OPENS})|{_THOUGHT_CLOSES}", text):
        if tag[1]:
            opened = tag.start() if opened is None else opened
        else:
            spans.append(((tag.start() if spans else 0) if opened is None else opened, tag.end()))
            opened = None
    if opened is not None and not text[:opened].rstrip(" ")[-1:].isalnum():  # else prose names it
        spans.append((opened, len(text)))
    return overwrite(text, spans, "\n")


def without_prompts(text: str) -> str:
    """Of a chat, only the assistant's words stay. Where it has none, only the headers go."""
    headers = list(re.finditer(_TURN_OPENS, text))
    # A template in plain words starts the text. Further down, they are the summary's own.
    if not headers or (headers[0][0][0] not in "<[" and has_words(text[: headers[0].start()])):
        return text
    spans = [(0, headers[0].start())] if headers[0][0] == "[/INST]" else []
    limits = [*(header.start() for header in headers[1:]), len(text)]
    for header, limit in zip(headers, limits, strict=True):
        end = header.end()
        if not _ANSWERING(header[0].lower()):
            end = next(re.compile(_TURN_CLOSES).finditer(text, end, limit)).end()
        spans.append((header.start(), end))
    answer = overwrite(text, spans, "\n")
    return answer if has_words(without_tokens(answer)) else blank_out(_TURN_OPENS, text, "\n")


def without_sentence_markers(text: str) -> str:
    """A line end that a file of lines had to write as `\\n` is one of them."""
    text = blank_out(SENTENCE_MARKERS, text, "\n")
    escaped = r"(?:\\r)?\\n(?![a-z])|(?<=[.!?\s])\\n"
    return re.sub(escaped, lambda found: "\n".rjust(len(found[0])), text) if "\\" in text else text


def without_tokens(text: str) -> str:
    return blank_out(_AT_AN_EDGE, blank_out(_IN_A_SENTENCE, text), "\n")


def without_tags(text: str) -> str:
    """HTML's tags, and those that a prompt asks an answer to be wrapped in."""
    for name in _WRAPPERS:
        if f"</{name}>" in text or text.lstrip().startswith(f"<{name}>"):
            text = blank_out(f"</?{name}>", text, "\n")
    return blank_out(f"{_INLINE_TAGS}|{_COMMENT}", blank_out(_BLOCK_TAGS, text, "\n"))


def without_keys(text: str) -> str:
    """Of an answer that is one JSON object, perhaps in a fence, only the values stay."""
    if not re.match(rf"\s*+(?:```(?:json)?\s*+)?\{{\s*+{_KEY}", text):
        return text

    def unescaped(found: re.Match[str]) -> str:
        meant: str = json.loads(f'"{found[0]}"')
        return meant.encode(errors="replace").decode().rjust(len(found[0]), GLUE)

    return re.sub(_JSON_ESCAPE, unescaped, blank_out(rf"[{{,]\s*+{_KEY}", text, "\n"))


def without_escapes(text: str) -> str:
    """HTML's entities, the Penn Treebank's names for brackets, and a terminal's colours."""

    def decoded(entity: re.Match[str]) -> str:
        meant = html.unescape(entity[0])
        return meant.rjust(len(entity[0]), GLUE) if len(meant) == 1 else entity[0]

    text = re.sub(r"&(?:[A-Za-z][a-z]{1,7}|#\d{1,7}|#x[\da-fA-F]{1,6});", decoded, text)
    return blank_out(r"-[lr][rsc]b-|-[LR][RSC]B-|\x1b\[[\d;]*[mK]", text)
