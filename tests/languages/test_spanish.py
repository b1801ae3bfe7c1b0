"""A language that is only a folder outside the package, with no trained weights."""

import shutil
from pathlib import Path

import httpx2
import pytest

import lexicon
from lexicon import InputError

FOLDERS = Path(__file__).with_name("folders")
LABELLED = {
    "OP": "casa de piedra, mesa de madera, puente de hierro, anillo de oro, copa de vidrio, silla de madera",
    "IS": "puerta del jardín, ventana de la cocina, rueda del coche, techo de la iglesia, puerta del tren",
    "LL": "taza de café, copa de vino, caja de zapatos, botella de vino, taza de té",
}
# Each word is form/lemma/UPOS/head. A bar joins the two words of a contraction to its form.
SENTENCES = """
Vendieron/vender/VERB/0 las/el/DET/3 casas/casa/NOUN/1 de/de/ADP/5 piedra/piedra/NOUN/3
La/el/DET/2 casa/casa/NOUN/5 de/de/ADP/4 piedra/piedra/NOUN/2 cayó/caer/VERB/0
Abrió/abrir/VERB/0 la/el/DET/3 puerta/puerta/NOUN/1 del|de/de/ADP/6 el/el/DET/6 jardín/jardín/NOUN/3
Dejó/dejar/VERB/0 la/el/DET/3 llave/llave/NOUN/1 en/en/ADP/6 la/el/DET/6 mesa/mesa/NOUN/1
Compró/comprar/VERB/0 una/uno/DET/3 estatua/estatua/NOUN/1 de/de/ADP/5 mármol/mármol/NOUN/3
Trajo/traer/VERB/0 una/uno/DET/3 caja/caja/NOUN/1 de/de/ADP/5 botellas/botella/NOUN/3
Durmió/dormir/VERB/0 en/en/ADP/4 los/el/DET/4 coches/coche/NOUN/1 cama/cama/NOUN/4
"""


def conllu(sentences=SENTENCES):
    lines = []
    for sentence in sentences.strip().splitlines():
        for number, word in enumerate(sentence.split(), 1):
            contraction, _, word = word.rpartition("|")
            if contraction:
                lines.append(f"{number}-{number + 1}\t{contraction}" + "\t_" * 8)
            form, lemma, pos, head = word.split("/")
            features = f"Number={'Sing' if form == lemma else 'Plur'}" if pos == "NOUN" else "_"
            lines.append(f"{number}\t{form}\t{lemma}\t{pos}\t_\t{features}\t{head}\tdep\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module", autouse=True)
def _folders():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXICON_LANGUAGES", str(FOLDERS))
        yield


@pytest.fixture(scope="module")
def work(_folders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spanish")
    rows = [f"{phrase}\t{code}" for code, phrases in LABELLED.items() for phrase in phrases.split(", ")]
    (folder / "labelled.tsv").write_text("\n".join(["phrase\trelation", *rows]), "utf-8")
    (folder / "corpus.conllu").write_text(conllu(), "utf-8")
    assert lexicon.train(folder / "labelled.tsv", folder / "es.model", lang="es").skipped == []
    return folder


@pytest.fixture(scope="module")
def spanish(work):
    return lexicon.build(work / "corpus.conllu", work / "out", lang="es", model=work / "es.model")


def test_the_folder_has_no_weights():
    assert {file.suffix for file in (FOLDERS / "es").iterdir()} == {".toml", ".tab"}


def test_it_builds_from_conllu(spanish):
    entries = spanish.entries().sort("key")
    assert entries.select("key", "phrase", "pattern", "frequency").rows() == [
        ("caja-de-botella-pl", "caja de botellas", "N+P+N", 1),
        ("casa-de-piedra", "casa de piedra", "N+P+N", 2),
        ("coche-cama", "coche cama", "N+N", 1),
        ("estatua-de-mármol", "estatua de mármol", "N+P+N", 1),
        ("puerta-de-def-jardín", "puerta del jardín", "N+Pdet+N", 1),
    ]
    assert set(entries["head"]) == {"HM"}
    statue = entries.filter(n1="estatua").row(0, named=True)
    assert (statue["relation"], statue["source"], statue["supersense2"]) == ("OP", "predicted", "substance")
    assert "A miniature Spanish wordnet" in (spanish.path / "lexicon.ttl").read_text("utf-8")


def test_it_answers_a_query(spanish):
    found = lexicon.query(spanish, 'SELECT ?label { ?e nl:preposition/nl:lemma "de" ; rdfs:label ?label }')
    assert "puerta del jardín" in found.to_polars()["label"]


def test_it_answers_neighbours(spanish):
    found = lexicon.neighbours("casas de madera", lexicon=spanish)
    assert (found.table["phrase"][0], found.relation) == ("casa de piedra", "OP")


def test_the_command_line_builds_the_same(spanish, work, command, tmp_path):
    done = command("build", work / "corpus.conllu", "--lang", "es", "--model", work / "es.model", "-j", 2)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out/lexicon.ttl").read_bytes() == (spanish.path / "lexicon.ttl").read_bytes()


def test_a_chain_is_bracketed_with_no_weights(work):
    found = lexicon.bracket("puerta de la casa de piedra", lang="es", model=work / "es.model")
    assert found.select("error", "bracketing").row(0) == (None, "right")


def test_modifiers_need_no_weights(work, tmp_path, monkeypatch):
    patterns = shutil.copytree(FOLDERS / "es", tmp_path / "es") / "patterns.toml"
    rules = '[modifiers]\nafter = ["P+N", "Pdet+N", "P+D+N"]\n'
    patterns.write_text(patterns.read_text("utf-8") + rules, "utf-8")
    chain = "Abrió/abrir/VERB/0 puertas/puerta/NOUN/1 de/de/ADP/4 casas/casa/NOUN/2 de/de/ADP/6"
    (tmp_path / "a.conllu").write_text(conllu(f"{chain} piedra/piedra/NOUN/4"), "utf-8")
    assert "puerta-de-casa-pl-de-piedra" not in lexicon.extract(tmp_path / "a.conllu", lang="es")["key"]
    monkeypatch.setenv("LEXICON_LANGUAGES", str(tmp_path))
    found = lexicon.extract(tmp_path / "a.conllu", lang="es")
    assert {"puerta-de-casa-pl-de-piedra", "casa-de-piedra"} <= set(found["key"])


def test_what_needs_a_missing_model_says_so(work, write):
    with pytest.raises(InputError, match="Spanish has no fast tagger: give CoNLL-U"):
        lexicon.extract(write("a.txt", "La casa de piedra."), lang="es")
    with pytest.raises(lexicon.LexiconError, match=r"Spanish has no relations model.*--model"):
        lexicon.classify("casa de piedra", lang="es")
    with pytest.raises(InputError, match=r"Spanish has no labelled nominals.*--lexicon"):
        lexicon.neighbours("casa de piedra", lang="es")


def test_the_explorer_shows_it(spanish):
    with lexicon.serving(spanish) as url, httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
        for page in ("/", "/entry/casa-de-piedra", "/noun/piedra", "/search?q=casas"):
            shown = client.get(page, headers={"Accept": "text/html"}, follow_redirects=True)
            assert (page, shown.status_code, "piedra" in shown.text) == (page, 200, True)


def test_three_files_are_enough(work, tmp_path, monkeypatch):
    (tmp_path / "es").mkdir()
    for name in ("language.toml", "wordnet.tab"):
        shutil.copy(FOLDERS / "es" / name, tmp_path / "es")
    (tmp_path / "es/patterns.toml").write_text('main = "N+de+N"\n[patterns]\n"N+de+N" = { head = "first" }')
    monkeypatch.setenv("LEXICON_LANGUAGES", str(tmp_path))
    model = lexicon.train(work / "labelled.tsv", tmp_path / "es.model", lang="es").model
    built = lexicon.build(work / "corpus.conllu", tmp_path / "out", lang="es", model=model, store=False)
    assert "estatua de mármol" in built.entries()["phrase"]
