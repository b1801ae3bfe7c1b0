"""The namespaces that a lexicon uses, and the terms that it takes from others."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import NamedNode

from lexicon.errors import InputError
from lexicon.relations.inventories import english_values, inventory_files
from lexicon.resources.cache import shipped

DEFAULT_BASE_IRI = "https://example.org/lexicon/"
OURS = "https://w3id.org/nominal-lexicon/"

# Each outside namespace, with every term of it that the lexicon, the queries or the ontology may use.
OUTSIDE = {
    "dcmitype": ("http://purl.org/dc/dcmitype/", "Collection Text"),
    "dct": ("http://purl.org/dc/terms/", "conformsTo creator isPartOf license rights source title"),
    "decomp": ("http://www.w3.org/ns/lemon/decomp#", "Component constituent correspondsTo subterm"),
    "frac": (
        "http://www.w3.org/ns/lemon/frac#",
        "Attestation Frequency attestation frequency observedIn total",
    ),
    "lexinfo": (
        "http://www.lexinfo.net/ontology/3.0/lexinfo#",
        "acronym acronymFor adjective definite definiteness determiner hypernym noun number partOfSpeech "
        "plural preposition properNoun singular symbol termType",
    ),
    "lime": ("http://www.w3.org/ns/lemon/lime#", "Lexicon entry language lexicalEntries linguisticCatalog"),
    "ontolex": (
        "http://www.w3.org/ns/lemon/ontolex#",
        "Form LexicalConcept LexicalEntry LexicalSense MultiWordExpression Word canonicalForm evokes "
        "isLexicalizedSenseOf isSenseOf sense writtenRep",
    ),
    "owl": ("http://www.w3.org/2002/07/owl#", "Class DatatypeProperty ObjectProperty Ontology versionInfo"),
    "pmofn": ("http://premon.fbk.eu/ontology/fn#", "Frame FrameElement inheritsFrom"),
    "prov": ("http://www.w3.org/ns/prov#", "Agent Entity wasAttributedTo wasDerivedFrom"),
    "rdf": ("http://www.w3.org/1999/02/22-rdf-syntax-ns#", "_1 _2 _3 _4 _5 type value"),
    "rdfs": ("http://www.w3.org/2000/01/rdf-schema#", "Literal comment domain label range subClassOf"),
    "skos": (
        "http://www.w3.org/2004/02/skos/core#",
        "Concept ConceptScheme broadMatch closeMatch definition example hiddenLabel inScheme narrowMatch "
        "notation prefLabel relatedMatch",
    ),
    "vartrans": (
        "http://www.w3.org/ns/lemon/vartrans#",
        "TerminologicalRelation Translation category source target",
    ),
    "void": ("http://rdfs.org/ns/void#", "Dataset subset uriSpace vocabulary"),
    "wn": ("https://globalwordnet.github.io/schemas/wn#", "hypernym ili"),
    "xsd": ("http://www.w3.org/2001/XMLSchema#", "boolean decimal integer string"),
}
# The prefix of each of our concept schemes, with its file in ontology/schemes.
SCHEMES = {
    "phrase": "phrase-types",
    "semtype": "semantic-types",
    "setterm": "set-terms",
    "source": "sources",
    "supersense": "supersenses",
    "variation": "variations",
}
PREFIXES = {
    **{prefix: namespace for prefix, (namespace, _) in OUTSIDE.items()},
    "ili": "http://globalwordnet.org/ili/",
    "nl": f"{OURS}ontology#",
    "premon": "http://premon.fbk.eu/resource/",
    **{prefix: f"{OURS}{name}#" for prefix, name in SCHEMES.items()},
}
# Where a lexicon keeps each kind of thing, under its base IRI. Two languages may spell a word alike.
FOLDERS = {
    "": "",
    **{kind: f"{kind}/" for kind in ("entry", "form", "sense", "attestation", "document", "frequency")},
    **{kind: f"{kind}/" for kind in ("acronym", "acronymform", "variant", "translation")},
    **{kind: f"{kind}/{{lang}}/" for kind in ("component", "pattern", "word", "wordform", "wordsense")},
    **{
        kind: f"{kind}/"
        for kind in ("synset", "concept", "tally", "construction", "resource", "count", "part")
    },
}
# Matches a character that an IRI or a prefixed name might not take, and that is percent-encoded.
UNSAFE = "[^A-Za-z0-9_.\\-\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u167f\u1e00-\u1fff]"


def term(name: str) -> NamedNode:
    """The term with this prefixed name. An outside term must be on our list.

    >>> term("lime:entry").value
    'http://www.w3.org/ns/lemon/lime#entry'
    """
    prefix, _, local = name.partition(":")
    if prefix in OUTSIDE and local not in OUTSIDE[prefix][1].split():
        raise KeyError(name)
    return NamedNode(PREFIXES[prefix] + local)


def prefixes(base_iri: str = DEFAULT_BASE_IRI, lang: str = "it") -> dict[str, str]:
    """Every prefix of a lexicon: those of the vocabularies, of each inventory, and of its own things."""
    inventories = {name: f"{OURS}inventories/{name}#" for name in inventory_files()}
    return PREFIXES | inventories | {kind: base_iri + at.format(lang=lang) for kind, at in FOLDERS.items()}


def check_base_iri(iri: str) -> str:
    """The IRI as a lexicon's base, which ends in / or #.

    >>> check_base_iri("https://lessico.example/nomi")
    'https://lessico.example/nomi/'
    """
    base = iri if iri.endswith(("/", "#")) else f"{iri}/"
    try:
        NamedNode(f"{base}entry/a")
    except ValueError as error:
        raise InputError(f"{iri!r} is not a base IRI ({error}): give one like {DEFAULT_BASE_IRI}") from error
    return base


def graph_name(iri: str) -> NamedNode:
    """The name of a graph. Raises InputError if it is not a whole IRI."""
    try:
        return NamedNode(iri)
    except ValueError as error:
        raise InputError(f"a graph's name must be an IRI, and {iri!r} is not an IRI: {error}") from error


def percent_encoded(character: str) -> str:
    """The character's UTF-8 bytes as %XX."""
    return quote(character, safe="").replace("~", "%7E")


def local_name(text: str) -> str:
    """Any text as the end of an IRI, such as an entry's key after `entry/`. `urllib.parse.unquote` undoes it.

    >>> local_name("città-d'arte")
    'città-d%27arte'
    """
    name = re.sub(UNSAFE, lambda found: percent_encoded(found[0]), text)
    return re.sub(r"^[-.]|\.\Z", lambda found: f"%{ord(found[0]):X}", name)


class Concept(NamedTuple):
    """A concept of ours: the local names of itself and of its class, and its English label."""

    name: str
    kind: str
    label: str


@cache
def concepts(prefix: str) -> dict[str, Concept]:
    """The concepts of one of the `SCHEMES`, or of an inventory, by their notations."""
    schemes = {short: shipped("ontology") / "schemes" / f"{name}.ttl" for short, name in SCHEMES.items()}
    said = english_values((schemes | inventory_files())[prefix])
    return {
        notation: Concept(iri.partition("#")[2], said["type"][iri].partition("#")[2], said["prefLabel"][iri])
        for iri, notation in said["notation"].items()
    }
