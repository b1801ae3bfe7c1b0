"""Starts a build beside the lexicon that is there: its settings, its model and its wordnet."""

import os
import shutil
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lexicon.building.builds import Build
from lexicon.building.folder import Folder, Manifest, Settings, digest
from lexicon.errors import InputError, some_of
from lexicon.models.weights import Weights
from lexicon.rdf.vocabulary import check_base_iri
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.migration import FREE_FORMAT
from lexicon.resources.credits import credited
from lexicon.resources.languages import VARIABLE, language
from lexicon.resources.wordnet import Wordnet

_ACCURACY = "accuracy.tsv"


def chosen_settings(
    folder: Folder, old: Manifest | None, options: Mapping[str, Any], *, add: bool, replace: bool
) -> Settings:
    """The options that are not None, and else the `old` lexicon's. Refuses to mix languages or rules."""
    given = dict(options)
    if given.get("lang") is not None:
        given["lang"] = language(given["lang"]).code
    if given.get("base_iri") is not None:
        given["base_iri"] = check_base_iri(given["base_iri"])
    settings = Settings.chosen(old.settings if old else None, **given)
    if old and add and settings.lang != old.settings.lang:
        was = language(old.settings.lang).name
        cure = "leave out --add to build it again in another language, or choose another folder"
        raise InputError(f"{folder.path} is {was}, and a lexicon has one language: {cure}")
    if old and not replace and old.language_files and not language(settings.lang).users_files():
        cure = f"set {VARIABLE} as it was, or build it from its files with --replace"
        raise InputError(f"{folder.path} was built with your own {some_of(old.language_files)}: {cure}")
    return settings


def start_draft(
    folder: Folder,
    lang: str,
    earlier: Manifest | None,
    *,
    model: str | Path | None,
    wordnet: str | Path | None,
) -> Build:
    """A new build with a copy of the user's model and wordnet: those given, or else the `earlier` ones."""
    if earlier:
        model = model or _kept_file(folder, earlier, "model")
        wordnet = wordnet or _kept_file(folder, earlier, "wordnet")
    if model or wordnet:  # so that a fault in one is reported under the user's name for it
        nouns = Wordnet(language(lang), Path(wordnet) if wordnet else None)
        Interpreter(nouns.lang, model=Path(model) if model else None, wordnet=nouns)
        len(nouns.senses)
    draft = Build(folder.build(os.urandom(6).hex()), lang)
    draft.folder.mkdir()
    if model:
        shutil.copyfile(model, draft.folder / "model")
    if wordnet:
        shutil.copyfile(wordnet, draft.folder / f"wordnet{Path(wordnet).suffix or '.xml'}")
    return draft


def _kept_file(folder: Folder, old: Manifest, name: str) -> Path | None:
    """The lexicon's copy of the user's `model` or `wordnet`, if it was built with one."""
    if name not in old.resources:
        return None
    file = next(folder.build(old.build).glob(f"{name}*"), None)
    if file is None or digest(file.read_bytes()) != old.resources[name]:
        cure = f"give --{name} again, or build without it with --replace"
        raise InputError(f"{folder.path} has lost its copy of your {name}: {cure}")
    return file


def former_relations(old: Manifest | None, draft: Build) -> list[str]:
    """The relations that the lexicon has had, and that the draft's model lacks."""
    return sorted({*old.relations, *old.former_relations} - set(draft.interpreter.labels)) if old else []


def measured_accuracy(draft: Build) -> list[dict[str, str]]:
    """The rows of the language's `accuracy.tsv`, which a later release's models would outdate."""
    lang = language(draft.lang)
    return lang.table(_ACCURACY).to_dicts() if lang.file(_ACCURACY).exists() else []


def credits_of(draft: Build, settings: Settings) -> dict[str, dict[str, Any]]:
    """The build's resources. A model that an earlier release trained brings those of that release."""
    lang = language(draft.lang)
    has_former_model = draft.model and Weights.load(draft.model).format < FREE_FORMAT
    return (credited(lang, former=True) if has_former_model else {}) | credited(lang, settings.tagger)


def resource_versions(draft: Build, credits: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """The version of each credited resource, and the digest of the user's own model and wordnet."""
    own = {"model": draft.model, "wordnet": draft.wordnet_file}
    versions = {name: found["version"] for name, found in credits.items() if "version" in found}
    digests = {name: digest(file.read_bytes()) for name, file in own.items() if file}
    return {"nominal-lexicon": version("nominal-lexicon")} | versions | digests
