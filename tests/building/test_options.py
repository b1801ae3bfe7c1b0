"""An option that a later build is not given stays as it was."""

import json

import pytest

import lexicon
from lexicon import InputError
from lexicon.resources.languages import language

TEXT = "La crescita economica del paese è lenta. Il cane da caccia dorme su un letto di paglia. "
TEXT += "I cani da caccia corrono."


def turtle(built):
    return (built.path / "lexicon.ttl").read_bytes()


@pytest.mark.parametrize("replace", [False, True])
def test_an_english_lexicon_stays_english(tmp_path, replace):
    text = language("en").file("sample.txt")
    first = turtle(lexicon.build(text, tmp_path / "out", lang="en", store=False))
    assert turtle(lexicon.build(text, tmp_path / "out", replace=replace, store=False)) == first


@pytest.mark.parametrize(
    "options",
    [
        {"min_frequency": 2},
        {"adjectives": False},
        {"patterns": "paper"},
        {"patterns": "paper", "adjectives": True},
        {"quote": "none"},
    ],
)
def test_a_rebuild_gives_the_same_lexicon(write, tmp_path, options):
    text = write("a.txt", TEXT)
    first = turtle(lexicon.build(text, tmp_path / "out", store=False, **options))
    assert first != turtle(lexicon.build(text, tmp_path / "plain", store=False))
    assert turtle(lexicon.build(text, tmp_path / "out", store=False)) == first


def test_a_file_is_read_as_it_was_and_so_is_a_new_one_in_its_folder(write, tmp_path):
    def record(name, text):
        return write(
            f"corpus/{name}", json.dumps({"text": "Titolo", "body": text}, ensure_ascii=False), "cp850"
        )

    corpus = record("a.jsonl", "Beve una tazza di caffè.").parent
    lexicon.build(corpus, tmp_path / "out", column="body", encoding="cp850", store=False)
    record("b.jsonl", "Misurano la qualità dell'aria.")
    again = lexicon.build(corpus, tmp_path / "out", store=False)
    assert set(again.entries()["phrase"]) == {"tazza di caffè", "qualità dell'aria"}


def test_your_model_stays_until_the_lexicon_is_replaced(write, tmp_path):
    rows = (
        "phrase\trelation\ntazza da tè\tUSE\nsala da ballo\tUSE\nmuro di pietra\tSTUFF\nanello d'oro\tSTUFF\n"
    )
    lexicon.train(write("labels.tsv", rows), tmp_path / "mine.model")
    text = write("a.txt", TEXT)
    lexicon.build(text, tmp_path / "out", model=tmp_path / "mine.model", store=False)
    assert lexicon.build(text, tmp_path / "out", store=False).manifest.relations == ["STUFF", "USE"]
    assert "OP" in lexicon.build(text, tmp_path / "out", replace=True, store=False).manifest.relations


def test_adding_with_another_option_analyses_the_stored_text_again(write, tmp_path, command):
    text = write("a.txt", TEXT)
    expected = turtle(lexicon.build(text, tmp_path / "plain", adjectives=False, store=False))
    assert turtle(lexicon.build(text, tmp_path / "out", store=False)) != expected
    text.unlink()
    assert command("build", "-o", "out", "--add", "--no-adjectives", "--no-store").returncode == 0
    assert turtle(lexicon.Lexicon(tmp_path / "out")) == expected


def test_text_of_another_language_cannot_be_added(own, write):
    with pytest.raises(InputError, match="is Italian"):
        lexicon.build(write("en.txt", "The garden gate was open."), own.path, add=True, lang="en")
