"""A small lexicon's entries, as the pipeline would give them."""

import io

import polars as pl
from pyoxigraph import RdfFormat, Store

from lexicon.extraction.keys import entry_key
from lexicon.paraphrases.verbs import VERBS, with_best_verb
from lexicon.rdf.about import About
from lexicon.rdf.part_counts import PART_COUNT
from lexicon.rdf.turtle import write_turtle
from lexicon.resources.languages import language
from lexicon.resources.wordnet import synsets, wordnet

_HEADER = (
    "phrase n1 prep determiner n2 number2 relation order phrase_type supersense1 synset1 supersense2 synset2"
)
_ROWS = """\
statua di pietra|statua|di|none|pietra|Sing|OP|TL|material|artifact|04306847-n|substance|14696793-n
tavolo di marmo|tavolo|di|none|marmo|Sing|OP|TL|material|artifact|04379243-n|substance|14947807-n
casa in montagna|casa|in|none|montagna|Sing|LL|TL|place|artifact|03544360-n|object|09359803-n
casa di montagna|casa|di|none|montagna|Sing|LL|TL|place|artifact|03544360-n|object|09359803-n
abitazione in montagna|abitazione|in|none|montagna|Sing|LL|TL|place|artifact|03544360-n|object|09359803-n
tetto della casa|tetto|di|definite|casa|Sing|OP|LT|specification|artifact|04105068-n|artifact|03544360-n
morte per stenti|morte|per|none|stento|Plur|CE|LT|cause|event|07355491-n|state|
migliaia di uomini|migliaio|di|none|uomo|Plur|IS|TL|partitive|quantity|13750844-n|person|10287213-n
distruzione della città|distruzione|di|definite|città|Sing|RR|TL|object|act|00217014-n|location|08524735-n
ritratto di un pittore|ritratto|di|other|pittore|Sing|RR|TL|object|artifact||person|10391653-n
ritratto di un pittore|ritratto|di|other|pittore|Sing|CE|LT|agent|artifact||person|10391653-n
ritorno a casa|ritorno|a|none|casa|Sing|LL|TL|place|act||artifact|03544360-n
punto di vista|punto|di|none|vista|Sing|OP|TL|specification|cognition||cognition|
casa editrice di provincia|casa|di|none|provincia|Sing|LL|TL|place|group||location|"""

_SHAPES_HEADER = "key phrase pattern n1 adjective prep n2 part1 part2 relation order synset1 synset2"
_SHAPES = """\
insufficienza-renale|insufficienza renale|N+A|insufficienza|renale||rene|||OP|TL|14477877-n|05332802-n
insufficienza-di-rene|insufficienza di rene|N+P+N|insufficienza||di|rene|||OP|TL|14477877-n|05332802-n
insufficienza-renale-cronico|insufficienza renale cronica|N+A+A|insufficienza|cronico||cronico|\
insufficienza-renale||OP|TL|14477877-n|
principio-attivo|principio attivo|N+A|principio|attivo||attivo|||OP|TL|05913538-n|
alto-tensione|alta tensione|A+N|alto|alto||tensione|||OP|LT||14376188-n
treno-merce|treno merci|N+N|treno|||merce|||OP|TL|04468005-n|03748886-n
malattia-di-crohn|malattia di Crohn|N+P+Name|malattia||di|crohn|||IS|LT|14070360-n|
vitamina-c|vitamina C|N+Code|vitamina|||c|||OP|TL|15089258-n|
tipo-2|tipo 2|N+Code|tipo|||2|||OP|TL|05839024-n|
diabete-di-tipo-2|diabete di tipo 2|N+P+N+Code|diabete||di|tipo||tipo-2|IS|TL|14117805-n|05839024-n
rifiuto-urbano|rifiuti urbani|N+A|rifiuto|urbano||città|||LL|TL|14856263-n|08524735-n
gestione-di-rifiuto-pl-urbano|gestione di rifiuti urbani|N+P+N+A|gestione||di|rifiuto||\
rifiuto-urbano|RR|TL|01133281-n|14856263-n
gestione-con-rifiuto|gestione con rifiuto|N+P+N|gestione||con|rifiuto|||RR|TL|01133281-n|14856263-n
amministrazione-di-rifiuto-pl-urbano|amministrazione di rifiuti urbani|N+P+N+A|\
amministrazione||di|rifiuto||rifiuto-urbano|RR|TL|01133281-n|14856263-n
danno-renale-da-farmaco|danno renale da farmaco|N+A+P+N|danno|renale|da|farmaco|||CE|LT||"""

_FRAMES = {
    "casa in montagna": ("Buildings", "Place"),
    "casa di montagna": ("Buildings", "Place"),
    "abitazione in montagna": ("Buildings", "Place"),
    "tetto della casa": ("Architectural_part", "Whole"),
    "statua di pietra": ("Physical_artworks", "Material"),
    "migliaia di uomini": ("Quantified_mass", "Individuals"),
    "punto di vista": ("Opinion", None),
}


def entries() -> pl.DataFrame:
    cells = [[cell or None for cell in line.split("|")] for line in _ROWS.splitlines()]
    phrase, place = pl.col("phrase"), pl.col("phrase").rle_id().cast(pl.Int64)
    attestation = pl.struct(
        text="Ecco: «" + phrase + "».", document=pl.lit("note/diario.txt"), line=place + 1
    )
    frames, roles = map(list, zip(*_FRAMES.values(), strict=True))
    counted, is_variant = phrase == "migliaia di uomini", phrase == "casa di montagna"
    return (
        pl.DataFrame(cells, schema=_HEADER.split(), orient="row")
        .with_columns(adjective=phrase.str.extract("(editrice)").replace("editrice", "editore"))
        .with_columns(
            entry_key(),
            sense=phrase.cum_count().over("phrase"),
            number1=pl.when(counted).then(pl.lit("Plur")).otherwise(pl.lit("Sing")),
            head=pl.when(counted).then(pl.lit("MH")).otherwise(pl.lit("HM")),
            type1=pl.lit("artifact"),
            type2=pl.lit("natural"),
            confidence=0.95 - pl.int_range(pl.len()) / 20,
            source=pl.when(place == 0).then(pl.lit("model-labelled")).otherwise(pl.lit("predicted")),
            frequency=place + 1,
            documents=1,
            log_dice=12.5 - place / 2,
            set_term=pl.when(phrase == "punto di vista").then(pl.lit("wordnet")),
            term_synset=pl.when(phrase == "punto di vista").then(pl.lit("06210363-n")),
            continues=pl.when(phrase == "tetto della casa").then(pl.lit(["casa-in-montagna"])),
            attestations=pl.concat_list(attestation),
            is_hyponym=True,
            variant_of=pl.when(is_variant).then(pl.lit("casa-in-montagna")),
            variant_type=pl.when(is_variant).then(pl.lit("shape")),
            variant_confidence=pl.when(is_variant).then(0.9),
            acronym=pl.when(phrase == "punto di vista").then(pl.lit("PDV")),
            frame=phrase.replace_strict(list(_FRAMES), frames, default=None),
            role=phrase.replace_strict(list(_FRAMES), roles, default=None),
        )
        .with_columns(
            frame_confidence=pl.when(pl.col("frame").is_not_null()).then(0.9),
            role_confidence=pl.when(pl.col("role").is_not_null()).then(0.8),
        )
    )


def shapes() -> pl.DataFrame:
    """Entries of the other shapes. The last is flat, as `--patterns paper --adjectives` gives it."""
    cells = [[cell or None for cell in line.split("|")] for line in _SHAPES.splitlines()]
    classes = synsets()["id"], synsets()["supersense"]
    return pl.DataFrame(cells, schema=_SHAPES_HEADER.split(), orient="row").with_columns(
        *(pl.col(f"synset{n}").replace_strict(*classes, default=None).alias(f"supersense{n}") for n in "12"),
        **dict.fromkeys(["number1", "number2"], pl.lit("Sing")),
        head=pl.when(pattern="A+N").then(pl.lit("MH")).otherwise(pl.lit("HM")),
        is_hyponym=True,
        kind_of="part1",
        sense=1,
        confidence=0.9,
        source=pl.lit("predicted"),
        frequency=2,
        documents=1,
        termhood=0.9 - pl.int_range(pl.len()) / 16,
    )


def every_shape() -> pl.DataFrame:
    parts = [("subcorpus", "romanzi dell'800", 600, "LL", 2), ("year", "1881", 400, "OP", 1)]
    counts = pl.Series([[dict(zip(PART_COUNT, part, strict=True)) for part in parts]])
    found = pl.concat([entries(), shapes()], how="diagonal_relaxed")
    found = with_best_verb(found, language("it"), VERBS.to_frame())
    return found.with_columns(part_counts=pl.when(pl.col("n1") == "casa").then(pl.lit(counts).first()))


def induced() -> pl.DataFrame:
    return pl.DataFrame(
        {
            "lemma": ["casa", "casa", "pesca"],
            "sense": [1, 2, 1],
            "label": ["house", "with editore, libro", "peach"],
            "occurrences": [30, 10, 40],
            "share": [0.75, 0.25, 1.0],
            "synset": ["03544360-n", None, "07751004-n"],
            "supersense": ["artifact", "group", "food"],
            "in_wordnet": [True, False, True],
            "fixed": [None, "la casa editrice", None],
            "collocates": [["tetto", "porta"], ["editore", "libro"], []],
            "ratios": [[40.5, 12.0], [33.1, 11.2], []],
            "keys": [["tetto-di-def-casa"], None, None],
        }
    )


def about(**changes) -> About:
    settings = {
        "inventory": "celli-nissim",
        "words": 1000,
        "sources": ["note"],
        "resources": {"omw-it": "1.4"},
    }
    return About(wordnet=wordnet(language("it")), **settings | changes)


def turtle(*batches: pl.DataFrame, **changes) -> bytes:
    file = io.BytesIO()
    write_turtle(file, batches, about(**changes))
    return file.getvalue()


def in_memory(text: bytes, format: RdfFormat = RdfFormat.TURTLE) -> Store:
    store = Store()
    store.load(text, format)
    return store
