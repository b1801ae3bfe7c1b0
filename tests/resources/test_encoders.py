import os

import numpy as np
import pytest

from lexicon.resources.encoders import Encoder
from lexicon.resources.languages import language
from lexicon.resources.vectors import vectors

ENGLISH = language("en")


def test_like_words_have_like_vectors_whatever_their_case():
    dog, capital, cat, law, nothing = vectors(ENGLISH)(["dog", "DOG", "cat", "decree", ""])
    assert dog @ dog == pytest.approx(1, abs=1e-5)
    assert (dog == capital).all() and dog @ cat > dog @ law and not nothing.any()


def test_a_vector_does_not_depend_on_its_batch():
    words, encoder = ["fork", "oil", "thyroglobulin", "tax", "wall"], Encoder(ENGLISH.encoder)
    assert (encoder._encoded(words) == np.concatenate([encoder._encoded([word]) for word in words])).all()


def test_a_word_that_was_embedded_needs_no_model():
    made, later = vectors(ENGLISH)(["spoon"]), Encoder(ENGLISH.encoder)
    assert (later(["spoon"]) == made).all() and "_model" not in vars(later)


def test_damaged_vectors_are_made_again(monkeypatch, tmp_path):
    encoder = Encoder(ENGLISH.encoder)
    expected = encoder._encoded(["spoon"]).tobytes()
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path))
    encoder(["spoon"])
    os.truncate(next(tmp_path.glob("*.db")), 5000)
    assert encoder._recalled(["spoon"]) == {"spoon": expected}
