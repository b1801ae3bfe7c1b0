"""TMX, XLIFF and gettext catalogues."""

import polars as pl
import pytest

import lexicon
from lexicon.errors import InputError

TMX = """<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en"><note>Nota di servizio</note></header><body>
<tu tuid="7"><prop type="x">Nome di file</prop><tuv xml:lang="EN-GB"><seg>Power cord</seg></tuv>
  <tuv xml:lang="it_IT"><seg>Cavo di <bpt i="1">&lt;b&gt;</bpt>rete<ept i="1">&lt;/b&gt;</ept></seg></tuv>
</tu>
<tu><tuv xml:lang="de"><seg>Netzkabel</seg></tuv></tu>
<tu tuid="7"><tuv lang="it"><seg>Copia di <ph>{0}</ph> in <hi>corso</hi></seg></tuv>
  <tuv lang="en"><seg>Copying <ph>{0}</ph></seg></tuv></tu>
</body></tmx>"""
XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" source-language="en-US" target-language="it-IT"><body><group>
<trans-unit id="7"><source>Power cord Copying <x id="1"/></source>
  <seg-source><mrk mtype="seg" mid="1">Power cord</mrk>
    <mrk mtype="seg" mid="2">Copying <x/></mrk></seg-source>
  <target><mrk mtype="seg" mid="1">Cavo di <g id="2">rete</g></mrk>
    <mrk mtype="seg" mid="2">Copia di <x id="1"/> in corso</mrk></target>
  <alt-trans><target>Filo di rete</target></alt-trans><note>Nota di servizio</note></trans-unit>
<trans-unit id="8" translate="no"><source>Acme Tools</source><target>Acme Tools</target></trans-unit>
</group></body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="it">
<file id="f"><unit id="7"><originalData><data id="d">%s</data></originalData>
<segment><source>Power cord</source><target>Cavo di <pc id="1">rete</pc></target></segment>
<ignorable><source> </source></ignorable>
<segment><source>Copying <ph id="2"/></source><target>Copia di <ph id="2"/> in corso</target></segment>
</unit></file></xliff>"""
PO = r"""# Nota di servizio
msgid ""
msgstr "Language: it_IT\n"

msgctxt "menu"
msgid "_Power cord"
msgstr ""
"Cavo di "
"<b>r_ete</b>"

#, c-format
msgid "Copying %s"
msgstr "Copia di %s in corso"

#~ msgid "Old cord"
#~ msgstr "Filo di rete"
"""
FILES = {"a.tmx": TMX, "a.xlf": XLIFF_1, "a.xliff": XLIFF_2, "a.po": PO}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("suffix", ["", ".txt"])
def test_each_side_is_read_alone_and_has_the_ids_of_the_other(read, name, suffix):
    italian, english = (read(name + suffix, FILES[name], lang=lang) for lang in ("it", "en"))
    assert [passage.text for passage in italian] == ["Cavo di rete", "Copia di […] in corso"]
    assert [passage.text for passage in english] == ["Power cord", "Copying […]"]
    ids = [(passage.document, passage.segment) for passage in italian]
    assert ids == [(passage.document, passage.segment) for passage in english]
    assert len(set(ids)) == 2


@pytest.mark.parametrize("name", FILES)
def test_a_file_without_the_lexicons_language_says_what_it_has(read, name):
    french = FILES[name].replace('"it', '"fr').replace(": it", ": fr")
    with pytest.raises(InputError, match=r"no Italian side, only .*fr.*--lang"):
        read(name, french)


def test_a_catalogue_gives_plurals_and_no_fuzzy_translation(read):
    catalogue = (
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-15\\n"\n\n'
        '#, fuzzy\nmsgid "Cord"\nmsgstr "Corda"\n\n'
        'msgid "A coin"\nmsgid_plural "Coins"\nmsgstr[0] "Un €"\nmsgstr[1] "Più €"\n'
    )
    italian, english = (read("a.po", catalogue.encode("iso-8859-15"), lang=lang) for lang in ("it", "en"))
    sources = {passage.segment: passage.text for passage in english}
    assert [(sources[p.segment], p.text) for p in italian] == [("A coin", "Un €"), ("Coins", "Più €")]


@pytest.mark.parametrize(("name", "content"), [("a.po", 'msgid "a"\nferro'), ("a.tmx", "<tmx>\n<tu></tmx>")])
def test_a_broken_file_is_named_with_its_line(read, name, content):
    with pytest.raises(InputError, match=rf"{name}, line 2: "):
        read(name, content)


def test_blank_lines_before_the_declaration_count_as_lines(read):
    assert [passage.line for passage in read("a.tmx", "\n\n" + TMX)] == [6, 9]


def test_a_lexicon_stores_the_segments(write, tmp_path):
    lexicon.build(write("a.tmx", TMX), tmp_path / "out", min_frequency=1, store=False)
    (stored,) = (tmp_path / "out").rglob("passages.parquet")
    assert pl.read_parquet(stored)["segment"].to_list() == ["7", "7~2"]
