"""TEI, other XML, HTML, DOCX, JSON Lines and tables."""

import pytest
from text.formats import docx, texts

from lexicon.errors import InputError
from lexicon.text.readers import read_passages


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


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("di pietra<index><term>edilizia</term></index> grigia", "di pietra grigia"),
        ("di <choice><unclear>pietra</unclear><unclear>pialla</unclear></choice>", "di pietra"),
        ('di <choice><unclear cert="low">pialla</unclear><unclear>pietra</unclear></choice>', "di pietra"),
        ("di <choice><sic>pietar</sic><orig>petra</orig></choice>", "di pietar"),
        (
            "<choice><orig>hora</orig><reg><choice><sic>oar</sic><corr>ora</corr></choice></reg></choice>",
            "ora",
        ),
        ('di pie<pc force="weak">-</pc>\n<lb break="no"/>tra<pc>.</pc>', "di pietra."),
        ('di pie-\n<pb n="2" break="no"/><fw>2</fw><lb break="no"/>tra', "di pietra"),
        ('costi<pc force="strong">-</pc><lb break="no"/>benefici', "costi-benefici"),
        ('<w>di</w> <w>pie<pc>-</pc><lb break="no"/>tra</w>', "di pietra"),
        ('di <app><rdg wit="#A"/><rdg>pietra</rdg> <rdg>legno</rdg></app>', "di pietra"),
        ("di <app><rdgGrp><rdg>legno</rdg><lem>pietra</lem></rdgGrp></app>", "di pietra"),
        ("di <app><lem/><rdg>dura </rdg></app>pietra", "di pietra"),
        ("di <surplus>di </surplus><expan>piet<am>~</am><ex>ra</ex></expan>", "di pietra"),
        ('casa<hi rend="sup">3</hi> di pietra<ref type="noteAnchor">4</ref>', "casa di pietra"),
    ],
)
def test_tei_gives_one_reading_of_the_text(read, marked, text):
    assert texts(read("a.xml", tei(f"<p>{marked}</p>"))) == [text]


@pytest.mark.parametrize(
    ("xml", "year"),
    [
        (
            "<TEI><teiHeader><sourceDesc><date>1987</date></sourceDesc></teiHeader><standOff><listEvent>"
            '<event type="print" when="1750"/><event type="written" notBefore="1742"/></listEvent></standOff>'
            "<text><p>Oste</p></text></TEI>",
            1742,
        ),
        (
            tei(
                "<p>Oste</p>", "<sourceDesc><author><date>1840</date></author><date>1881</date></sourceDesc>"
            ),
            1881,
        ),
        (
            "<TEI><teiHeader><publicationStmt><date>2019</date></publicationStmt></teiHeader>"
            "<text><front><docDate>1827</docDate></front><p>Oste</p></text></TEI>",
            1827,
        ),
        (
            '<akomaNtoso><act><meta><FRBRWork><FRBRdate date="2011-04-05"/></FRBRWork><FRBRExpression>'
            '<FRBRdate date="2020-01-01"/></FRBRExpression><notes><p>Nota di redazione</p></notes></meta>'
            "<body><article><p>Oste</p></article></body></act></akomaNtoso>",
            2011,
        ),
        ("<doc><metadata><year>1950</year></metadata><corpo>Oste</corpo></doc>", 1950),
    ],
    ids=["play", "author's birth", "title page", "act", "other"],
)
def test_the_year_is_that_of_the_work_and_metadata_is_no_text(read, xml, year):
    assert [(passage.year, passage.text) for passage in read("a.xml", xml)] == [(year, "Oste")]


def corpus_of(*hrefs):
    includes = "".join(f'<xi:include href="{href}"/>' for href in hrefs)
    header = '<teiHeader><xi:include href="persone.xml"/><creation>1881</creation></teiHeader>'
    return f'<teiCorpus xmlns:xi="http://www.w3.org/2001/XInclude">{header}{includes}</teiCorpus>'


def test_each_included_text_is_read_once_however_it_is_reached(write, tmp_path):
    root = write("corpus.xml", corpus_of("testi/a%20b.xml", "corpus.xml"))
    member = write("testi/a b.xml", tei("<p>Uno</p>"))
    for given in ([root], [root, member], [tmp_path]):
        assert [(passage.year, passage.text) for passage in read_passages(given)] == [(1881, "Uno")]


@pytest.mark.parametrize(
    ("href", "message"), [("../fuori.xml", "outside its folder"), ("b.xml", "no such file")]
)
def test_an_include_that_cannot_be_followed_is_named(write, href, message):
    write("fuori.xml", tei("<p>Uno</p>"))
    with pytest.raises(InputError, match=rf"corpus\.xml, line 1: .*{message}"):
        list(read_passages(write("dentro/corpus.xml", corpus_of(href))))


@pytest.mark.parametrize(
    "html",
    [
        "<noscript><div><table><tr><td>Attiva gli script</noscript><p>Una borsa di studio.",
        "<nav><div><ul><li>Avvio</nav><p>Una borsa di studio.",
        '<head><title/><script src="a.js"/></head><p>Una borsa di studio.',
        "<p hidden>Testo di prova<p>Una borsa di <del>pelle</del><s>cuoio</s><ins>studio</ins>.",
        '<p>Una borsa di <span style="color: red; display: none">pelle </span>studio.',
        '<p>Una borsa<span class="sr-only"> (nuova finestra)</span> di studio.',
        '<p>Una borsa<sup><a href="#n"><span>[</span>nota 1]</a></sup> di studio<sup>2, 3</sup>.',
        '<p>Una borsa<a href="#n1">1</a> di studio<span style="vertical-align: super">*</span>.',
        '<p>Una borsa¹ di studio<a epub:type="noteref" href="note.html#a">a</a>.',
        "<p>Una borsa di studio.<pre><code>for riga in tabella</code></pre>",
    ],
)
def test_html_gives_no_hidden_text_and_no_note_marks(read, html):
    assert texts(read("a.html", html)) == ["Una borsa di studio."]


def test_what_is_raised_and_no_note_stays(read):
    html = '<p>Il 1<sup>o</sup> lotto, 50 m<sup>2</sup>, 10<sup>3</sup> euro: art. <a href="#a5">5</a>'
    assert texts(read("a.html", html)) == ["Il 1o lotto, 50 m2, 10³ euro: art. 5"]


@pytest.mark.parametrize(
    "head",
    [
        '<meta property="article:published_time" content="2011-02-03"><meta name="date" content="2020">',
        '<meta name="citation_publication_date" content="2011/02/03">',
        '<script type="application/ld+json">{"dateModified": "2020", "datePublished": "2011-02-03"}</script>',
    ],
)
def test_a_page_is_dated_by_its_publication(read, head):
    assert read("a.html", f"{head}<p>Testo")[0].year == 2011


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


RAISED = '<w:vertAlign w:val="superscript"/>'
STYLES = (
    f'<w:style w:styleId="Apice"><w:rPr>{RAISED}</w:rPr></w:style>'
    '<w:style w:styleId="Rimando"><w:basedOn w:val="Apice"/></w:style>'
    '<w:style w:styleId="Nascosto"><w:rPr><w:vanish/></w:rPr></w:style>'
)


@pytest.mark.parametrize(
    "middle",
    [
        run("[", RAISED) + run("12]", RAISED),
        run("3", '<w:rStyle w:val="Rimando"/>'),
        run(" nuova", "<w:vanish/>") + run(" nuova", "<w:strike/>"),
        run(" nuova", '<w:rStyle w:val="Nascosto"/>'),
        "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr></w:p><w:p>",
    ],
    ids=["raised", "raised by style", "hidden", "hidden by style", "deleted paragraph mark"],
)
def test_docx_gives_the_text_that_word_prints(read, middle):
    shown = '<w:vanish w:val="0"/><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>'
    body = f"<w:p>{run('Una borsa')}{middle}{run(' di studio.', shown)}</w:p>"
    assert texts(read("a.docx", docx(body, styles=STYLES))) == ["Una borsa di studio."]


@pytest.mark.parametrize(
    "text",
    [
        "Una tazza di caff&egrave; & l&#39;acqua: 1 < 2",
        "Una tazza di caff&amp;egrave; &amp; l&#x27;acqua: 1 &lt; 2",
        "Una &lt;a href='tazza'&gt;tazza&lt;/a&gt; di caffè &amp; l'acqua: 1 < 2",
        "<p>Una <a href='tazza'>tazza</a><ref>Fonte</ref> di <b>caffè</b> & l'acqua: 1 < 2</p>",
    ],
)
@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.jsonl", '{{"text": "{}"}}'),
        ("a.tsv", "id\ttext\n1\t{}"),
        ("wiki_00", '<doc id="1" url="u" title="T">\n{}\n</doc>\n<doc id="2" url="u" title="U">\n</doc>'),
        ("wiki.xml", '<doc id="1" url="u" title="T">\n{}\n</doc>'),
    ],
)
def test_html_that_was_left_in_a_text_is_read(read, name, frame, text):
    assert texts(read(name, frame.format(text))) == ["Una tazza di caffè & l'acqua: 1 < 2"]


@pytest.mark.parametrize(
    "field",
    [
        '"date": 1552348800000',
        '"created_at": "Tue Mar 12 20:19:24 +1000 2019"',
        '"Publication Date": "20190312103000"',
        '"timestamp": "2024-01-01", "anno": 2019.0, "data": {"n": 1850}',
    ],
)
def test_a_record_is_dated_however_its_date_is_written(read, field):
    assert read("a.jsonl", f'{{"text": "Testo", {field}}}')[0].year == 2019


def test_a_text_that_only_speaks_of_tags_loses_nothing(read):
    record = '{"text": "<s>Il tag <script> va <b>chiuso</b>.</s>"}'
    assert texts(read("a.jsonl", record)) == ["<s>Il tag <script> va chiuso.</s>"]


def test_includes_that_cannot_be_followed_from_a_file_of_another_name_are_an_error(read):
    with pytest.raises(InputError, match=r"line 1: .*ends in \.xml"):
        read("corpus", corpus_of("a.xml"))


def test_a_note_after_the_last_paragraph_is_read(write):
    found = read_passages(write("a.xml", "<note><p>Una scatola di cartone.</p></note>"))
    assert [passage.text for passage in found] == ["Una scatola di cartone."]
