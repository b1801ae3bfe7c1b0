"""TEI, other XML, HTML, DOCX, JSON Lines and tables."""

import pytest
from text.formats import docx

from lexicon.errors import InputError
from lexicon.text.readers import read_passages


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_passages(tmp_path / name, **options))

    return read


def texts(passages):
    return [passage.text for passage in passages]


def tei(body, header="", attributes=""):
    text = f"<text><front><p>Dedica</p></front><body>{body}</body></text>"
    return f"<TEI {attributes}><teiHeader><title>Titolo</title>{header}</teiHeader>{text}</TEI>"


def test_tei_gives_its_body_with_inline_elements_joined_and_notes_apart(read):
    body = (
        "<head>Il ritorno</head>\n<p><persName>Ugo</persName> <hi>ha</hi> un ferro"
        "<note><p>Di ghisa.</p></note> "
        'da sti\n<lb break="no"/>ro<fw>12</fw> nella<lb/>'
        "<choice>\n<sic>slaa</sic>\n<corr>sala</corr>\n</choice>.</p>"
    )
    assert [(passage.line, passage.text) for passage in read("a.xml", tei(body))] == [
        (1, "Il ritorno"),
        (2, "Ugo ha un ferro da stiro nella\nsala."),
        (2, "Di ghisa."),
    ]


def test_each_text_of_a_tei_corpus_has_its_name_and_the_year_of_its_source(read):
    dates = '<publicationStmt><date when="2019"/></publicationStmt><sourceDesc><date>1881</date></sourceDesc>'
    corpus = tei("<p>Uno</p>", dates, 'xml:id="verga"') + tei("<p>Due</p>")
    passages = read("a.xml", f"<teiCorpus><teiHeader/>{corpus}</teiCorpus>")
    assert [(p.document, p.year) for p in passages] == [("a.xml#verga", 1881), ("a.xml#2", None)]


def test_tei_words_keep_their_lemmas_and_tags(read):
    body = """<s>
      <w lemma="porta" msd="UPosTag=NOUN|Number=Plur">Porte</w>
      <w>della<w norm="di" lemma="di" pos="ADP"/><w norm="la" lemma="il" pos="DET"/></w><w pos="NOM"
        join="right">ca<hi>sa</hi></w>
      <pc>,</pc> ecco</s>"""
    (passage,) = read("a.xml", tei(body))
    assert passage.text == "Porte della casa, ecco"
    assert [word[:6] for word in passage.words] == [
        ("Porte", 0, 5, "porta", "NOUN", "Number=Plur"),
        ("di", 6, 11, "di", "ADP", None),
        ("la", 6, 11, "il", "DET", None),
        ("casa", 12, 16, None, "NOUN", None),
        (",", 16, 17, None, "PUNCT", None),
        ("ecco", 18, 22, None, None, None),
    ]


def test_an_unknown_element_is_inline_only_beside_text(read):
    xml = (
        '\n<?xml version="1.0"?><archivio><doc id="x" year="1950"><titolo>La casa</titolo>'
        "<autore>Di Rienzo</autore>\n"
        "<corpo><c>Ferro</c> da <c>stiro</c> rotto\nDi notte pioveva.</corpo></doc></archivio>"
    )
    assert [(p.document, p.year, p.line, p.text) for p in read("a.xml", xml)] == [
        ("a.xml#x", 1950, 2, "La casa"),
        ("a.xml#x", 1950, 2, "Di Rienzo"),
        ("a.xml#x", 1950, 3, "Ferro da stiro rotto"),
        ("a.xml#x", 1950, 4, "Di notte pioveva."),
    ]


def test_xml_loads_no_external_entity_and_knows_the_usual_ones(read, tmp_path):
    (other := tmp_path / "altro.txt").write_text("SEGRETO")
    doctype = f'<!DOCTYPE p SYSTEM "{other.as_uri()}" [<!ENTITY fuori SYSTEM "{other.as_uri()}">]>'
    assert texts(read("a.xml", f"{doctype}<p>citt&agrave; d'arte&fuori;</p>")) == ["città d'arte"]


def test_entities_that_multiply_are_refused(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="amplification"):
        read("a.xml", f'<!DOCTYPE p [<!ENTITY e0 "{"ferro " * 200}">{entities}]><p>&e9;</p>')


@pytest.mark.parametrize(
    ("declared", "real"), [("UTF-8", "cp1252"), ("ISO-8859-1", "utf-16"), ("ISO-8859-15",) * 2]
)
def test_a_declared_encoding_counts_only_where_the_bytes_cannot_tell(read, declared, real):
    xml = f'<?xml version="1.0" encoding="{declared}"?><p>Un caffè da 2 €</p>'
    assert texts(read("a.xml", xml.encode(real))) == ["Un caffè da 2 €"]


def test_broken_xml_is_named_with_its_line(read):
    with pytest.raises(InputError, match=r"a\.xml, line 2: .*mismatched tag"):
        read("a.xml", "<text>\n<p>ferro</text>")


def test_html_gives_the_blocks_that_a_reader_sees(read):
    html = """<html><head><title>Sito</title><meta name="date" content="2011-02-03">
        <style>p { color: red }</style></head><body><nav>Pagina di avvio</nav>
        <h1>La casa</h1><script>if (a < b) document.write("<p>no</p>")</script>
        <p>Di <b>citt&agrave;</b> in <!-- nota -->città
        <ul><li>Il ritorno<br>Di notte, il ferro da<br>
        stiro<li>fine"""
    assert [(p.year, p.line, p.text) for p in read("a.html", html)] == [
        (2011, 3, "La casa"),
        (2011, 4, "Di città in città"),
        (2011, 5, "Il ritorno"),
        (2011, 5, "Di notte, il ferro da\nstiro"),
        (2011, 6, "fine"),
    ]


def test_docx_joins_runs_accepts_changes_and_keeps_notes_apart(read):
    body = (
        "<w:p/><w:p><w:r><w:t>Il fer</w:t></w:r><w:r><w:t>ro da</w:t><w:br/></w:r>"
        "<w:del><w:r><w:delText>calza</w:delText></w:r></w:del><w:r><w:instrText>PAGE</w:instrText></w:r>"
        "<w:ins><w:r><w:t>stiro</w:t></w:r></w:ins></w:p>"
    )
    passages = read(
        "a.docx", docx(body, "<w:footnote><w:p><w:r><w:t>Di ghisa.</w:t></w:r></w:p></w:footnote>")
    )
    assert [(passage.line, passage.text) for passage in passages] == [
        (2, "Il ferro da\nstiro"),
        (3, "Di ghisa."),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            '\n{"id": 7, "Testo": "Uno.\\n\\nDue.", "date": "2020-01-31", "subcorpus": "blog"}\n'
            '\n\n{"testo": "Tre."}\n',
        ),
        ("a.csv", 'id,Testo,year,subcorpus\n7,"Uno.\n\nDue.",2020,blog\n,Tre.,,\n'),
    ],
    ids=["jsonl", "csv"],
)
def test_each_record_is_a_document_with_its_metadata(read, name, content):
    assert [passage[:5] for passage in read(name, content, column="testo")] == [
        (f"{name}#7", "blog", 2020, 2, "Uno."),
        (f"{name}#7", "blog", 2020, 2, "Due."),
        (f"{name}#5", "a", None, 5, "Tre."),
    ]
    with pytest.raises(InputError, match=r"named 'text'.*--column"):
        read(name, content)


@pytest.mark.parametrize("line", ['{"text": "ferro', "[1]", '{"text": 3}', '{"id": 1}'])
def test_a_broken_json_line_is_named(read, line):
    with pytest.raises(InputError, match=r"a\.jsonl, line 2: "):
        read("a.jsonl", '{"text": "Il ferro da stiro."}\n' + line)
