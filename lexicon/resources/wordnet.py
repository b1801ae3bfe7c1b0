"""The noun hierarchy of WordNet 3.0 and a language's words in it, as tables.

Each wordnet is read once into the cache. Code names a synset by its row:
its place in WordNet's `data.noun`. Users see its id, such as `03383948-n`.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.files import read_arrow
from lexicon.resources import wn_tables
from lexicon.resources.cache import cached
from lexicon.resources.credits import OWN_TERMS, Resource
from lexicon.resources.languages import Language
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.princeton import ENGLISH, NOUN_ILIS, pertainyms

SIZE = len(NOUN_ILIS)
SUPERSENSES = (
    *("Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication", "event"),
    *("feeling", "food", "group", "location", "motive", "object", "person", "phenomenon", "plant"),
    *("possession", "process", "quantity", "relation", "shape", "state", "substance", "time"),
)


def _table(name: str, read: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    folder = cached(f"{name}-v1", lambda draft: read().write_ipc(draft / "table.arrow"))
    return read_arrow(folder / "table.arrow")


def _english_senses() -> pl.DataFrame:
    return _table(f"senses-{ENGLISH}", wn_tables.english_senses)


def _digest(file: Path) -> str:
    try:
        return hashlib.sha256(file.read_bytes()).hexdigest()[:16]
    except OSError as error:
        raise InputError(error.strerror or str(error), file) from error


@cache
def synsets() -> pl.DataFrame:
    """All 82,115 noun synsets, by row.

    Columns: `synset` (the row), `id`, `ili`, `supersense`, `lemmas` and `gloss` (English), `hypernyms`
    (rows), `ancestors` (rows, nearest first, itself included) with their `distances`, `depth` (the longest
    path to the root), and `count` (occurrences in SemCor).
    """
    return _table("synsets", lambda: wn_tables.synsets(_english_senses()))


def with_ancestors(ids: pl.Series) -> pl.DataFrame:
    """The rows of `synsets()` that have these ids, and all above them. Their `hypernyms` are ids too."""
    above = synsets().filter(pl.col("id").is_in(ids.implode()))["ancestors"].explode().drop_nulls()
    found = synsets()[above.unique().sort()]
    named = pl.element().replace_strict(found["synset"], found["id"], return_dtype=pl.String)
    return found.with_columns(pl.col("hypernyms").list.eval(named))


@dataclass(frozen=True)
class Wordnet:
    """A language's nouns. `file` is a WN-LMF wordnet that replaces the language's own, linked by ILI."""

    lang: Language
    file: Path | None = None

    @cached_property
    def senses(self) -> pl.DataFrame:
        """One row for each sense, in the wordnet's order.

        Columns: `lemma` (lower case), `written` (as the wordnet has it), `synset` (a row of `synsets()`),
        `count` (of this word in this sense), `gloss` (in the language, where given) and `wordnet`.
        """
        if self.file is None:
            tables = [self._senses(name) for name in self.lang.wordnets]
            return pl.concat(tables).unique(["lemma", "synset"], keep="first", maintain_order=True)
        return _table(f"senses-{_digest(self.file)}", partial(wn_tables.senses_of_file, self.file))

    @property
    def credits(self) -> dict[str, Resource]:
        """The title, version and licence that the user's file gives for each wordnet in it."""
        if self.file is None:
            return {}
        stated = _table(f"credits-{_digest(self.file)}", partial(wn_tables.credits_of_file, self.file))
        return {
            f"wordnet-{name}": Resource(title, version, licence, asks=OWN_TERMS)
            for name, title, version, licence in stated.rows()
        }

    @cached_property
    def sources(self) -> dict[str, str]:
        """Each wordnet's name in the cache. That of a file in the language's folder includes its digest."""
        files = {name: self._own_file(name) for name in self.lang.wordnets}
        return {name: f"{name}-{_digest(file)}" if file else name for name, file in files.items()}

    def _declared(self, name: str) -> Path:
        return Path(self.lang.rules("language.toml")["wordnets"][name])

    def _own_file(self, name: str) -> Path | None:
        """A bare name is a file of the language's folder, and a path is one among NLTK's corpora."""
        path = self._declared(name)
        return self.lang.file(path.name) if name != ENGLISH and len(path.parts) == 1 else None

    def _senses(self, name: str) -> pl.DataFrame:
        def read() -> pl.DataFrame:
            path = self._declared(name)
            file = self._own_file(name) or nltk_corpus(path.parent.as_posix()) / path.name
            return wn_tables.senses_of_tab(file, name, synsets()["id"])

        return _english_senses() if name == ENGLISH else _table(f"senses-{self.sources[name]}", read)

    @cached_property
    def pertainyms(self) -> pl.DataFrame:
        """Each `adjective`, and the `noun` that it pertains to. Of our wordnets, only Princeton's has any."""
        schema = {"adjective": pl.String, "noun": pl.String}
        if ENGLISH not in self.lang.wordnets:
            return pl.DataFrame(schema=schema)
        return _table("pertainyms", lambda: pl.DataFrame(list(pertainyms()), schema, orient="row"))

    def synsets_of(self, lemma: str) -> list[int]:
        """The rows of a noun's synsets; none if the wordnet lacks it."""
        return self._by_lemma.get(lemma.lower(), [])

    @cached_property
    def _by_lemma(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for lemma, synset in self.senses.select("lemma", "synset").iter_rows():
            found.setdefault(lemma, []).append(synset)
        return found


@cache
def wordnet(lang: Language, file: Path | None = None) -> Wordnet:
    """Open a language's wordnet, once in a process.

    Args:
        lang: The language, from `language`.
        file: A WN-LMF wordnet, linked by ILI, in place of the language's own.

    Returns:
        Its nouns, with their `senses` as a table.
    """
    return Wordnet(lang, file)
