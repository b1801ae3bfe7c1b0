"""A document counts once, and a lexicon has one analysis."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexicon
from lexicon.building import duplicates, inputs, shards
from lexicon.text.passages import Passage

TEXT = "Il cane da caccia dorme vicino\nalla statua di pietra.\n\nBeve una tazza di caffè.\n"
COUNTS = """# text = I conti di provincia ballano.
1\tI\til\tDET\t_\t_\t2\tdet\t_\t_
2\tconti\tconte\tNOUN\t_\tNumber=Plur\t5\tnsubj\t_\t_
3\tdi\tdi\tADP\t_\t_\t4\tcase\t_\t_
4\tprovincia\tprovincia\tNOUN\t_\tNumber=Sing\t2\tnmod\t_\t_
5\tballano\tballare\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No
6\t.\t.\tPUNCT\t_\t_\t5\tpunct\t_\t_
"""
COPIES = {
    "b.txt": TEXT.encode(),
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "windows.txt": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "records.jsonl": json.dumps({"text": TEXT.replace("vicino\n", "vicino ")}).encode(),
}


def turtle(built):
    return (built.path / "lexicon.ttl").read_bytes()


@pytest.mark.parametrize("add", [False, True])
@pytest.mark.parametrize("name", COPIES)
def test_a_copy_changes_nothing_and_is_named(write, tmp_path, name, add):
    corpus = write("corpus/a.txt", TEXT).parent
    alone = turtle(lexicon.build(corpus, tmp_path / "out", store=False))
    (corpus / name).write_bytes(COPIES[name])
    with pytest.warns(UserWarning, match=rf"passed over .*{name}.* \(as in a\.txt\)"):
        again = lexicon.build(corpus / name if add else corpus, tmp_path / "out", add=add, store=False)
    assert turtle(again) == alone


def test_of_a_file_of_records_only_the_new_ones_count(write, tmp_path):
    records = [json.dumps({"text": text}) for text in (TEXT, "Un altro cane da caccia abbaia.")]
    lexicon.build(write("old.jsonl", records[0]), tmp_path / "out", store=False)
    with pytest.warns(UserWarning, match=r"new\.jsonl#1"):
        added = lexicon.build(write("new.jsonl", "\n".join(records)), tmp_path / "out", add=True, store=False)
    assert added.lookup("cane da caccia").select("frequency", "documents").row(0) == (2, 2)


@settings(derandomize=True)
@given(st.lists(st.lists(st.sampled_from(["a", "b", "ab", "a b"]), min_size=1, max_size=5)))
def test_documents_of_any_length_pass_exactly_when_their_text_is_new(documents):
    passages = [
        [Passage(str(number), "", None, 1, text) for text in texts] for number, texts in enumerate(documents)
    ]
    firsts = {}
    for texts, own in zip(documents, passages, strict=True):
        firsts.setdefault("".join(texts).replace(" ", ""), own)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(duplicates, "_OPENING", 3)
        found = list(duplicates.Documents().unseen("file", (passage for own in passages for passage in own)))
    assert found == [passage for own in firsts.values() for passage in own]


def test_after_an_upgrade_the_stored_text_is_analysed_again(write, tmp_path, monkeypatch):
    texts, terms = [write("a.txt", TEXT), write("b.conllu", COUNTS)], write("terms.txt", "luna di miele")
    more = write("c.txt", "La chiave della cantina è persa.")
    lexicon.build([*texts, more], tmp_path / "full", store=False)
    full = lexicon.build(terms, tmp_path / "full", terms=True, add=True, store=False)

    with monkeypatch.context() as earlier_release:
        for module in (inputs, shards):
            earlier_release.setattr(module, "analysis_digest", lambda lang: "earlier")
        find = shards.find_occurrences
        earlier_release.setattr(shards, "find_occurrences", lambda *a, **k: find(*a, **k).head(1))
        lexicon.build(texts, tmp_path / "out", store=False)
        assert lexicon.build(terms, tmp_path / "out", terms=True, add=True, store=False).manifest.entries == 2
    for file in (*texts, terms):
        file.unlink()
    added = lexicon.build(more, tmp_path / "out", add=True, store=False)
    assert turtle(added) == turtle(full)
    assert added.lookup("conti di provincia")["n1"].to_list() == ["conte"]
