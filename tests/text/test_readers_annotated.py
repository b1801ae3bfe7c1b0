"""CoNLL-U and vertical files."""

import pytest

from lexicon.errors import InputError
from lexicon.text.passages import Word

CONLLU = """\
1 Porta porta NOUN S Number=Sing 0 root _ _
2-3 della _ _ _ _ _ _ _ _
2 di di ADP E _ 4 case _ _
3 la il DET RD _ 4 det _ _
3.1 è essere AUX _ _ _ _ 1:cop _
4 casa _ NOUN S _ 1 nmod _ SpaceAfter=No
5 _ _ _ _ _ _ _ _ _
""".replace(" ", "\t")


@pytest.mark.parametrize("comment", ["", "# text = Porta della casa_\n", "# text = Un'altra frase\n"])
def test_conllu_gives_its_words_spans_and_tree_with_or_without_its_text(read, comment):
    (passage,) = read("a.conllu", comment + CONLLU)
    assert passage.text == "Porta della casa_"
    assert passage.words == (
        Word("Porta", 0, 5, "porta", "NOUN", "Number=Sing", -1, "S", "root"),
        Word("di", 6, 11, "di", "ADP", None, 3, "E", "case"),
        Word("la", 6, 11, "il", "DET", None, 3, "RD", "det"),
        Word("casa", 12, 16, None, "NOUN", None, 0, "S", "nmod"),
        Word("_", 16, 17, "_"),
    )


def test_conllu_comments_give_documents_years_and_the_text_as_written(read):
    comments = "# newdoc id = uno\n# date = 1999-05-01\n# text = Porta  della casa _\n"
    text = f"{comments}{CONLLU}\n# newdoc id = due\n{CONLLU}"
    assert [(p.document, p.year, p.line, p.text) for p in read("a.txt", text)] == [
        ("a.txt#uno", 1999, 4, "Porta  della casa _"),
        ("a.txt#due", None, 13, "Porta della casa_"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLLU.replace("\tcase", ""), "line 3: expected 10 columns"),
        (CONLLU.replace("4\tcase", "9\tcase"), "line 3: the head is word 9"),
        (CONLLU.replace("4\tcase", "x\tcase"), "line 3: a head must be"),
        (CONLLU.replace("3.1", "tre"), "line 5: a row must start"),
        (CONLLU + CONLLU, "line 8: expected word 6"),
    ],
    ids=range(5),
)
def test_a_broken_conllu_row_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read("a.conllu", text)


@pytest.mark.parametrize(
    "tags",
    [
        "NOM PRE:det NOM VER:pres SENT",
        "NOUN ARTPRE NOUN VER:fin SENT",
        "Sfs EAfs Sfs Vip3s FS",
        "NN IN NN VVZ .",
    ],
    ids=["stein", "baroni", "tanl", "penn"],
)
@pytest.mark.parametrize("row", ["{0}\t{1}\t{2}\n", "{0}\t{2}\t{1}\n", "{0}\t{1}\t{2}-n\n"])
def test_each_tagset_and_order_of_columns_gives_universal_tags(read, tags, row):
    forms, lemmas = ["Porte", "dell'", "aula", "cigola", "."], ["porta", "del", "aula", "cigolare", "."]
    first, second = read("a.txt", "".join(map(row.format, forms, tags.split(), lemmas)) * 2)
    assert (first.text, second.line) == ("Porte dell'aula cigola.", 6)
    assert [word.pos for word in first.words] == ["NOUN", "ADP", "NOUN", "VERB", "PUNCT"]
    assert [word.lemma for word in first.words] == lemmas
    assert [first.text[word.start : word.end] for word in first.words] == forms


def test_vertical_structures_give_documents_sentences_and_spacing(read):
    text = (
        '<doc id="a&amp;b" date="12/03/2004" subcorpus="stampa">\n<head>\nRitorno\tNOM\tritorno\n</head>\n'
        "<s>\nSig\tNOM\t<unknown>\n<g/>\n.\tSENT\t.\n<name>\nConti\tNOM\tconte|conto\n</name>\n"
        "&amp;\tCON\t&amp;\n<\tSYM\t<\n</s>\n</doc>\n<doc>\nFine\tNOM\tfine\n</doc>\n"
    )
    passages = read("a.vert", text)
    assert [passage[:5] for passage in passages] == [
        ("a.vert#a&b", "stampa", 2004, 3, "Ritorno"),
        ("a.vert#a&b", "stampa", 2004, 6, "Sig. Conti & <"),
        ("a.vert#16", "a", None, 17, "Fine"),
    ]
    assert [word.lemma for word in passages[1].words] == [None, ".", None, "&", "<"]


def test_a_broken_vertical_row_is_named(read):
    with pytest.raises(InputError, match="line 3: expected 3 columns"):
        read("a.vert", "ferro\tNOM\tferro\nda\tPRE\tda\nstiro NOM stiro\n")


def test_an_unknown_tagset_is_reported_and_its_lemmas_are_kept(read):
    with pytest.warns(UserWarning, match="tagset"):
        (passage,) = read("a.vert", "ferri\tsost\tferro\nda\tprep\tda\n")
    assert [(word.lemma, word.pos) for word in passage.words] == [("ferro", None), ("da", None)]


def test_a_sentence_with_no_end_is_cut_and_its_spans_hold(read):
    passages = read("a.vert", "ferro\tNOM\tferro\n" * 9000)
    assert max(len(passage.text) for passage in passages) <= 20_000
    assert [p.text[word.start : word.end] for p in passages for word in p.words] == ["ferro"] * 9000


@pytest.mark.parametrize("name", ["a.conllup", "a.txt"])
def test_conllu_plus_names_its_columns(read, name):
    text = "# global.columns = ID FORM UPOS HEAD DEPREL MISC PARSEME:MWE\n# sent_id = s1\n"
    rows = "1 Le DET 2 det _ *\n2 rose NOUN 0 root SpaceAfter=No 1:NID\n3 ! PUNCT 2 punct _ *\n"
    (passage,) = read(name, text + rows.replace(" ", "\t"))
    assert (passage.text, passage.segment) == ("Le rose!", "s1")
    assert passage.words[1] == Word("rose", 3, 7, None, "NOUN", None, -1, None, "root")


@pytest.mark.parametrize("name", ["a.conll", "a.txt", "a.xml", "a.vrt"])
@pytest.mark.parametrize("last_two", ["", " _ _"])
def test_conll_rows_may_stand_inside_text_elements(read, name, last_two):
    rows = [
        "1 Porte porta S S num=p|gen=f 0 ROOT",
        "2 dell' di E EA num=s|gen=n 1 comp",
        "3 Eur Eur S SP _ 2 prep",
    ]
    sentence = "".join(f"{row}{last_two}\n" for row in rows).replace(" ", "\t")
    text = (
        f'<text id="7" url="u" year="2010">\n{sentence}\n{sentence}</text>\n<text id="8">\n{sentence}</text>'
    )
    passages = read(name, text)
    assert [(p.document, p.year) for p in passages] == [(f"{name}#7", 2010)] * 2 + [(f"{name}#8", None)]
    assert passages[0].text == "Porte dell'Eur"
    assert [(w.pos, w.features) for w in passages[0].words[::2]] == [("NOUN", "Number=Plur"), ("PROPN", None)]


@pytest.mark.parametrize("name", ["a.vert", "a"])
def test_a_column_of_normalized_words_is_not_the_lemma(read, name):
    rows = [
        "Prezzi\tprezzi\tprezzo\tNOUN\tGender=Masc Number=Plur\ttok1",
        "dei\tdi|i\tdi|il\tADP|DET\t-|Gender=Masc Number=Plur\ttok2|tok3",
        "biglietti\tbiglietti\tbiglietto\tNOUN\tGender=Masc Number=Plur\ttok4",
    ]
    sentence = "<p>\n<s>\n" + "\n".join(rows) + "\n</s>\n</p>\n"
    text = f'<speech id="u1" date="2019-03-12">\n{sentence}</speech>\n<div year="2020">\n{sentence}</div>\n'
    first, second, third = read(name, text + sentence)
    assert [(word.lemma, word.pos) for word in first.words[:2]] == [("prezzo", "NOUN"), ("di", "ADP")]
    assert first.words[2].features == "Gender=Masc|Number=Plur"
    assert (first.document, first.year, second.year, third.year) == (f"{name}#u1", 2019, 2020, None)


def test_sketch_engines_possessive_tags_are_known(read):
    (passage,) = read("a.vert", "dog's\tNNZ\ndogs'\tNNSZ\nAnn's\tNPZ\nSmiths'\tNPSZ\n1990's\tCDZ\n")
    assert [word.pos for word in passage.words] == ["NOUN", "NOUN", "PROPN", "PROPN", "NUM"]
