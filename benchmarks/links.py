"""Draws kind links and variant links by seed, for a blind reading. Also counts the top terms that have each.

python -m benchmarks.links SEED LEXICON... > links.tsv
"""

import sys

import polars as pl

import lexicon
from lexicon.extraction.nominals import of_head
from lexicon.terms.kinds import is_kind

DRAWN, TOP = 100, 500


def links(opened):
    """A row for each link, with a sentence for each end."""
    lang = opened.snapshot().build.wordnet.lang
    entries = opened.entries().filter(sense=1)
    entries = entries.with_columns(example=pl.col("attestations").list.first().struct["text"])
    others = entries.select(target="key", other="phrase", other_example="example")
    kinds = entries.filter(is_kind(lang)).with_columns(link=pl.lit("kind"), target="kind_of")
    variants = entries.drop_nulls("variant_of").with_columns(link=pl.lit("variant"), target="variant_of")
    found = pl.concat([kinds, variants]).join(others, on="target", how="left")
    found = found.with_columns(other=pl.coalesce("other", of_head("n{}", lang)))
    terms = opened.terms(top=TOP)
    with_kind = terms["key"].is_in(kinds["key"].implode()).sum()
    print(
        f"{opened.path.name}: {len(kinds):,} kind links and {len(variants):,} variant links. Of the top "
        f"{len(terms)} terms, {with_kind} have a kind and {terms['variants'].count()} a variant or acronym",
        file=sys.stderr,
    )
    return found.sort("link", "key").select("link", "phrase", "other", "example", "other_example")


def main(seed, *folders):
    each = DRAWN // len(folders)
    tables = [links(lexicon.Lexicon(folder)) for folder in folders]
    drawn = pl.concat(
        table.filter(link=link).sample(each, seed=int(seed))
        for link in ("kind", "variant")
        for table in tables
    )
    drawn = drawn.with_columns(pl.col("example", "other_example").str.replace_all(r"\s+", " "))
    sys.stdout.write(drawn.with_row_index("id", 1).write_csv(separator="\t"))


if __name__ == "__main__":
    main(*sys.argv[1:])
