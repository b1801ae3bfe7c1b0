"""`/api`: the explorer's data as JSON, described by OpenAPI."""

from importlib.metadata import version
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import BackgroundTasks, Body, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, create_model
from starlette.exceptions import HTTPException

from lexicon.api.annotate import ANNOTATION
from lexicon.api.translate import COLUMNS as TRANSLATION
from lexicon.corrections.checking import VALUE_COLUMNS
from lexicon.corrections.decision import ACTIONS
from lexicon.errors import ConflictError, LexiconError
from lexicon.frames.labelling import FRAMING
from lexicon.relations.interpreter import INTERPRETATION
from lexicon.views.catalogue import Catalogue, Listing
from lexicon.views.decisions import latest_decisions
from lexicon.views.sketches import FrameSketch, Sketch, frame_sketch, sketch
from lexicon.views.translations import translated
from lexicon.web.compare import comparison_of
from lexicon.web.site import site_of
from lexicon.web.terms import page_of_terms
from lexicon.web.translations import foreign_sites

Text = Annotated[str, Field(max_length=1000)]
Limit = Annotated[int, Query(ge=0, le=1000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
_FAULT = ("loc", "msg", "type")


class Phrase(BaseModel):
    """A phrase, with the words before and after it."""

    phrase: Text
    left: Text = ""
    right: Text = ""


class Pasted(BaseModel):
    """One text, in the lexicon's language."""

    model_config = ConfigDict(extra="forbid")
    text: str


class PastedTexts(BaseModel):
    """Several texts, in the lexicon's language."""

    model_config = ConfigDict(extra="forbid")
    texts: list[str | None]


class _Row(BaseModel):
    model_config = ConfigDict(extra="allow")


def _row_model(name: str, description: str, base: type[BaseModel], columns: dict[str, Any]) -> Any:
    fields: dict[str, Any] = {column: (kind | None, ...) for column, kind in columns.items()}
    return create_model(name, __base__=base, __doc__=description, **fields)


Interpretation = _row_model(
    "Interpretation",
    "A nominal, its relation and its nouns' senses. A phrase that is not a nominal has an `error` instead.",
    _Row,
    dict.fromkeys(["phrase", "n1", "prep", "n2"], str) | INTERPRETATION.to_python() | FRAMING.to_python(),
)
Annotation = _row_model(
    "Annotation",
    "A nominal in the text with the number `document`. `start` and `end` count Unicode code points.",
    Interpretation,
    {name: kind for name, kind in ANNOTATION.to_python().items() if name not in Interpretation.model_fields},
)
Sense = _row_model(
    "Sense",
    "One sense of an entry.",
    Interpretation,
    {"key": str, "sense": int, "frequency": int, "documents": int, "log_dice": float}
    | {"termhood": float, "forms": str},
)
Term = _row_model("Term", "The first sense of a term, with its best example.", Sense, {"example": str})
Neighbour = _row_model(
    "Neighbour", "A near nominal.", _Row, {"phrase": str, "relation": str, "similarity": float}
)
Translation = _row_model(
    "Translation",
    "A phrase's equivalent in the lexicon of the language `lang`, or nulls.",
    _Row,
    dict.fromkeys(["phrase", "translation", "forms", "lang"], str) | {"confidence": float},
)


class _WithOwnColumns(BaseModel):
    """Any other field is a column of the user's own. `Lexicon.correct` refuses one that looks misspelt."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Text | None]


Correction = create_model(  # type: ignore[call-overload]
    "Correction",
    __base__=_WithOwnColumns,
    __doc__="A row of corrections.tsv, with any columns of your own; who decides; and the `version` shown.",
    phrase=(Text, ...),
    action=(Literal[ACTIONS], "change"),
    **dict.fromkeys([*VALUE_COLUMNS, "by", "version"], (Text | None, None)),
)


class Senses(BaseModel):
    """Some senses, out of `total`."""

    total: int
    rows: list[Sense]  # type: ignore[valid-type]


class Terms(BaseModel):
    """Some terms, out of `total`."""

    total: int
    rows: list[Term]  # type: ignore[valid-type]


class Decision(BaseModel):
    """A row of the log. `status` is `in force`, `undone`, or why the decision does not apply."""

    number: int
    time: str
    user: str
    phrase: str
    decision: str
    saw: str | None
    status: str
    action: str
    key: str


class Undo(BaseModel):
    """The `number` of a decision to take back, and who does it."""

    number: Annotated[int, Field(ge=1, le=10**15)]
    by: Text | None = None


class Neighbours(BaseModel):
    """`vote` has each relation's share among the `voters`, and `relation` is the one that wins."""

    phrase: str
    relation: str | None
    vote: dict[str, float]
    neighbours: list[Neighbour]  # type: ignore[valid-type]
    voters: list[Neighbour]  # type: ignore[valid-type]


api = FastAPI(
    title="nominal-lexicon",
    version=version("nominal-lexicon"),
    description="Interpret complex nominals, and read a lexicon of them. SPARQL is at /sparql.",
    # FastAPI's own pages load their scripts from another site.
    docs_url=None,
    redoc_url=None,
)


def status_of(error: Exception) -> int:
    """An error's HTTP status. One that is not a `LexiconError` is a fault of the folder or the machine."""
    return 409 if isinstance(error, ConflictError) else 400 if isinstance(error, LexiconError) else 503


@api.exception_handler(LexiconError)
def _refused(request: Request, error: LexiconError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, status_of(error))


@api.exception_handler(RequestValidationError)
def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    # FastAPI would echo the input, and fail on one that JSON cannot hold, such as NaN.
    return JSONResponse({"detail": [{name: fault[name] for name in _FAULT} for fault in error.errors()]}, 422)


def _listed(found: Listing) -> dict[str, Any]:
    return {"total": found.total, "rows": found.rows.to_dicts()}


async def _classified(request: Request, phrases: pl.DataFrame) -> list[dict[str, Any]]:
    site = site_of(request)
    return await site.read(lambda _: site.lexicon.classify(phrases).to_dicts(), slow=True)


@api.get("/classify", response_model=list[Interpretation])  # type: ignore[valid-type]
async def classify(request: Request, phrase: Annotated[list[Text], Query()]) -> Any:
    """Interpret each `phrase`, with the lexicon's model."""
    return await _classified(request, pl.DataFrame({"phrase": phrase}))


@api.post("/classify", response_model=list[Interpretation])  # type: ignore[valid-type]
async def classify_many(
    request: Request, phrases: Annotated[list[Text | Phrase], Body(max_length=10_000)]
) -> Any:
    """Interpret a list of phrases: strings, or objects with `phrase`, `left` and `right`."""
    rows = [dict(Phrase(phrase=item) if isinstance(item, str) else item) for item in phrases]
    return await _classified(request, pl.DataFrame(rows, dict.fromkeys(Phrase.model_fields, pl.String)))


@api.post("/annotate", response_model=list[Annotation])  # type: ignore[valid-type]
async def annotate(
    request: Request, given: Annotated[Pasted | PastedTexts | list[str | None] | str, Body()]
) -> Any:
    """Find and interpret the nominals of a string, a list of them, or an object with `text` or `texts`."""
    site = site_of(request)
    texts: Any = getattr(given, "text", getattr(given, "texts", given))
    return await site.read(lambda _: site.lexicon.annotate(texts).to_dicts(), slow=True)


@api.get("/compare")
async def compare(
    request: Request,
    by: Text = "subcorpus",
    label: Text = "relation",
    where: Annotated[list[Text] | None, Query()] = None,
    measure: Text = "share",
) -> dict[str, Any]:
    """How a label's values differ between subcorpora or years, as in `label=relation&where=prep=di`."""

    def compared(catalogue: Catalogue) -> dict[str, Any]:
        found = vars(comparison_of(catalogue, by, label, where or [], measure))
        return {
            name: part.to_dicts() if isinstance(part, pl.DataFrame) else part for name, part in found.items()
        }

    return await site_of(request).read(compared, slow=True)


@api.get("/neighbours", response_model=Neighbours)
async def neighbours(request: Request, phrase: Text, k: Annotated[int, Query(ge=1, le=200)] = 10) -> Any:
    """The `k` entries that are nearest to a phrase, and the vote of the nearest known labels."""
    site = site_of(request)
    found = await site.read(lambda _: site.lexicon.neighbours(phrase, k=k), slow=True)
    tables = {"neighbours": found.table.to_dicts(), "voters": found.voters.to_dicts()}
    return {**vars(found), "relation": found.relation, **tables}


@api.get("/translate", response_model=list[Translation])  # type: ignore[valid-type]
async def translate(request: Request, phrase: Annotated[list[Text], Query()]) -> Any:
    """Each `phrase`'s equivalent in each lexicon of another language that is served with this one."""
    site, asked = site_of(request), pl.DataFrame({"phrase": phrase})

    def rows(catalogue: Catalogue) -> list[dict[str, Any]]:
        ours, found = site.member, []
        for theirs in (other.member for other in foreign_sites(site)):
            table = translated(asked, ours.snapshot, ours.translations(theirs)).select(TRANSLATION)
            found += table.with_columns(lang=pl.lit(theirs.about.lang)).to_dicts()
        return found

    return await site.read(rows, slow=True)


@api.get("/search", response_model=Senses)
async def search(request: Request, q: Text, limit: Limit = 20, offset: Offset = 0) -> Any:
    """The senses whose words begin with those of `q`, whatever their accents and letter case."""
    return _listed(await site_of(request).read(lambda found: found.search(q, limit, offset), slow=True))


@api.get("/entries/{key:path}", response_model=list[Sense])  # type: ignore[valid-type]
async def entry(request: Request, key: str) -> Any:
    """The senses of an entry, with their attestations, and with the `version` that a decision may name."""

    def senses(catalogue: Catalogue) -> list[dict[str, Any]]:
        if (rows := catalogue.entry(key)).is_empty():
            raise HTTPException(404, f"this lexicon has no entry {key!r}")
        return rows.with_columns(version=pl.lit(catalogue.version(rows))).to_dicts()

    return await site_of(request).read(senses)


@api.get("/nouns/{lemma:path}")
async def noun(request: Request, lemma: str, limit: Limit = 10) -> Sketch:
    """A noun's sketch: its synsets, and its strongest nominals for each relation and role."""
    return await site_of(request).read(lambda catalogue: sketch(catalogue, lemma, limit), slow=True)


@api.get("/frames/{name}")
async def frame(request: Request, name: Text, limit: Limit = 10) -> FrameSketch:
    """A FrameNet frame, and its strongest nominals for each role."""
    return await site_of(request).read(lambda catalogue: frame_sketch(catalogue, name, limit), slow=True)


@api.get("/counts")
async def counts(request: Request, by: Annotated[list[str], Query()]) -> list[dict[str, Any]]:
    """How many senses have each combination of values, as in `by=prep&by=relation`."""

    def count(catalogue: Catalogue) -> list[dict[str, Any]]:
        return catalogue.counts(*by).to_dicts()

    return await site_of(request).read(count, slow=True)


@api.get("/terms", response_model=Terms)
async def terms(request: Request, limit: Limit = 20, offset: Offset = 0) -> Any:
    """The entries that are taken for terms of the corpus's field, best first. Corrections count."""
    return _listed(await site_of(request).read(lambda found: page_of_terms(found, limit, offset), slow=True))


@api.get("/review", response_model=Senses)
async def review_queue(request: Request, limit: Limit = 20, offset: Offset = 0) -> Any:
    """The senses to review, the likely terms that are most in doubt first."""
    return _listed(await site_of(request).read(lambda found: found.review_queue(limit, offset), slow=True))


@api.post("/corrections", status_code=204)
async def correct(request: Request, correction: Correction, later: BackgroundTasks) -> Response:  # type: ignore[valid-type]
    """Decide on an entry. It is on disk when the answer comes, whose header `Decision` has its number."""
    site = site_of(request)
    values = BaseModel.model_dump(correction, exclude_none=True)
    phrase, action, version = (values.pop(name, None) for name in ("phrase", "action", "version"))
    number = await site.correct(request, phrase, action, values, version)
    later.add_task(site.warm)
    return Response(status_code=204, headers={"Decision": str(number)})


@api.post("/undo", status_code=204)
async def undo(request: Request, asked: Undo, later: BackgroundTasks) -> Response:
    """Take a decision back. The header `Decision` has the number of the undo."""
    number = await site_of(request).undo(request, asked.number, asked.by)
    later.add_task(site_of(request).warm)
    return Response(status_code=204, headers={"Decision": str(number)})


@api.get("/decisions", response_model=list[Decision])
async def decisions(
    request: Request, phrase: Text | None = None, limit: Limit = 100, offset: Offset = 0
) -> Any:
    """The log, the latest first: all of it, or the decisions on one entry or noun. Needs `--edit`."""

    def listed(catalogue: Catalogue) -> pl.DataFrame:
        if phrase is None:
            return latest_decisions(catalogue.snapshot, limit, offset)
        return catalogue.decisions_on(phrase).slice(offset, limit)

    site_of(request).access.require(request)
    return (await site_of(request).read(listed, slow=True)).to_dicts()
