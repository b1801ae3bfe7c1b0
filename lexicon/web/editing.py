"""The page that edits an entry, and the routes that take forms: decisions, undoing and signing in."""

import re
from collections.abc import Mapping

import polars as pl
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from lexicon.corrections.checking import VALUE_COLUMNS
from lexicon.corrections.decision import HEAD, LINKS
from lexicon.frames.inventory import frame_name
from lexicon.rdf.vocabulary import concepts
from lexicon.resources import framenet
from lexicon.views.choices import bracketings, sense_choices
from lexicon.web import pages
from lexicon.web.access import set_cookie
from lexicon.web.negotiation import form
from lexicon.web.rendering import Visit, editors_page, link, rendered
from lexicon.web.site import site_of


def edit(visit: Visit) -> Response:
    catalogue, rows = visit.catalogue, pages.entry_rows(visit)
    (article,) = catalogue.articles(rows)
    nouns = {noun.lemma for noun in article.senses[0].nouns if noun.is_noun}
    return visit.show(
        "edit.html",
        article=article,
        history=catalogue.history(rows),
        choices={lemma: sense_choices(catalogue, lemma) for lemma in nouns},
        bracketings=bracketings(catalogue, article),
        phrase_types=concepts("phrase"),
        frames=framenet.frames()["frame"].sort(),
        roles={frame: _roles(frame) for frame in rows["frame"]},
    )


def roles(visit: Visit) -> Response:
    """The roles of a frame, for the form to offer."""
    return JSONResponse(_roles(frame_name(visit.text("frame"))))


def _roles(frame: str | None) -> list[str]:
    return framenet.elements().filter(pl.col("frame").eq_missing(frame))["role"].sort().to_list()


def noun_sense(visit: Visit) -> Response:
    lemma = visit.catalogue.noun(visit.text("lemma"))
    return visit.show("noun-sense.html", lemma=lemma, choices=sense_choices(visit.catalogue, lemma))


async def decide(request: Request) -> Response:
    """Log the form's decision, and go on to the page that it names."""
    site, fields = site_of(request), dict(form(await request.body()))
    key, action, values = fields.get("phrase", ""), fields.get("action", "change"), _changed(fields)
    synset = fields.get("other_synset", "").strip() or fields.get("synset")
    if action == "noun":
        number = await site.correct(request, fields.get("noun", ""), action, {"synset1": synset or ""})
    else:
        values |= {f"synset{fields['slot']}": synset} if synset and fields.get("slot") in ("1", "2") else {}
        number = await site.correct(request, key, action, values, fields.get("version"))
    if "next" not in fields and "bare" not in request.query_params:
        senses = await site.read(lambda catalogue: catalogue.present_or_rejected(key), slow=True)
        fields["next"] = link("/entry", next(iter(senses["key"]), key))
    return _decided(request, number, fields)


def _changed(fields: Mapping[str, str]) -> dict[str, str]:
    """A form sends each field with what it was, in `was_NAME`. Only those that differ are decided."""
    values = {
        name: fields[name]
        for name in [*VALUE_COLUMNS, *(name for name in fields if name.startswith("translation_"))]
        if fields.get(name, "").strip() not in ("", fields.get(f"was_{name}"))
    }
    values |= {
        name: "none" for name in LINKS if fields.get(f"was_{name}") and not fields.get(name, "").strip()
    }
    if (kind_of := values.get("kind_of", "none").strip()) != "none" and kind_of == fields.get("head_noun"):
        values["kind_of"] = HEAD
    if fields.get("was_frame") and not fields.get("frame", "").strip():
        return values | {"frame": "none"}
    return values | ({"frame": fields.get("frame", "")} if "role" in values else {})


async def undo(request: Request) -> Response:
    fields = form(await request.body())
    if not re.fullmatch("[0-9]{1,15}", number := fields.get("number", "")):
        raise HTTPException(400, "`number` takes the number of a decision")
    return _decided(request, await site_of(request).undo(request, int(number)), fields)


def _decided(request: Request, number: int, fields: Mapping[str, str]) -> Response:
    warming = BackgroundTask(site_of(request).warm)
    if "bare" in request.query_params:
        return JSONResponse({"number": number}, background=warming)
    return RedirectResponse(_onward(fields.get("next"), link("/decisions")), 303, background=warming)


def _onward(path: str | None, default: str) -> str:
    """Only a path of this server."""
    return path if path and re.fullmatch(r"/(?![/\\])[!-~]*", path) else default


async def login(request: Request) -> Response:
    """Take the token and the reviewer's name, from the form or from the link that the server printed."""
    access = site_of(request).access
    fields = form(await request.body() if request.method == "POST" else request.scope["query_string"])
    token, onward = fields.get("token"), _onward(fields.get("next"), link("/review"))
    if token is None and request.method == "POST":  # only a new name
        access.require(request)
    elif token is None or not access.accepts(token):
        status = 200 if token is None else 401
        return rendered(request, "login.html", status, edit=access.edit, is_wrong=bool(token), next=onward)
    response = RedirectResponse(onward, 303)
    for name in fields.keys() & {"token", "name"} if request.method == "POST" else ["token"]:
        set_cookie(request, response, name, " ".join(fields[name].split())[:200])
    return response


ROUTES = [
    editors_page("/edit/{key:path}", edit),
    editors_page("/roles", roles),
    editors_page("/noun-sense/{lemma:path}", noun_sense),
    Route("/corrections", decide, methods=["POST"]),
    Route("/undo", undo, methods=["POST"]),
    Route("/login", login, methods=["GET", "POST"]),
]
