"""Remakes the shipped models that are stale, in order. `make models DATA=FOLDER` runs this."""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from lexicon.errors import InputError, LexiconError
from training.job import Job
from training.overlap import overlaps
from training.recipes import RESOURCES, Project
from training.trial_data import write_trial_data

_SHOWN = 10


def refuse_overlap(project: Project) -> None:
    """Raises `InputError`, with the shared phrases or sentences, if any training data is in a scoring set."""
    faults = [
        f"{source.table or source.data} shares {len(shared)} with the scoring set "
        f"{scoring.table or scoring.data}: {'; '.join(shared[:_SHOWN])}"
        for source, scoring, shared in overlaps(project)
    ]
    if faults:
        raise InputError("\n".join(["nothing that is scored may be trained on. Remove these:", *faults]))


def remake(
    project: Project, models: list[str], output: Path | None = None, *, hold_out: bool = False
) -> None:
    """Run the recipes of the named models, or else each that is stale by the time that its turn comes."""
    chosen = [project.recipe(model) for model in models]
    for recipe in project.recipes:
        if models and recipe not in chosen:
            continue
        if not (changes := project.changes(recipe)) and not models:
            print(f"{recipe.name}: up to date", flush=True)
            continue
        print(f"{recipe.name}: making it. Changed inputs: {', '.join(changes) or 'none'}", flush=True)
        # A process of its own, since a process keeps the models that it has loaded.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(
                Job.run, Job(project, recipe, output or project.root / RESOURCES, hold_out)
            ).result()


def try_scripts(models: list[str]) -> None:
    """Run the named models' recipes, or all, on a tiny input. Each reads the shipped models."""
    # Two processes, with a thread each, are quicker on two cores than one with two threads.
    os.environ["OMP_NUM_THREADS"] = "1"
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(2, get_context("spawn")) as processes:
        write_trial_data(data := Path(scratch, "data"))
        project = Project(data=data)
        recipes = [project.recipe(model) for model in models] or project.recipes
        jobs = [
            Job(project, recipe, Path(scratch, "models"), hold_out=True, trial=True) for recipe in recipes
        ]
        list(processes.map(Job.run, reversed(jobs)))  # the slowest are among the last


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("models", nargs="*", metavar="LANG/NAME", help="make just these, stale or not")
    place = parser.add_mutually_exclusive_group(required=True)
    place.add_argument("--data", type=Path, help="the folder of corpora, treebanks and scoring sets")
    place.add_argument(
        "--trial", action="store_true", help="try each script on a tiny input, and keep nothing"
    )
    parser.add_argument("--output", type=Path, help="write here, and not into the package")
    parser.add_argument(
        "--hold-out", action="store_true", help="test on some of the treebanks; needs --output"
    )
    args = parser.parse_args()
    if args.output and not args.models:
        parser.error("--output needs the names of the models to make, such as it/tagger")
    if args.hold_out and not args.output:
        parser.error("--hold-out trains on less than a shipped model does, so it needs --output FOLDER")
    try:
        if args.trial:
            try_scripts(args.models)
        else:
            refuse_overlap(project := Project(data=args.data))
            remake(project, args.models, args.output, hold_out=args.hold_out)
    except LexiconError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
