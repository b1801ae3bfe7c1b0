"""How `show` lays entries out."""

from collections.abc import Callable, Iterable, Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from lexicon.cli.output import printable
from lexicon.errors import counted
from lexicon.views.articles import Article, Noun, Row, Sense

_IN_FULL = 3
_FOR_EACH_RELATION = 25
_TERMS = {"wordnet": "a set term: the wordnet lists it", "counts": "a set term, by its counts"}


def print_articles(articles: list[Article], paraphrases: Callable[[str], Iterable[str | None]]) -> None:
    """A few entries in full, with their `paraphrases`, or many as a list under each relation."""
    console = Console(highlight=False)
    in_full = (part for article in articles for part in _article(article, paraphrases(article.row["phrase"])))
    parts = _overview(articles) if len(articles) > _IN_FULL else in_full
    for part in parts:
        console.print(part)


def _text(*parts: tuple[str | None, str]) -> Text:
    return Text("  ").join(Text(printable(text), style) for text, style in parts if text)


def _indented(part: RenderableType, columns: int = 2) -> Padding:
    return Padding(part, (0, 0, 0, columns), expand=False)


def _counts(row: Row) -> str | None:
    if not row["frequency"]:
        return None
    found = f"{counted(row['frequency'], 'time')} in {counted(row['documents'], 'document')}"
    termhood = "" if row["termhood"] is None else f", termhood {row['termhood']:.2f}"
    return f"{found}{termhood}, logDice {row['log_dice']:.1f}"


def _article(article: Article, paraphrases: Iterable[str | None]) -> Iterator[RenderableType]:
    row = article.row
    yield _text(
        (row["phrase"], "bold"),
        (row["pattern"], "dim"),
        (_counts(row), "dim"),
        (_TERMS.get(row["set_term"]), "green"),
    )
    if article.tree:
        yield _indented(_text((str(article.tree), "cyan")))
    if article.links:
        facts = (part for name, text in article.links.items() for part in ((name, "dim"), (text, "")))
        yield _indented(_text(*facts))
    if said := "; ".join(filter(None, paraphrases)):
        yield _indented(_text(("that is:", "dim"), (said, "italic")))
    for sense in article.senses:
        yield ""
        yield _indented(_relation(sense))
        for part in _details(sense):
            yield _indented(part, 5)
    yield ""


def _relation(sense: Sense) -> Text:
    row = sense.row
    name = " ".join(filter(None, [row["relation"], sense.label]))
    return _text(
        (f"{row['sense']}.", ""),
        (name, "bold cyan"),
        (row["relation2"] and f"or {row['relation2']}", "cyan"),
        (row["phrase_type"], ""),
        (f"{row['source']}, confidence {row['confidence']:.2f}", "dim"),
    )


def _layer(row: Row, name: str) -> Text:
    return _text((row[name], "magenta"), (f"confidence {row[f'{name}_confidence']:.2f}", "dim"))


def _details(sense: Sense) -> Iterator[RenderableType]:
    row, nouns = sense.row, Table.grid(padding=(0, 2))
    for noun in sense.nouns:
        name = f"{noun.adjective} → {noun.lemma}" if noun.adjective else noun.lemma
        nouns.add_row(_text((name, "bold")), _noun(noun) if noun.is_noun else _text((noun.kind, "")))
    if row["frame"]:
        nouns.add_row("frame", _layer(row, "frame"))
    if row["role"] and sense.has_nouns:
        nouns.add_row("role", _layer(row, "role"))
    yield nouns
    for quoted in row["attestations"]:
        text = _text(
            (f"“{' '.join(quoted['text'].split())}”", "italic"),
            (f"{quoted['document']}:{quoted['line']}", "dim"),
        )
        text.highlight_words([row["phrase"]], "bold", case_sensitive=False)
        yield text


def _noun(noun: Noun) -> Text:
    head, kind = "head" if noun.is_head else None, noun.type and f"type {noun.type}"
    roles = ", ".join(filter(None, [noun.pole, head, noun.supersense, kind]))
    lines = [_text((roles, ""))]
    if noun.synset:
        sure = noun.confidence and f"confidence {noun.confidence:.2f}"
        lines.append(_text((f"{noun.synset} {noun.english}: {noun.gloss}", "dim"), (sure or None, "dim")))
    if noun.english_gloss:
        lines.append(_text((f"in English: {noun.english_gloss}", "dim")))
    return Text("\n").join(lines)


def _overview(articles: list[Article]) -> Iterator[RenderableType]:
    groups: dict[tuple[str, str | None], list[Row]] = {}
    for sense in (sense for article in articles for sense in article.senses):
        groups.setdefault((sense.row["relation"], sense.label), []).append(sense.row)
    for (code, label), rows in sorted(groups.items(), key=lambda group: -len(group[1])):
        yield _text((code, "bold cyan"), (label, "cyan"), (counted(len(rows), "nominal"), "dim"))
        shown = [
            row["phrase"] + (f" ({row['frequency']})" if row["frequency"] > 1 else "")
            for row in rows[:_FOR_EACH_RELATION]
        ]
        left_out = len(rows) - len(shown)
        more = f", and {left_out:,} more (--format tsv lists all)" if left_out else ""
        yield Padding(_text((", ".join(shown) + more, "")), (0, 0, 1, 2), expand=False)
