"""Measures frames and roles: their accuracy and, given a corpus, their share of a build's time.

python -m benchmarks.frames SHARED [CORPUS]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from numpy.typing import NDArray

import lexicon
from lexicon.frames.features import pairs
from lexicon.frames.inventory import inventory
from lexicon.frames.labelling import FRAMING, TABLE, with_frames
from lexicon.frames.model import shipped_model
from lexicon.frames.network import FrameNetwork
from lexicon.models.arithmetic import Matrix, softmax
from lexicon.paraphrases.suggestions import suggester
from lexicon.rdf.store import load_store
from lexicon.rdf.turtle import write_turtle
from lexicon.relations.interpreter import Interpreter
from lexicon.resources.languages import Language, language
from lexicon.views.turtle import batches
from training.frames_data import ENGLISH, annotations, compounds, read_pairs, scored_sample
from training.job import Job
from training.recipes import Project

# The best power for the paraphrases' probabilities on held-out training rows, of those above 0.
_PARAPHRASE_WEIGHT = 0.25


def forced(table: pl.DataFrame) -> pl.DataFrame:
    """Accuracy on the scored fifth of FrameNet's own compounds, each of which has a role."""
    nominals = Interpreter(ENGLISH).interpret(read_pairs(table["phrase"], ENGLISH))
    rows = pairs(nominals, ENGLISH).hstack(table)
    taught, rows = rows.filter(~pl.col("scored")), rows.filter("scored")
    model = shipped_model(ENGLISH)
    found = model.predict(rows, rows["frame"].clear(len(rows)), force=True)
    commonest = dict(taught.group_by("evoker").agg(pl.col("frame").mode().min()).iter_rows())
    right = rows.select(
        head_lookup=pl.col("evoker").replace_strict(commonest, default=None).eq_missing(pl.col("frame")),
        frame=found["frame"].eq_missing(rows["frame"]),
        role_name=found["role"].eq_missing(rows["role"]),
        role_given_frame=model.predict(rows, rows["frame"], force=True)["role"] == rows["role"],
    ).with_columns(frame_and_role=pl.col("frame") & pl.col("role_name"))
    unseen = ~rows["evoker"].is_in(taught["evoker"].implode())
    ours = read_pairs(ENGLISH.table(TABLE)["phrase"], ENGLISH)["n2"]
    in_compounds = annotations(table).filter(link="compound")["evoker"].append(ours)
    parts = {
        "all": right,
        "head in no training row": right.filter(unseen),
        "nor in any other compound": right.filter(unseen & ~rows["evoker"].is_in(in_compounds.implode())),
    }
    return pl.concat(
        part.select(pl.lit(name).alias("rows"), pl.len(), pl.all().mean()) for name, part in parts.items()
    )


def paraphrased(table: pl.DataFrame) -> pl.DataFrame:
    """Role accuracy in the right frame on the same rows: by the paper's method, by ours, and by both."""
    table = table.filter("scored")
    nominals = Interpreter(ENGLISH).interpret(read_pairs(table["phrase"], ENGLISH))
    network, frames = shipped_model(ENGLISH).network, inventory().numbers(table["frame"])
    own, spelt = role_probabilities(nominals, frames, network)
    systems = {"paraphrases": spelt, "compound": own, "both": own * spelt**_PARAPHRASE_WEIGHT}
    options = {
        name: inventory().starts[frames] + 1 + found[:, 1:].argmax(axis=1) for name, found in systems.items()
    }
    return pl.DataFrame(
        {name: inventory().roles["role"].gather(at) == table["role"] for name, at in options.items()}
    ).mean()


def role_probabilities(
    nominals: pl.DataFrame, frames: NDArray[np.integer], network: FrameNetwork
) -> tuple[Matrix, Matrix]:
    """Each role's probability in each frame: from the compound, and from its paraphrases by their scores.

    The network has learned FrameNet's prepositional phrases and objects too, so it can label *jacket made of
    leather* by the way in which the paraphrase joins the modifier.
    """
    rows = pairs(nominals, ENGLISH)
    found = suggester(ENGLISH).suggestions(nominals).filter(pl.col("score") > 0.02)
    last = pl.col("pattern").str.extract(r"(\S+)$")
    link = (
        pl.when((pl.col("kind") == "verb") & (last == pl.col("pattern")))
        .then(pl.lit("V.NP.Obj"))
        .otherwise(last)
    )
    found = found.group_by("row", cue_link="link=" + link).agg(pl.sum("score")).sort(pl.all())
    places = found["row"].to_numpy()
    phrases = rows.select("evoker", "filler")[places].hstack(found.select("cue_link"))
    labelled = softmax(network.role_scores(network.queries(phrases), frames[places]))
    own = softmax(network.role_scores(network.queries(rows), frames))
    spelt = np.full_like(own, 1e-6)
    np.add.at(spelt, places, labelled * found["score"].to_numpy()[:, None])
    return own, spelt


def written(lang: Language) -> pl.DataFrame:
    """The share of what `classify` writes that is right, and of those that have one for which it writes.

    A role is right only in the right frame. The phrases are typed, with no context.
    """
    gold = scored_sample(lang)
    found = lexicon.classify(gold["phrase"].to_list(), lang=lang.code)
    if (found["frame_source"] == "model-labelled").any():
        sys.exit("a scored nominal stands in frames.tsv")
    frame = found["frame"].eq_missing(gold["frame"])
    layers = {"frame": frame, "role": frame & found["role"].eq_missing(gold["role"])}
    return pl.DataFrame(
        {
            "language": lang.name,
            "layer": name,
            "true": gold[name].count(),
            "written": found[name].count(),
            "precision": right.filter(found[name].is_not_null()).mean(),
            "coverage": found[name].filter(gold[name].is_not_null()).is_not_null().mean(),
        }
        for name, right in layers.items()
    )


def cost(corpus: Path, scratch: Path) -> None:
    """The CPU time of a build, and how much of it goes to choosing frames, writing them and loading them."""

    def cpu(work: Callable[[], object]) -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    whole = cpu(lambda: lexicon.build(corpus, scratch / "out", jobs=1, store=False))
    snapshot = lexicon.Lexicon(scratch / "out").snapshot()
    framed = list(batches(snapshot))
    bare = [part.drop(*FRAMING) for part in framed]
    shipped_model.cache_clear()
    choosing = cpu(lambda: [with_frames(part, snapshot.about.wordnet.lang) for part in bare])
    writing, loading = [], []
    for name, parts in {"framed": framed, "bare": bare}.items():
        with (turtle := scratch / f"{name}.ttl").open("wb") as file:
            writing.append(cpu(lambda: write_turtle(file, parts, snapshot.about)))  # noqa: B023
        loading.append(cpu(lambda: load_store(turtle, scratch / name)))  # noqa: B023
    added = choosing + writing[0] - writing[1]
    print(f"{sum(map(len, framed))} senses")
    print(f"to Turtle: {whole:.1f} s, of which frames {added:.1f} s, adding {added / (whole - added):.1%}")
    whole, added = whole + loading[0], added + loading[0] - loading[1]
    print(
        f"with the store: {whole:.1f} s, of which frames {added:.1f} s, adding {added / (whole - added):.1%}"
    )


def main(shared: Path, corpus: Path | None = None) -> None:
    project = Project(data=shared)
    table = compounds(Job(project, project.recipe("en/frames")))
    with pl.Config(float_precision=3, tbl_cols=-1, tbl_width_chars=140, tbl_hide_column_data_types=True):
        print(forced(table))
        print(paraphrased(table))
        print(pl.concat(written(language(code)) for code in ("it", "en")))
    if corpus:
        with TemporaryDirectory() as scratch:
            cost(corpus, Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
