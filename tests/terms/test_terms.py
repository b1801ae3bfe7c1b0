import shutil

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexicon
from lexicon.errors import InputError
from lexicon.resources.languages import language
from lexicon.terms.learning import learned_termhoods
from lexicon.terms.termhood import least_termhood
from lexicon.terms.usage import word_counts
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages

IT = language("it")
LOOMS = [
    "Il telaio meccanico ha cambiato il lavoro della famiglia in pochi anni.",
    "Ogni telaio meccanico tende i fili di ordito tra due subbi.",
    "La navetta porta il filo di trama attraverso i fili di ordito.",
    "Se un filo di ordito si spezza, il tessitore ferma il telaio meccanico.",
    "Nel telaio a mano il filo di trama è battuto dal pettine.",
    "Un filo di trama troppo teso deforma il tessuto di cotone.",
    "Il tessuto di cotone esce dal telaio meccanico già avvolto sul subbio.",
    "I telai meccanici lavorano fino alla fine della settimana.",
    "Il fratello del sindaco ha visitato la tessitura con un gruppo di amici.",
    "Per il tessuto di lino serve un filo di ordito molto resistente.",
]
FOOTER = "Chiedete un parere al venditore di fiducia prima di ogni acquisto."


def build(folder, paragraphs):
    folder.mkdir(exist_ok=True)
    (folder / "text.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    return lexicon.build(folder / "text.txt", folder / "out", store=False)


@pytest.fixture(scope="module")
def looms(tmp_path_factory):
    return build(tmp_path_factory.mktemp("looms"), LOOMS)


@pytest.fixture
def own(looms, tmp_path):
    return lexicon.Lexicon(shutil.copytree(looms.path, tmp_path / "own"))


def termhood(built, phrase):
    return built.lookup(phrase)["termhood"][0]


def test_the_fields_terms_come_first_and_everyday_phrases_are_left_out(looms):
    found = looms.terms()
    assert {"telaio meccanico", "filo di ordito", "filo di trama"} <= set(found["phrase"].head(5))
    assert not {"fine della settimana", "fratello del sindaco"} & set(found["phrase"])
    assert found["termhood"].is_sorted(descending=True)


def test_a_term_has_its_forms_its_frequency_and_an_example(looms):
    (row,) = looms.terms().filter(phrase="telaio meccanico").to_dicts()
    assert (row["forms"], row["frequency"]) == ("telaio meccanico|telai meccanici", 5)
    assert row["example"] in LOOMS


def test_top_only_shortens_the_list(looms):
    assert looms.terms(top=2).equals(looms.terms().head(2))
    assert looms.terms(top=10_000).equals(looms.terms())
    with pytest.raises(InputError, match="1 or more"):
        looms.terms(top=0)


def test_the_command_prints_what_python_gives(looms, command):
    rows = command("terms", looms.path, "--top", 3, "--format", "tsv").rows()
    assert [row["phrase"] for row in rows] == looms.terms(top=3)["phrase"].to_list()
    assert list(rows[0])[:6] == ["phrase", "forms", "termhood", "frequency", "relation", "example"]


def test_a_repeated_sentence_does_not_make_a_term(tmp_path):
    built = build(tmp_path, [f"{sentence}\n\n{FOOTER}" for sentence in LOOMS])
    assert built.lookup("venditore di fiducia")["frequency"].item() == len(LOOMS)
    assert termhood(built, "venditore di fiducia") < termhood(built, "filo di trama")
    assert "venditore di fiducia" not in built.terms(top=3)["phrase"]


def test_words_count_once_for_a_sentence_that_other_shards_repeat():
    def tokens(*texts):
        return tag_passages([Passage("", "", None, 1, text) for text in texts], IT).lazy()

    counts = word_counts([tokens(FOOTER, FOOTER), tokens(FOOTER, "Il venditore è uscito.")])
    assert dict(counts.select("word", "count").rows()).items() >= {"venditore": 2, "fiducia": 1}.items()


def test_listings_go_by_termhood(looms):
    assert looms.entries()["termhood"].is_sorted(descending=True)


def test_a_confirmed_entry_is_a_term_and_a_rejected_one_is_gone(own):
    own.correct("fine della settimana", "confirm")
    own.correct("telaio meccanico", "reject")
    own.correct("subbio di ordito", "add")
    found = dict(own.terms().select("phrase", "termhood").rows())
    assert (found["fine della settimana"], found["subbio di ordito"]) == (1, 1)
    assert "telaio meccanico" not in found
    assert "fine della settimana" not in own.review_queue(limit=None)["phrase"]


def test_a_decision_moves_the_entries_that_share_its_words(own):
    def learned(phrase):
        return own.review_queue(limit=None).filter(phrase=phrase)["termhood"][0]

    before = learned("tessuto di lino"), learned("filo di trama")
    own.correct("filo di ordito", "confirm")
    assert learned("filo di trama") > before[1]
    own.correct("tessuto di cotone", "reject")
    assert learned("tessuto di lino") < before[0]
    assert termhood(own, "tessuto di lino") == before[0]


def test_a_word_like_the_confirmed_ones_rises_above_one_like_the_rejected():
    kept, dropped = ("rene", "fegato", "polmone", "stomaco"), ("sindaco", "assessore", "prefetto", "ministro")
    nouns = [*kept, *dropped, "pancreas", "senatore"]
    entries = pl.DataFrame({"key": [f"esame-di-{noun}" for noun in nouns]}).with_columns(
        head=pl.lit("esame"), pattern=pl.lit("N+P+N"), termhood=0.4
    )
    entries = entries.with_columns(pl.lit(None, pl.String).alias(name) for name in ("part1", "part2"))
    decisions = {f"esame-di-{noun}": noun in kept for noun in (*kept, *dropped)}
    learned = dict(learned_termhoods(entries, decisions, IT).rows())
    assert learned["esame-di-pancreas"] > learned["esame-di-senatore"] + 0.05


def test_a_lexicon_with_no_text_says_so(write, tmp_path):
    built = lexicon.build(write("list.txt", "principio attivo\n"), tmp_path / "out", terms=True, store=False)
    with pytest.raises(InputError, match="has no text"):
        built.terms()


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(0.11, 0.99), min_size=1, max_size=30))
def test_no_other_cut_has_a_higher_expected_f1(values):
    def expected(cut):
        above = [value for value in values if value >= cut]
        return sum(above) / (len(above) + sum(values) / 0.85)

    cut = pl.DataFrame({"termhood": values}).select(least_termhood(pl.col("termhood"))).item()
    assert expected(cut) == pytest.approx(max(map(expected, values)))
