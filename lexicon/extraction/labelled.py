"""The package's model-labelled table, read as nominals."""

import hashlib
import re
from functools import cache
from pathlib import Path

import polars as pl

from lexicon.extraction.keys import entry_key
from lexicon.extraction.partners import TABLE
from lexicon.extraction.phrases import parse_phrases
from lexicon.files import read_arrow
from lexicon.resources.cache import cached
from lexicon.resources.languages import Language

LABELS = ("relation", "order", "head", "phrase_type", "supersense1", "supersense2", "type1", "type2")
# The files of a language that neither tagging nor extraction reads. A change to them costs no tagging.
_LATER_FILE = re.compile(
    r"^(attachment|bracketing|disambiguation|frame|induction|paraphrase|plurals|prepositions|profiles"
    r"|accuracy|errors|kinds|relations|sense|synset|termhood|translation|unlinked|variants)|\.md$"
)


@cache
def labelled_nominals(lang: Language) -> pl.DataFrame:
    """Read the package's model-labelled table as nominals.

    Args:
        lang: The language, from `language`.

    Returns:
        A row for each entry, with its `key`, its labels and `source`. The `X` rows depend on their context,
        and are left out.
    """

    def make(draft: Path) -> None:
        table = lang.table(TABLE).filter(pl.col("relation") != "X")
        labels = [name for name in table.columns if name in LABELS or name.startswith("relation")]
        parsed = parse_phrases(table.select("phrase", *labels), lang).filter(pl.col("error").is_null())
        nominals = parsed.drop("error").with_columns(entry_key(), source=pl.lit("model-labelled"))
        nominals.unique("key", keep="first", maintain_order=True).write_ipc(draft / "table.arrow")

    return read_arrow(cached(f"labelled-{lang.code}-{analysis_digest(lang)}", make) / "table.arrow")


@cache
def analysis_digest(lang: Language) -> str:
    """A digest of the code and data that turn text into nominals, so that no result outlives them."""
    package = Path(__file__).parents[1]
    code = [file for part in ("text", "extraction") for file in sorted((package / part).glob("*.py"))]
    data = [file for file in lang.files() if not _LATER_FILE.search(file.name)]
    digest = hashlib.sha256()
    for file in [*code, *data]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
