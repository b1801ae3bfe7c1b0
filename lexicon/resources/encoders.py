"""Vectors for any word, from a small sentence encoder that is fetched from the model hub when first needed.

The encoder is slow beside the rest, so each word's vector is kept in the cache once it is made.
"""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon import progress
from lexicon.errors import ResourceError
from lexicon.resources.cache import cached, home
from lexicon.resources.downloads import download, release

_TEXTS_AT_ONCE, _MOST_CHARACTERS = 128, 120


class Encoder:
    """Gives vectors of length 1, whatever the letter case. An empty text's is all zeros."""

    def __init__(self, name: str) -> None:
        self._release = release(name)
        self._size: int = self._release.details["dimensions"]
        self._folder = f"{name.rpartition('/')[2]}-{self._release.version[:8]}"

    def __call__(self, words: Iterable[str]) -> NDArray[np.float32]:
        """The vector of each word."""
        texts = pl.Series(words if isinstance(words, pl.Series) else list(words), dtype=pl.String)
        wanted = texts.fill_null("").str.to_lowercase().str.head(_MOST_CHARACTERS).to_list()
        found = self._recalled(sorted(set(wanted) - {""})) | {"": bytes(self._size)}
        steps = np.frombuffer(b"".join(map(found.__getitem__, wanted)), np.int8)
        matrix = steps.reshape(-1, self._size).astype(np.float32)
        return matrix / np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1)[:, None]

    def _recalled(self, texts: list[str]) -> dict[str, bytes]:
        """Each text's vector in 8 bits. New ones are added to the cache, which is remade if it is corrupt."""
        file = home() / f"vectors-{self._folder}-v1.db"
        try:
            try:
                return self._through_cache(texts, file)
            except sqlite3.DatabaseError as error:
                if not error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                    raise
                file.unlink(missing_ok=True)
                return self._through_cache(texts, file)
        except (sqlite3.Error, OSError) as error:
            raise ResourceError(f"cannot use {file}: {error}. LEXICON_HOME moves the cache") from error

    def _through_cache(self, texts: list[str], file: Path) -> dict[str, bytes]:
        file.parent.mkdir(parents=True, exist_ok=True)
        query = "SELECT text, vector FROM vectors WHERE text IN (SELECT value FROM json_each(?))"
        with closing(sqlite3.connect(file, timeout=60)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
            found = dict(database.execute(query, [json.dumps(texts)]))
            if missing := [text for text in texts if text not in found]:
                made = dict(zip(missing, map(bytes, self._encoded(missing)), strict=True))
                with database:
                    database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", made.items())
                found |= made
        return found

    def _encoded(self, texts: list[str]) -> NDArray[np.int8]:
        """Texts of one length go together. With no padding, a vector does not depend on its batch."""
        tokenizer, session = self._model
        ids = [tokenizer.encode(text, padding=None).ids for text in texts]
        lengths, found = np.array(list(map(len, ids))), np.empty((len(ids), self._size), np.float32)
        with progress.task("Embedding new words", len(ids)) as advance:
            for length in np.unique(lengths):
                alike = np.flatnonzero(lengths == length)
                for rows in np.array_split(alike, len(alike) // _TEXTS_AT_ONCE + 1):
                    batch = np.array([ids[row] for row in rows], np.int64)
                    inputs = {"attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
                    found[rows] = session.run(None, inputs | {"input_ids": batch})[0].mean(axis=1)
                    advance(len(rows))
        return np.rint(127 * found / np.abs(found).max(axis=1, keepdims=True)).astype(np.int8)

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer

        folder = cached(self._folder, partial(download, self._release))
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        options = SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return tokenizer, InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
