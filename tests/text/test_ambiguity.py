from lexicon.resources.languages import language
from lexicon.text.ambiguity import settle_lemmas
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages

ITALIAN = language("it")
EVIDENCE = ["Il conte del castello dorme.", "Il conto della banca cresce."] * 6
DOUBTS = ["Arrivano i conti del castello.", "Arrivano i conti della banca."]


def changes(*shards: list[str]) -> list[list[tuple[str, str]]]:
    """For each shard, the text and new lemma of each change."""
    tokens = [tag_passages([Passage("", "", None, 1, text) for text in texts], ITALIAN) for texts in shards]
    settled = settle_lemmas([table.lazy() for table in tokens], ITALIAN)
    return [
        [(texts[table["passage"][token]], lemma) for token, lemma in changed.iter_rows()]
        for texts, table, changed in zip(shards, tokens, settled, strict=True)
    ]


def test_the_company_of_the_singular_settles_the_plural():
    assert changes(EVIDENCE + DOUBTS) == [[(DOUBTS[0], "conte")]]


def test_evidence_counts_from_any_shard():
    assert changes(DOUBTS, [], EVIDENCE[:5], EVIDENCE[5:]) == [[(DOUBTS[0], "conte")], [], [], []]


def test_without_evidence_the_likeliest_lemma_stays():
    assert changes(DOUBTS) == [[]]


def test_words_of_another_sentence_are_no_evidence():
    assert changes([*EVIDENCE, "Ecco i conti. Castello chiuso."]) == [[]]
