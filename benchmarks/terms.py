"""What the ranking of terms learns from 100 decisions, by people's lists, in the review queue's order.

python -m benchmarks.terms SHARED
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import lexicon

CORPORA = {"waste-dev": "it", "wind": "en", "dressage": "en", "corruption": "en"}
# The queue is read again after each page of decisions, as in the explorer.
_PAGES, _PAGE = 5, 20


def plain(forms: str) -> set[str]:
    """The forms that | joins, as people's lists write them."""
    return {" ".join(form.replace("’", "'").replace("'", "' ").split()) for form in forms.lower().split("|")}


def listed(built: lexicon.Lexicon) -> set[str]:
    return {form for forms in built.terms()["forms"] for form in plain(forms)}


def f1(found: set[str], gold: set[str]) -> float:
    return 2 * len(found & gold) / (len(found) + len(gold))


def measure(shared: Path, name: str, folder: Path) -> tuple[float, float]:
    """The F1 on the terms that no decision is about, before the decisions and after."""
    built = lexicon.build(shared / f"terms/{name}.jsonl.gz", folder, lang=CORPORA[name], store=False)
    gold = plain("|".join((shared / f"terms/{name}.terms.txt").read_text(encoding="utf-8").splitlines()))
    before, decided = listed(built), set()
    for _ in range(_PAGES):
        page = built.review_queue(limit=2 * _PAGE).unique("key", maintain_order=True).head(_PAGE)
        with (folder / "corrections.tsv").open("a", encoding="utf-8") as sheet:
            for key, forms in page.select("key", "forms").rows():
                sheet.write(f"{key}\t{'confirm' if plain(forms) & gold else 'reject'}\n")
                decided |= plain(forms)
    return f1(before - decided, gold - decided), f1(listed(built) - decided, gold - decided)


def main(shared: Path) -> None:
    for name in CORPORA:
        with TemporaryDirectory() as scratch:
            before, after = measure(shared, name, Path(scratch))
        print(f"{name:12} {before:.3f} to {after:.3f}: {after - before:+.3f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
