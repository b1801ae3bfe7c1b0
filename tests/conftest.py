import csv
import io
import shutil
import subprocess
import sys

import polars as pl
import pytest

import lexicon
from lexicon.resources.languages import language

LEAFLET = (
    "Il principio attivo è eliminato dai reni. L'insufficienza renale ne rallenta l'eliminazione. "
    "Il medico misura la velocità di filtrazione glomerulare.",
    "La malattia di Crohn è cronica. Il diabete di tipo 2 è frequente. "
    "Il farmaco agisce sul sistema nervoso centrale. Evitare la vitamina C.",
    "L'insufficienza renale cronica riduce la velocità di filtrazione glomerulare. "
    "I principi attivi sono due. Il sistema nervoso ne risente.",
    "Il servizio di gestione dei rifiuti urbani ritira i farmaci. Il centro comunale di raccolta è aperto. "
    "Un treno merci porta via i rifiuti urbani.",
    "La gestione dei rifiuti urbani spetta al comune. La filtrazione glomerulare è normale. "
    "Chi soffre di insufficienza renale deve evitare il principio attivo.",
)


@pytest.fixture(scope="session")
def sample():
    return language("it").file("sample.txt")


@pytest.fixture(scope="session")
def built(sample, tmp_path_factory):
    """The lexicon of the sample text. Tests that change a lexicon take `own`."""
    return lexicon.build(sample, tmp_path_factory.mktemp("built") / "lexicon")


@pytest.fixture(scope="session")
def leaflet(tmp_path_factory):
    """A text with every shape, whose paragraphs hold evidence about each other's nominals."""
    path = tmp_path_factory.mktemp("leaflet") / "leaflet.txt"
    path.write_text("\n\n".join(LEAFLET), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def built_leaflet(leaflet):
    return lexicon.build(leaflet, leaflet.parent / "lexicon", store=False)


@pytest.fixture
def own(built, tmp_path):
    return lexicon.Lexicon(shutil.copytree(built.path, tmp_path / "own"))


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding=encoding)
        return path

    return write


@pytest.fixture
def command(tmp_path):
    """Runs `lexicon` as a user does, in a folder of its own. `.rows()` reads what `--format tsv` printed."""

    def command(*arguments, stdin=None):
        words = [sys.executable, "-m", "lexicon", *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, encoding="utf-8", input=stdin, cwd=tmp_path)
        done.rows = lambda: list(csv.DictReader(io.StringIO(done.stdout), delimiter="\t"))
        return done

    return command


@pytest.fixture
def two_senses(write, tmp_path, monkeypatch):
    """A lexicon in which casa di campagna is OP or LL by its context, and a way to add text for either."""
    from lexicon.relations.interpreter import Interpreter

    interpret, cues = Interpreter.interpret, {"OP": "Compra", "LL": "Vede"}

    def by_context(self, nominals, **options):
        if "given_relation" not in nominals:
            cued = (
                pl.when(pl.col("left").str.contains(cue)).then(pl.lit(code)) for code, cue in cues.items()
            )
            nominals = nominals.with_columns(given_relation=pl.coalesce(cued))
        found = interpret(self, nominals, **options)
        return found.with_columns(source=pl.lit("predicted"), confidence=0.8).drop("given_relation")

    def text(name, *relations):
        lines = (
            f"{cues[code]} una casa di campagna da {number} anni." for number, code in enumerate(relations, 2)
        )
        return write(name, "\n\n".join(lines))

    def outvote(relation):
        lexicon.build(text("more.txt", *[relation] * 60), built.path, add=True, jobs=1)
        assert built.snapshot().build.scan("entries").collect()["relation"].to_list() == [relation]

    monkeypatch.setattr(Interpreter, "interpret", by_context)
    built = lexicon.build(text("two.txt", "OP", "OP", "OP", "LL", "LL"), tmp_path / "two", jobs=1)
    return built, outvote


MANUAL = {
    "it": (
        "La maschera di livello copre il canale alfa. Aprire il file system.",
        "Il colore di sfondo riempie la finestra dell'immagine. Il colore di sfondo è bianco.",
        "Le maschere di livello hanno un bordo. La dimensione del pennello cresce.",
        "Il profilo di colore descrive lo schermo. Il canale alfa è trasparente. Passa un cane da caccia.",
    ),
    "en": (
        "The layer mask covers the alpha channel. Open the file system.",
        "The background color fills the image window. The background color is white.",
        "All layer masks have a border. The brush size grows.",
        "The color profile describes the screen. The alpha channel is transparent. He has a dessert fork.",
    ),
}


@pytest.fixture(scope="session")
def manuals(tmp_path_factory):
    """An Italian and an English lexicon, of the same pages. Tests that decide take `both`."""
    folder, built = tmp_path_factory.mktemp("manuals"), []
    for lang, pages in MANUAL.items():
        records = pl.DataFrame({"id": [f"page{number}" for number in range(len(pages))], "text": pages})
        records.write_ndjson(text := folder / f"{lang}.jsonl")
        built.append(lexicon.build(text, folder / lang, lang=lang, store=False))
    return built


@pytest.fixture
def both(manuals, tmp_path):
    return [lexicon.Lexicon(shutil.copytree(each.path, tmp_path / each.path.name)) for each in manuals]
