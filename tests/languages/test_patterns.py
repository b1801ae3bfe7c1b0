"""A pattern is added by data alone, as docs/reference/languages.md says."""

import re
from pathlib import Path

import polars as pl
import pytest

import lexicon
from lexicon import InputError

MANUAL = (Path(__file__).parents[2] / "docs/reference/languages.md").read_text("utf-8")


@pytest.fixture
def declare(write, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXICON_LANGUAGES", str(tmp_path / "my-languages"))
    return lambda name, text: write(f"my-languages/{name}", text)


@pytest.fixture
def as_in_the_manual(declare):
    files = re.findall(r"Put this in `my-languages/(\S+)`:\s+```toml\n(.*?)```", MANUAL, re.S)
    assert [declare(*file).parent.name for file in files] == ["it", "en"]


def test_two_nouns_in_italian(as_in_the_manual, write, tmp_path):
    text = write("a.txt", "I treni merci passano di notte. Il treno merci porta una statua di pietra.")
    built = lexicon.build(text, tmp_path / "out", patterns="paper", store=False)
    assert sorted(built.entries().select("key", "phrase", "pattern", "frequency").rows()) == [
        ("statua-di-pietra", "statua di pietra", "N+P+N", 1),
        ("treno-merce", "treno merci", "N+N", 2),
    ]
    assert lexicon.classify("treno merci").select("n1", "prep", "n2").row(0) == ("treno", None, "merce")
    assert all(text.startswith("treno ") for text in lexicon.paraphrase("treno merci")["paraphrase"])


def test_a_preposition_in_english(as_in_the_manual, write, tmp_path):
    text = "The angles of attack were small. We changed the angle of attack. The price of oil exports rose."
    built = lexicon.build(write("a.txt", text), tmp_path / "out", lang="en", patterns="paper", store=False)
    assert sorted(built.entries().select("key", "phrase", "pattern", "head", "frequency").rows()) == [
        ("angle-of-attack", "angle of attack", "N+of+N", "HM", 2),
        ("oil-export", "oil export", "N+N", "MH", 1),
    ]
    errors = lexicon.classify(["angle of attack", "cure for cancer"], lang="en")["error"].to_list()
    assert errors[0] is None and "no pattern allows" in errors[1]


def test_the_models_read_the_head_as_the_head_on_either_side(as_in_the_manual):
    linked, compound = lexicon.classify(["statue of granite", "granite statue"], lang="en").to_dicts()
    assert linked["relation"] == compound["relation"] == "MATERIAL"
    assert (linked["supersense1"], linked["synset2"]) == (compound["supersense2"], compound["synset1"])
    assert (linked["order"], linked["frame"]) == (compound["order"][::-1], compound["frame"])
    said = lexicon.paraphrase("statue of granite", lang="en")["paraphrase"]
    assert "statue made of granite" in said
    assert lexicon.neighbours("statue of granite", lang="en", link=False).relation == "MATERIAL"


def test_a_chain_is_bracketed_by_its_own_patterns(as_in_the_manual):
    phrases = ["price of barrels of oil", "oil price increase", "price of oil exports"]
    found = lexicon.bracket(phrases, lang="en")
    assert found["bracketing"].to_list() == ["right", "left", "right"]


def test_a_long_run_with_its_head_first(declare, write, tmp_path):
    declare("it/patterns.toml", '[patterns]\n"N+N" = { head = "first" }\n"N+N+N" = { head = "first" }')
    terms = write("terms.txt", "ufficio gestione rifiuti\n")
    entries = lexicon.build(terms, tmp_path / "out", terms=True, store=False).entries()
    assert entries.filter(pattern="N+N+N").select("key", "n1").rows() == [
        ("ufficio-gestione-rifiuto", "ufficio")
    ]
    assert len(entries.filter(pattern="N+N")) == 1


def test_a_fixed_phrase_excludes_a_new_pattern(as_in_the_manual, declare, write):
    declare("en/fixed-phrases.toml", 'prepositions = "in terms of"')
    found = lexicon.extract(write("a.txt", "It is good in terms of price."), lang="en", keep_excluded=True)
    assert found.select("phrase", "excluded").rows() == [("terms of price", "fixed-phrase")]


def test_a_modifier_is_added_as_in_the_manual(declare, write):
    (rules,) = re.findall(r"```toml\n(\[modifiers]\n.*?)```", MANUAL, re.S)
    declare("en/patterns.toml", rules)
    text = write("a.txt", "They seek a cure for lung cancer.")
    assert "cure-for-lung-cancer" in lexicon.extract(text, lang="en", keep_excluded=True)["key"]
    tree = lexicon.bracket("cure for lung cancer", lang="en")["tree"].item()
    assert re.fullmatch(r"\[[A-Z]+ cure for \[[A-Z]+ lung cancer]]", tree)


def test_a_user_narrows_the_modifiers(declare, write):
    declare("it/patterns.toml", '[modifiers]\nafter = ["A"]\nlongest = 2')
    text = write("a.txt", "Il treno merci porta una statua di pietra. Studia il sistema nervoso centrale.")
    found = lexicon.extract(text, keep_excluded=True)
    assert found["phrase"].to_list() == ["statua di pietra", "sistema nervoso"]


def test_an_optional_pattern_is_sought_only_when_asked_for(declare, write):
    declare("en/patterns.toml", '[patterns]\n"N+of+the+N" = { head = "first", optional = true }')
    text = write("a.txt", "They painted the roof of the house and the door of a shed.")
    assert lexicon.extract(text, lang="en", patterns="paper").is_empty()
    found = lexicon.extract(text, lang="en", patterns="paper", adjectives=True)
    assert found.select(pl.col("key")).to_series().to_list() == ["roof-of-def-house"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('[patterns]\n"N+N" = ["N N"]', r'write "N\+N" = \{ head = "first" \}'),
        ('[patterns]\n"N+N" = { head = "left" }', 'or "last"'),
        ('[patterns]\n"N+senza+N" = { head = "first" }', "'senza' in .* `prepositions` of language.toml"),
        ('[patterns]\n"A+N" = { head = "last" }', "cannot be a pattern: a pattern is two nouns"),
        ('[patterns]\n"N+N+N" = { head = "first" }', r"needs the pattern N\+N,"),
        ('"N+N" = { head = "first" }', "there is no setting .* main, patterns"),
        ("[patterns]\nN+N = 1", "not TOML .*line 2"),
        ('[modifiers]\nafter = ["Verb"]', "Verb cannot be a modifier: write one of N, A, Name, Code"),
        ('[modifiers]\nafter = ["D+N"]', r"D\+N cannot be a modifier"),
        ('[modifiers]\nbefore = ["P+N"]', r"P\+N cannot be a modifier"),
        ('[modifiers]\nafter = ["senza+N"]', "'senza' in .* `prepositions` of language.toml"),
        ('[modifiers]\nafter = "A N"', "under .modifiers., write lists"),
        ("[modifiers]\nlongest = 20", "`longest` must be a number from 2 to 8"),
        ("[modifiers]\nlongest = 1", "`longest` must be a number from 2 to 8"),
        ('main = "N+N"', "must name one of the"),
    ],
)
def test_a_faulty_declaration_is_refused_with_its_file(declare, text, reason):
    declare("it/patterns.toml", text)
    with pytest.raises(InputError, match=r"my-languages.it.patterns\.toml: .*" + reason):
        lexicon.classify("treno merci")


def test_the_variable_names_the_folder_above_the_language(declare, monkeypatch):
    monkeypatch.setenv("LEXICON_LANGUAGES", str(declare("it/patterns.toml", "").parent))
    with pytest.raises(InputError, match="must name a folder that holds languages' folders"):
        lexicon.classify("treno merci")


@pytest.mark.parametrize("text", ['prepositions = "a di"', 'preposition = ["a"]', 'wordnets = ["omw-it"]'])
def test_faulty_settings_of_a_language_are_refused(declare, text):
    declare("it/language.toml", text)
    with pytest.raises(InputError, match=r'language\.toml: write .* prepositions = \["…"\]'):
        lexicon.classify("treno merci")


def test_a_preposition_is_added_to_a_language(declare):
    declare("en/language.toml", 'prepositions = ["of", "to"]')
    declare("en/patterns.toml", '[patterns]\n"N+to+N" = { head = "first" }')
    found = lexicon.classify(["access to water", "access to water supplies"], lang="en")
    assert found.select("n1", "prep", "n2").rows() == [("access", "to", "water"), ("access", "to", "supply")]


def test_a_build_without_the_folder_that_it_had_is_refused(declare, write, tmp_path, monkeypatch):
    declare("it/patterns.toml", '[patterns]\n"N+N" = { head = "first" }\n')
    text = write("a.txt", "Il treno merci passa sul ponte di ferro.")
    options = {"patterns": "paper", "store": False}
    assert len(lexicon.build(text, tmp_path / "out", **options).lookup("treno merci")) == 1
    monkeypatch.delenv("LEXICON_LANGUAGES")
    with pytest.raises(lexicon.InputError, match=r"your own patterns\.toml: set LEXICON_LANGUAGES"):
        lexicon.build(output=tmp_path / "out", add=True)
    assert lexicon.build(text, tmp_path / "out", replace=True, **options).lookup("treno merci").is_empty()
