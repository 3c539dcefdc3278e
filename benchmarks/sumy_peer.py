"""sumy's LexRank and TextRank on the same sentences as ours."""

from nltk.tokenize import word_tokenize
from sumy.models.dom import ObjectDocumentModel, Paragraph
from sumy.models.dom import Sentence as SumySentence
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

from benchmarks.harness import DATA
from summarizers import Topic, read_corpus
from summarizers.selection import select

SUMY = {"lexrank": LexRankSummarizer, "textrank": TextRankSummarizer}


class Words:
    """sumy's word tokenizer, less the sentence splitter that it would download."""

    def to_words(self, text: str) -> tuple[str, ...]:
        return tuple(filter(Tokenizer._is_word, word_tokenize(text, preserve_line=True)))


def summeval() -> list[Topic]:
    folder = DATA / "judged" / "summeval"
    return read_corpus(sources=folder / "sources.jsonl", models=folder / "models.jsonl")


def sumy_summary(name: str, topic: Topic) -> str:
    """With stems and stop words, as sumy's own command has it."""
    summarizer = SUMY[name](Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")

    def within_budget(best_first):
        chosen = select((topic.sentences[each.order] for each in best_first), topic.budget)
        return [each for each in best_first if topic.sentences[each.order] in chosen]

    sentences = [SumySentence(sentence.text, Words()) for sentence in topic.sentences]
    document = ObjectDocumentModel([Paragraph(sentences)])
    return "\n".join(map(str, summarizer(document, within_budget)))
