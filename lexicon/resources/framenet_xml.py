"""Reads FrameNet's XML into the tables that `framenet` describes."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from lxml import etree

from lexicon import progress

Row = tuple[Any, ...]

_COLUMNS = {
    "frames": ("frame", "definition", "semantic_types"),
    "elements": ("frame", "role", "core_type", "semantic_type", "definition"),
    "units": ("lemma", "pos", "frame", "definition", "incorporated"),
    "relations": ("kind", "frame", "role", "parent", "parent_role"),
}
_FILLER = ("lemma", "pos", "frame", "role", "phrase", "phrase_type", "function")
_NOMINAL_PHRASES = {"N", "NP", "PP", "Poss"}
# A noun phrase's head stands before the first of these.
_AFTER_HEAD = (
    r" (?:[,;:(]|--|of|in|on|at|to|for|from|with|by|about|as|like|over|into|between|against|under|without"
    r"|and|or|but|who|whom|whose|which|that|where|when)(?: .*)?$"
)
_UNIT = re.compile(r"<lexUnit [^>]*>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_LABEL = re.compile(r'end="(\d+)" start="(\d+)" name="([^"]+)"')


def read_frames(folder: Path) -> dict[str, pl.DataFrame]:
    """The tables `frames`, `elements`, `units` and `relations`."""
    rows: dict[str, list[Row]] = {table: [] for table in _COLUMNS}
    for file in sorted((folder / "frame").glob("*.xml"), key=lambda file: file.stem):
        root = etree.fromstring(file.read_bytes())
        frame = root.get("name")
        rows["frames"].append((frame, _definition(root), _semantic_types(root)))
        for element in root.iterfind("{*}FE"):
            kind = next(iter(_semantic_types(element)), None)
            named = (frame, element.get("name"), element.get("coreType"))
            rows["elements"].append((*named, kind, _definition(element)))
        for unit in root.iterfind("{*}lexUnit"):
            definition = re.sub(r"^(COD|FN)\W*", "", _definition(unit))
            named = (_lemma(unit.get("name")), unit.get("POS"), frame)
            rows["units"].append((*named, definition, unit.get("incorporatedFE")))
    for relation in etree.fromstring((folder / "frRelation.xml").read_bytes()).iter("{*}frameRelation"):
        kind = relation.getparent().get("name")
        frame, parent = relation.get("subFrameName"), relation.get("superFrameName")
        bound = [(pair.get("subFEName"), pair.get("superFEName")) for pair in relation] or [(None, None)]
        rows["relations"] += [(kind, frame, role, parent, parent_role) for role, parent_role in bound]
    return {
        table: pl.DataFrame(rows[table], columns, orient="row", infer_schema_length=None)
        for table, columns in _COLUMNS.items()
    }


def _lemma(unit: str) -> str:
    """`bank_((river)).n` is *bank*."""
    return re.sub(r"[_ ]*[(\[].*[)\]]", "", unit.rpartition(".")[0]).replace("_", " ").strip().lower()


def _definition(node: Any) -> str:
    """Without its markup, and without the examples that follow it."""
    text = re.split(r"<ex>|\n\s*\n", node.findtext("{*}definition", "").strip())[0]
    return " ".join(re.sub(r"<[^>]*>", "", text).split())


def _semantic_types(node: Any) -> list[str]:
    return [kind.get("name") for kind in node.iterfind("{*}semType")]


def read_fillers(folder: Path) -> pl.DataFrame:
    """The table of `framenet.fillers`."""
    files, rows = sorted((folder / "lu").glob("*.xml")), list[Row]()
    with progress.task("Reading FrameNet's annotations", len(files)) as advance:
        for file in files:
            rows += _fillers(file.read_bytes().decode())
            advance(1)
    phrase = pl.col("phrase").str.to_lowercase()
    governed = pl.col("phrase_type") == "PP"
    nominal = pl.when(governed).then(phrase.str.replace(r"^\S+ (of |to )?", "")).otherwise(phrase)
    word = nominal.str.replace(_AFTER_HEAD, "").str.replace(r" ?'s?$", "").str.extract(r"(\p{L}+)\P{L}*$")
    table = pl.DataFrame(rows, _FILLER, orient="row")
    table = table.with_columns(word=word, preposition=pl.when(governed).then(phrase.str.extract(r"^(\S+)")))
    return table.drop("phrase").drop_nulls("word")


def _fillers(document: str) -> Iterator[Row]:
    # Most of each file is layers that we skip, and searching takes a fraction of the time of parsing.
    head, *sentences = document.split("<text>")
    unit = dict(_ATTRIBUTE.findall("".join(_UNIT.findall(head))))
    target = (_lemma(html.unescape(unit["name"])), unit["POS"], unit["frame"])
    for sentence in sentences:
        text = html.unescape(sentence[: sentence.find("</text>")])
        for annotation in sentence.split("<annotationSet ")[2:]:
            kinds, functions = _layer(annotation, "PT"), _layer(annotation, "GF")
            for span, role in _layer(annotation, "FE").items():
                if kinds.get(span) in _NOMINAL_PHRASES:
                    yield *target, role, text[span[0] : span[1]], kinds[span], functions.get(span)


def _layer(annotation: str, name: str) -> dict[tuple[int, int], str]:
    start = annotation.find(f'<layer rank="1" name="{name}">')
    labels = _LABEL.findall(annotation, start, annotation.find("</layer>", start)) if start >= 0 else []
    return {(int(first), int(last) + 1): label for last, first, label in labels}
