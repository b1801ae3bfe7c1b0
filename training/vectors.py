"""Makes the table of Italian word vectors, from Explosion's, which are CC0.

They come in a package with spaCy's Italian model, of which nothing else is read. Many words share a row.
"""

import numpy as np
from spacy.vocab import Vocab

from lexicon.models.weights import Weights
from lexicon.resources.packages import spacy_model
from training.job import Job

# A coordinate is a whole number up to this size. The cosine with the exact vector is then about 0.999.
STEPS = 31


def make(job: Job) -> None:
    # A trial spares the download: the small English model has the same interface, and no vectors.
    vocab = Vocab().from_disk(spacy_model("en_core_web_sm" if job.trial else job.lang.spacy_model) / "vocab")
    known = sorted((vocab.strings[key], row) for key, row in vocab.vectors.key2row.items())
    known = [(word, row) for word, row in known if "\n" not in word]
    matrix = np.asarray(vocab.vectors.data)
    steps = np.rint(STEPS * matrix / np.abs(matrix).max(axis=1, keepdims=True, initial=1e-9))
    arrays = {
        "matrix": steps.astype(np.int8),
        "words": np.frombuffer("\n".join(word for word, _ in known).encode(), np.uint8),
        "rows": np.array([row for _, row in known], np.uint16),
    }
    job.save(Weights(arrays))
