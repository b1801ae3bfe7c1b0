"""Writes tokens as CoNLL-U: https://universaldependencies.org/format.html"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl

from lexicon.text.passages import Passage
from lexicon.text.spelling import plain

Token = dict[str, Any]
_MISC = {
    "nominal": "Nominal",
    "supersense": "Supersense",
    "synset": "Synset",
    "synset_confidence": "SynsetConfidence",
}


def with_nominals(tokens: pl.DataFrame, nominals: pl.DataFrame) -> pl.DataFrame:
    """The tokens with `nominal`: the span and relation of each nominal that starts there, longest first."""
    ids = tokens.select(pl.int_range(1, pl.len() + 1).over("sentence")).to_series()
    first, last = (ids.gather(nominals[end]) for end in ("token1", "token2"))
    # A user's own relations may have the signs that separate these fields.
    mark = pl.format("{}-{}:{}", first, last, pl.col("relation").str.replace_all(r"[|,\s]", "_"))
    marks = (
        nominals.with_columns(mark=mark)
        .sort("token2", descending=True)
        .group_by("token1")
        .agg(pl.col("mark").str.join(","))
    )
    column = pl.Series("nominal", dtype=pl.String).clear(len(tokens))
    return tokens.with_columns(column.scatter(marks["token1"], marks["mark"]))


def conllu_lines(
    tokens: pl.DataFrame, passages: Sequence[Passage], *, first_id: int = 1, before: Passage | None = None
) -> Iterator[str]:
    """The lines of a CoNLL-U file, without their line ends. `tokens` are those of `tag_passages(passages)`.

    Forms are as written. The columns of senses and nominals, if present, go into MISC. A treebank's
    sentences keep their ids, and others are numbered from `first_id`: for the next shard, add the number of
    sentences in this one. `before` is the last passage that was written, whose document may go on.
    """
    rows = tokens.with_row_index("row").iter_rows(named=True)
    for number, (_, group) in enumerate(groupby(rows, itemgetter("sentence")), first_id):
        sentence = list(group)
        passage = passages[sentence[0]["passage"]]
        opens = before is None or before.document != passage.document
        if opens:
            yield f"# newdoc id = {' '.join((passage.newdoc or passage.document).split())}"
        if passage.year and (opens or (before and before.year != passage.year)):
            yield f"# year = {passage.year}"
        yield f"# sent_id = {(passage.words and passage.segment) or number}"
        yield from _sentence(sentence, passage)
        yield ""
        before = passage


def _sentence(sentence: list[Token], passage: Passage) -> Iterator[str]:
    for token, word in zip(sentence, passage.words or (), strict=False):
        token.update(form=word.form, features=word.features, xpos=word.xpos, deprel=word.deprel)
    first, lines, text = sentence[0]["row"], [], ""
    spans = [list(words) for _, words in groupby(sentence, _span)]
    for words, following in zip(spans, [*spans[1:], None], strict=True):
        written = _written(words, passage)
        glued = following is not None and following[0]["start"] == words[0]["end"] > words[0]["start"]
        spacing = ["SpaceAfter=No"] if glued else []
        text += written if glued else f"{written} "
        if len(words) == 1:
            lines.append(_word(words[0] | {"form": written}, first, spacing))
        else:
            ids = f"{words[0]['row'] - first + 1}-{words[-1]['row'] - first + 1}"
            lines.append(_line(ids, written, *[None] * 7, "|".join(spacing)))
            lines.extend(_word(word, first, []) for word in words)
    yield f"# text = {' '.join(text.split())}"
    yield from lines


def _span(token: Token) -> tuple[int, int]:
    """A key that the words of a contraction share. A word with no place in the text has one of its own."""
    return (token["start"], token["end"]) if token["end"] > token["start"] else (-1, token["row"])


def _written(words: list[Token], passage: Passage) -> str:
    """The word as written, but mended if a line's end or an invisible mark broke it."""
    written = passage.text[words[0]["start"] : words[0]["end"]]
    if len(words) == 1:
        return written if passage.words is None and written.isprintable() else words[0]["form"]
    return written if written.isprintable() else "".join(plain(written).split()).replace("-", "")


def _word(token: Token, first: int, spacing: list[str]) -> str:
    features = token.get("features") or (token["number"] and f"Number={token['number']}")
    head = token["head"]
    if head is not None:
        head = "0" if head < 0 else str(head - first + 1)
    misc = [f"{name}={token[column]}" for column, name in _MISC.items() if token.get(column)] + spacing
    word = (str(token["row"] - first + 1), token["form"], token["lemma"], token["pos"])
    return _line(*word, token.get("xpos"), features, head, token.get("deprel"), None, "|".join(misc))


def _line(*fields: str | None) -> str:
    return "\t".join(" ".join((field or "").split()) or "_" for field in fields)
