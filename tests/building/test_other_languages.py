import pytest

import lexicon
from lexicon import InputError
from lexicon.resources.languages import language

ENGLISH = language("en").file("sample.txt")


@pytest.mark.parametrize(
    "foreign",
    [
        "Report a bug",
        "The company will pay five dlrs a share.",
        "Die Katze schläft in Ruhe auf dem Sofa.",
        "Mi abuela toma café con leche por la mañana.",
    ],
)
def test_a_passage_in_another_language_changes_nothing_and_is_counted(
    built, sample, write, tmp_path, foreign
):
    text = write("a.txt", f"{sample.read_text('utf-8')}\n\n{foreign}\n\n{foreign}\n")
    with pytest.warns(UserWarning, match="left out 2 sentences"):
        mixed = lexicon.build(text, tmp_path / "out", store=False)
    assert mixed.entries().drop("attestations").equals(built.entries().drop("attestations"))
    assert mixed.manifest.words == built.manifest.words


def test_the_lines_after_a_foreign_passage_keep_their_place(write, tmp_path):
    text = write("a.txt", "Report a bug\n\nIl vecchio cane da caccia dorme. Where is the dog? La gatta no.")
    with pytest.warns(UserWarning, match="mostly in English"):
        built = lexicon.build(text, tmp_path / "out", store=False)
    assert built.concordance("gatta").lines.select("phrase", "line").rows() == [("gatta", 3)]


@pytest.mark.parametrize(
    "text", ["Ho perso il file di backup del server.", "Software di editing open source"]
)
def test_loanwords_stay(write, text):
    assert len(lexicon.extract(write("a.txt", text))) > 0


def test_a_corpus_in_another_language_is_refused(sample, tmp_path):
    with pytest.raises(InputError, match=r"not in Italian.*--lang en"):
        lexicon.build(ENGLISH, tmp_path / "out")
    with pytest.raises(InputError, match=r"not in English.*--lang it"):
        lexicon.extract(sample, lang="en")


def test_trees_are_still_read_after_a_foreign_sentence(write):
    def sentence(words):
        rows = (word.split("/") for word in words.split())
        return "".join(
            f"{n}\t{w}\t{w}\t{pos}\t_\t_\t{head}\tdep\t_\t_\n" for n, (w, pos, head) in enumerate(rows, 1)
        )

    english = sentence("this/PRON/0 is/AUX/1 nothing/PRON/1")
    italian = sentence("mette/VERB/0 tazza/NOUN/1 da/ADP/4 tè/NOUN/2 su/ADP/6 tavolo/NOUN/1")
    with pytest.warns(UserWarning, match="left out 1 sentence "):
        assert lexicon.extract(write("a.conllu", f"{english}\n{italian}"))["phrase"].to_list() == [
            "tazza da tè"
        ]
