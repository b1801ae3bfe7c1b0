"""The uses of nouns whose senses are known: SemCor's, and those in our labelled nominals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexicon.extraction.occurrences import CONTEXT
from lexicon.extraction.phrases import parse_phrases
from lexicon.extraction.words import Mask
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.disambiguation import Options, Uses
from lexicon.senses.priors import usual_senses
from lexicon.senses.topics import STRETCH, Topics, fields
from lexicon.senses.uses import FIELD, uses_in_nominals, uses_in_text
from lexicon.text.distinct import factorize
from training.fields import labelled_texts
from training.glosses import ENGLISH
from training.job import Job
from training.semcor import semcor_words

SEMCOR = "semcor"
# The share of nominals that are shown with no text around them, as a typed one is.
_ALONE = 0.2


@dataclass(frozen=True)
class Examples:
    """Some `uses` from one `source`, with their `options`, and which of those are `right`. None may be."""

    source: str
    lang: Language
    uses: Uses
    options: Options
    right: Mask

    @classmethod
    def of(cls, source: str, lang: Language, uses: Uses, accepted: pl.Series) -> "Examples":
        """`accepted` has a list of synsets for each use. A noun with no known sense is left out."""
        lemmas, nouns = factorize(uses.lemmas.to_frame())
        senses = usual_senses(wordnet(lang), lemmas.to_series())
        known = np.flatnonzero(np.isin(nouns, senses["noun"]))
        uses, accepted, options = uses[known], accepted[known], Options.of(senses, nouns[known])
        pairs = pl.DataFrame({"accepted": accepted.gather(options.owner), "synset": options.synset})
        right = pairs.select(pl.col("accepted").list.contains(pl.col("synset")).fill_null(False)).to_series()
        return cls(source, lang, uses, options, right.to_numpy())


def semcor_examples(job: Job, topics: Topics) -> Iterator[Examples]:
    """All but a tenth of its documents, and then that tenth."""
    words = semcor_words(job)
    nouns = words["synset"].is_not_null().arg_true().to_numpy().astype(np.intp)
    uses, accepted = (
        uses_in_text(words, nouns, topics),
        words.select(pl.concat_list("synset"))["synset"][nouns],
    )
    is_tenth = words["document"].rle_id().to_numpy()[nouns] % 10 == 1
    for source, rows in ((SEMCOR, np.flatnonzero(~is_tenth)), (f"{SEMCOR}-tenth", np.flatnonzero(is_tenth))):
        yield Examples.of(source, ENGLISH, uses[rows], accepted[rows])


def labelled_examples(job: Job, lang: Language, topics: Topics) -> Iterator[Examples]:
    """Those of each source of the language's table."""
    ids, random = synsets().select("id", "synset"), np.random.default_rng(0)
    for rows in _in_context(job, f"{lang.code}-senses", topics):
        # A noun of running text has its nearest words for a partner.
        near = (
            pl.col("left").str.extract(r"((?:\S+\s*){0,2})$")
            + " "
            + pl.col("right").str.extract(r"^((?:\S+\s*){0,2})")
        )
        is_alone = ~pl.col("phrase").str.contains("[ '’]")
        rows = parse_phrases(rows, lang).with_columns(
            n1=pl.when(is_alone).then("noun").otherwise("n1"), n2=pl.when(is_alone).then(near).otherwise("n2")
        )
        rows = rows.filter(pl.any_horizontal(pl.col("n1", "n2") == pl.col("noun")))
        cases, bare = np.arange(len(rows)), rows.drop("left", "right", FIELD)
        uses, alone = (uses_in_nominals(each, cases, wordnet(lang), topics) for each in (rows, bare))
        is_typed = random.random((len(uses.lemmas), 1)) < _ALONE
        uses = replace(uses, contexts=np.where(is_typed, alone.contexts, uses.contexts))
        accepted = rows["synsets"].str.split(" ").list.eval(pl.element().replace_strict(*ids))
        labelled = cases + len(rows) * (rows["n1"] != rows["noun"]).to_numpy()
        yield Examples.of(rows["source"][0], lang, uses[labelled], accepted)


def _in_context(job: Job, name: str, topics: Topics) -> Iterator[pl.DataFrame]:
    """Each source's rows, with their `left`, `right` and field."""
    for passages, rows in labelled_texts(job, name):
        texts = pl.Series([passage.text for passage in passages])
        stretches = np.arange(len(texts)) // STRETCH
        field = fields(topics.of_texts(texts, stretches, stretches[-1] + 1))[stretches[rows["passage"]]]
        text, words = pl.lit(texts.gather(rows["passage"])), rf"(?:\S+\s*){{0,{CONTEXT}}}"
        yield rows.with_columns(
            pl.Series(FIELD, field),
            left=text.str.head("start").str.tail(200).str.extract(rf"({words})$"),
            right=text.str.slice("end").str.extract(rf"^\s*({words})"),
        )
    # The phrases of a text that we may not learn from stand alone, and together they give its field.
    placeless = job.table(name).filter(pl.col("occurrence").is_null())
    for rows in placeless.partition_by("source", maintain_order=True):
        same = np.zeros(len(rows), np.intp)
        field = fields(topics.of_texts(rows["phrase"], same, 1))[same]
        yield rows.with_columns(pl.Series(FIELD, field), left=pl.lit(""), right=pl.lit(""))
