import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexicon
from lexicon import InputError
from lexicon.building import index as indexing
from lexicon.building import shards
from lexicon.senses.induction import index as index_module

ARRAYS = ("words", "postings", "sentences", "passages")


def arrays(built):
    return [(built.snapshot().index_path() / name).read_bytes() for name in ARRAYS]


def test_a_line_has_the_word_as_written_with_its_contexts_and_place(mixed):
    (line,) = mixed.concordance("arbitro").lines.to_dicts()
    assert (line["left"], line["phrase"]) == ("L'", "arbitro")
    assert line["right"] == "ha sospeso la partita di calcio per la pioggia."
    assert (line["line"], line["subcorpus"], line["year"]) == (15, "sport", 1990)


@pytest.mark.parametrize("typed", ["squadra", " Squadra ", "SQUADRE"])
def test_any_form_of_a_noun_finds_all_its_forms(mixed, typed):
    assert set(mixed.concordance(typed).lines["phrase"]) == {"squadra", "squadre"}


def test_a_nominal_is_found_in_any_of_its_forms(mixed):
    assert mixed.concordance("carbonati di calcio").lines["phrase"].to_list() == ["carbonato di calcio"] * 2


def test_lines_sort_from_the_word_outwards(mixed):
    assert mixed.concordance("squadra", sort="right").lines["right"][0] == "."
    lefts = mixed.concordance("calcio", sort="left").lines["left"].to_list()
    assert lefts[0] == "Da ragazzo giocava a"
    assert (
        lefts.index("Gli antiacidi a base di") < lefts.index("Il campionato di") < lefts.index("Un torneo di")
    )


@settings(derandomize=True, max_examples=15, deadline=None)
@given(word=st.sampled_from(["calcio", "di", "il"]), limit=st.integers(1, 30), seed=st.integers(0, 99))
def test_a_sample_is_a_part_of_the_whole_and_is_the_same_each_time(mixed, word, limit, seed):
    found, whole = mixed.concordance(word, limit=limit, seed=seed), mixed.concordance(word, limit=None)
    assert (len(found.lines), found.total, found.is_sample) == (limit, len(whole.lines), True)
    assert set(found.lines.rows()) <= set(whole.lines.rows())
    assert found.lines.equals(mixed.concordance(word, limit=limit, seed=seed).lines)


def test_the_index_finds_each_word_just_where_it_stands(mixed, monkeypatch):
    monkeypatch.setattr(index_module, "TOKENS_AT_ONCE", 100)
    index = mixed.snapshot().index
    for word in range(len(index.vocabulary)):
        assert np.array_equal(index.positions([word]), np.flatnonzero(index.words == word))


def test_neither_shards_nor_the_order_of_adding_change_anything(
    mixed, calcio, sources, tmp_path, monkeypatch
):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 700)
    monkeypatch.setattr(indexing, "TOKENS_AT_ONCE", 100)
    with pytest.warns(UserWarning, match="too rare"):
        lexicon.build(sources[2], tmp_path / "grown", senses=["calcio"], store=False, jobs=1)
    grown = lexicon.build(sources[1::-1], tmp_path / "grown", add=True, store=False, jobs=1)
    assert len(grown.manifest.shards) > len(mixed.manifest.shards)
    assert arrays(grown) == arrays(mixed)
    assert grown.senses("calcio").lines().equals(calcio.lines())
    assert (grown.path / "lexicon.ttl").read_bytes() == (mixed.path / "lexicon.ttl").read_bytes()


def test_a_lost_index_is_made_again(mixed, tmp_path):
    copy = lexicon.Lexicon(shutil.copytree(mixed.path, tmp_path / "copy"))
    shutil.rmtree(copy.snapshot().index_path())
    assert arrays(copy) == arrays(mixed)


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("ornitorinco", {}, "no word with the lemma"),
        ("", {}, "no word with the lemma"),
        ("tana di ornitorinco", {}, "is not a nominal that the text"),
        ("calcio", {"pos": "verb"}, "never occurs as verb"),
        ("calcio", {"sort": "size"}, "cannot be sorted"),
        ("calcio", {"limit": 0}, "limit must be 1 or more"),
    ],
)
def test_a_refusal_says_why(mixed, text, options, reason):
    with pytest.raises(InputError, match=reason):
        mixed.concordance(text, **options)


def test_a_lexicon_of_terms_says_that_it_has_no_text(write, tmp_path):
    terms = lexicon.build(
        write("terms.txt", "campo di calcio\n"), tmp_path / "terms", terms=True, store=False
    )
    for look_up in terms.concordance, terms.senses:
        with pytest.raises(InputError, match="has no text"):
            look_up("calcio")


def test_the_command_says_when_it_prints_a_sample(mixed, command):
    done = command("concordance", mixed.path, "calcio", "--limit", 5, "--format", "tsv")
    assert [row["phrase"] for row in done.rows()] == ["calcio"] * 5
    assert "5 of 37" in done.stderr


def test_an_inflected_form_finds_its_lemma_beside_a_name_that_is_spelt_so(write, tmp_path):
    text = "Ieri Dino Grandi ha visto le grandi sale della villa. Il grande parco di pini dorme."
    built = lexicon.build(write("villa.txt", text), tmp_path / "villa", store=False)
    assert built.concordance("grandi").lines["phrase"].to_list() == ["Grandi", "grandi", "grande"]
    assert built.concordance("grandi").lemmas == ("grande", "grandi")
    assert [built.concordance(form).lemmas for form in ("della", "dorme")] == [("di",), ("dormire",)]


def test_a_noun_has_the_same_senses_whether_or_not_its_tag_is_given(sources, write, tmp_path):
    names = write("nomi.conllu", "1\tCalcio\tCalcio\tPROPN\t_\t_\t0\troot\t_\t_\n\n")
    built = lexicon.build([*sources, names], tmp_path / "named", senses="calcio", store=False)
    assert built.concordance("calcio", pos="PROPN").total > 0
    assert built.snapshot().about.induced["occurrences"].sum() == built.senses("calcio").total


def test_a_page_replaces_no_other_kind_of_file(calcio, write):
    with pytest.raises(InputError, match="would be lost"):
        calcio.write_html(write("labels.tsv", "phrase\trelation\n"))
