import subprocess
import sys

from spacy.vocab import Vocab

from lexicon.resources import cache, vectors
from lexicon.resources.languages import language
from lexicon.resources.packages import spacy_model


def test_the_vectors_are_those_that_spacy_reads(tmp_path, monkeypatch):
    italian = language("it")
    monkeypatch.setattr(vectors, "cached", lambda name, make: cache.made(tmp_path / name, make))
    ours = vectors.vector_table.__wrapped__(italian)
    vocab = Vocab().from_disk(spacy_model(italian.spacy_model) / "vocab")
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    rows = {word: row for word, row in rows.items() if "\n" not in word}
    assert len(ours.words) == len(rows) and ours.rows(rows).tolist() == list(rows.values())
    fork = vocab["forchetta"]
    assert ours(["forchetta"])[0] @ fork.vector / fork.vector_norm > 0.998


def test_the_spacy_tagger_names_its_extra(tmp_path):
    (text := tmp_path / "text.txt").write_text("Una forchetta da dessert.")
    script = "import sys; sys.modules['spacy'] = None; from lexicon.cli import main; main()"
    command = [sys.executable, "-c", script, "tag", text, "--tagger", "spacy"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and ".[spacy]" in done.stderr and "Traceback" not in done.stderr
