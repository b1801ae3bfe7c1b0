import polars as pl

from lexicon.resources.languages import language
from lexicon.text.conllu import conllu_lines
from lexicon.text.passages import Passage, Word
from lexicon.text.readers import read_passages
from lexicon.text.tagging import tag_passages

ITALIAN = language("it")


def written(*passages: Passage, **options) -> list[str]:
    return list(conllu_lines(tag_passages(passages, ITALIAN), passages, **options))


def passage(text: str, *words: Word) -> Passage:
    return Passage("a.txt", "a", None, 1, text, words or None)


def test_a_contraction_has_a_line_of_its_own_and_forms_are_as_written():
    assert [
        line.replace("\t", " ") for line in written(passage("L’unita'\ndell’eser-\ncito."), first_id=7)
    ] == [
        "# newdoc id = a.txt",
        "# sent_id = 7",
        "# text = L’unita' dell’esercito.",
        "1 L’ il DET _ Number=Sing _ _ _ SpaceAfter=No",
        "2 unita' unità NOUN _ Number=Sing _ _ _ _",
        "3-4 dell’ _ _ _ _ _ _ _ SpaceAfter=No",
        "3 di di ADP _ _ _ _ _ _",
        "4 l' il DET _ Number=Sing _ _ _ _",
        "5 esercito esercito NOUN _ Number=Sing _ _ _ SpaceAfter=No",
        "6 . . PUNCT _ _ _ _ _ _",
        "",
    ]


def test_given_features_and_heads_are_kept():
    words = Word("le", 0, 2, head=1), Word("rose", 3, 7, features="Gender=Fem|Number=Plur", head=-1)
    article, noun = (
        line.split("\t") for line in written(passage("Ecco."), passage("le rose", *words))[-3:-1]
    )
    assert (article[6], noun[6], noun[5]) == ("2", "0", "Gender=Fem|Number=Plur")


def test_senses_go_into_misc():
    passages = [passage("la forchetta")]
    senses = pl.DataFrame({"supersense": [None, "artifact"], "synset": [None, "03383948-n"]})
    lines = list(conllu_lines(tag_passages(passages, ITALIAN).hstack(senses), passages))
    assert [line.split("\t")[9] for line in lines[3:5]] == ["_", "Supersense=artifact|Synset=03383948-n"]


def test_what_we_write_reads_back_unchanged(tmp_path):
    lines = written(passage("Vuole darglielo all'uscita della scuola. Poi, a casa!"))
    path = tmp_path / "a.conllu"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert written(*read_passages([path])) == lines


def test_a_treebank_keeps_its_ids_tags_and_relations(write, command):
    rows = "1 Le il DET RD Number=Plur 2 det _ _\n2 rose rosa NOUN S Number=Plur 0 root _ _\n".replace(
        " ", "\t"
    )
    treebank = f"# newdoc id = fiori#1\n# sent_id = fiori-7\n# text = Le rose\n{rows}\n"
    treebank += f"# sent_id = fiori-8\n# text = Le rose\n{rows}\n"
    printed = command("tag", write("a.conllu", treebank)).stdout
    assert [line.split("\t")[:8] for line in printed.splitlines()] == [
        line.split("\t")[:8] for line in treebank.splitlines()
    ]


def test_each_document_opens_once_even_across_shards():
    first, second = passage("Ecco."), passage("Piove.")._replace(document="b.jsonl#7", year=1999)
    lines = written(first, second, second, before=first)
    assert [line for line in lines if line.startswith(("# newdoc", "# year"))] == [
        "# newdoc id = b.jsonl#7",
        "# year = 1999",
    ]
