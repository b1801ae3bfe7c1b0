import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from lexicon.errors import ResourceError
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


def test_with_no_hub_the_message_names_the_cure(monkeypatch, tmp_path):
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    with pytest.raises(ResourceError, match="Connect and run again"):
        Encoder(ENGLISH.encoder)(["spoon"])


def test_a_refusing_proxy_gives_the_same_message(tmp_path):
    with socket.socket() as closed:  # bound and not listening
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        settings = {
            "LEXICON_HOME": str(tmp_path),
            "HTTPS_PROXY": proxy,
            "https_proxy": proxy,
            "NO_PROXY": "",
            "no_proxy": "",
        }
        script = f"from lexicon.resources.encoders import Encoder; Encoder({ENGLISH.encoder!r})(['spoon'])"
        done = subprocess.run(
            [sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True
        )
    assert "Connect and run again" in done.stderr.splitlines()[-1]


def test_damaged_vectors_are_made_again(monkeypatch, tmp_path):
    encoder = Encoder(ENGLISH.encoder)
    expected = encoder._encoded(["spoon"]).tobytes()
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path))
    encoder(["spoon"])
    os.truncate(next(tmp_path.glob("*.db")), 5000)
    assert encoder._recalled(["spoon"]) == {"spoon": expected}
