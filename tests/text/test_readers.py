"""Sources, formats, and the layout of plain text and PDF."""

import gzip
import io
import pickle
import subprocess
import sys
import textwrap
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.formats import pdf, texts, write_formats

from lexicon.errors import InputError
from lexicon.text.readers import find_sources, read_passages
from lexicon.text.readers.layout import LONGEST_PASSAGE, paragraphs

PARAGRAPHS = [
    "Il ritorno",
    "Di notte la città d’arte è più bella, e la sala da pranzo dell'albergo resta aperta fino a tardi. "
    'Il portiere disse: "Il ferro da stiro è rotto; costa 20 € & più", e tornò al banco di Giovanni Rossi.',
    "«Perché no?» chiese la maestra di scuola, che aveva un forte mal di testa.",
]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def laid_out(text):
    return [text for _, text in paragraphs(enumerate(text.split("\n"), 1), "it")]


def test_every_format_and_encoding_gives_the_same_text(tmp_path):
    paths = write_formats(PARAGRAPHS, tmp_path)
    assert {name: texts(read_passages(path)) for name, path in paths.items()} == dict.fromkeys(
        paths, PARAGRAPHS
    )


def test_every_format_is_told_by_its_opening_on_standard_input(tmp_path, monkeypatch):
    for name, path in write_formats(PARAGRAPHS, tmp_path).items():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(path.read_bytes(), 1))))
        if name == "gzip":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
        assert texts(read_passages("-")) == PARAGRAPHS, name


def test_a_file_cut_short_gives_text_or_a_message(tmp_path):
    for path in write_formats(PARAGRAPHS, tmp_path).values():
        whole = path.read_bytes()
        for end in range(1, len(whole), len(whole) // 12):
            path.write_bytes(whole[:end])
            try:
                assert all(passage.text for passage in read_passages(path))
            except InputError as error:
                assert path.name in str(error)


def test_plain_text_needs_no_heavy_library(tmp_path):
    path = write(tmp_path, {"a.txt": PARAGRAPHS[1]})
    code = "import sys, lexicon.text.readers as r; list(r.read_passages(sys.argv[1])); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True)
    assert not {"polars", "lxml", "pypdfium2", "charset_normalizer"} & set(loaded.stdout.split())


@pytest.mark.parametrize(
    "text",
    [
        "Il ferro  da\nstiro è rotto.",
        "Il ferro\nda stiro è rotto.",
        "Parla il sindaco dell’\nAquila.",
        "Parla il presidente della\nRepubblica.",
        "La commissione si è riunita ieri sera per discutere la\n"
        "riforma che era stata annunciata a marzo dal ministro\n"
        "Rossi, e ha poi ascoltato a lungo il parere del prof.\nBianchi.",
    ],
)
def test_a_line_break_inside_a_sentence_is_white_space(text):
    assert laid_out(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Comprò una casa\nDi notte pioveva.",
        "Rinviata l'apertura della nuova scuola\nA Roma le lezioni cominciano lunedì.\nIl sindaco tace",
        "Servono:\nferro da stiro\n• asse\n• di legno",
        "Vitamina A\nDi norma basta la dieta.",
        "La casa " * 30 + "\ndi notte",
    ],
)
def test_titles_sentences_and_items_on_their_own_lines_stay_apart(text):
    assert laid_out(text) == [line.strip() for line in text.split("\n")]


def test_a_passage_is_as_written_and_knows_its_line(tmp_path):
    path = write(tmp_path, {"a.txt": "\n  Comprò una casa\r\n \r\ndi notte, col ferro  da\r\n  stiro.\r\n"})
    assert [(p.line, p.text) for p in read_passages(path)] == [
        (2, "Comprò una casa"),
        (4, "di notte, col ferro  da\n  stiro."),
    ]


blocks = st.builds(textwrap.fill, st.sampled_from(PARAGRAPHS), st.integers(15, 200))


@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(st.lists(blocks | st.text("Aa .,\n«", max_size=30), max_size=5))
def test_a_paragraph_reads_the_same_whatever_is_around_it(parts):
    together = laid_out("\n\n".join(parts))
    assert together == [paragraph for text in parts for paragraph in laid_out(text)]
    assert " ".join(together).split() == " ".join(parts).split()


@pytest.mark.parametrize(
    ("name", "frame", "gap"),
    [("a.txt", "{}", " "), ("a.txt", "{}", "\n"), ("a.xml", "<p>{}</p>", " "), ("a.html", "<p>{}", " ")],
)
def test_an_endless_paragraph_is_cut_at_sentence_ends(tmp_path, name, frame, gap):
    sentence = f"Nella sala da{gap}pranzo c'è un ferro da stiro. "
    passages = list(read_passages(write(tmp_path, {name: frame.format(sentence * 15_000)})))
    assert max(len(passage.text) for passage in passages) <= LONGEST_PASSAGE
    assert all(passage.text.endswith("stiro.") for passage in passages)
    assert sum(passage.text.count("Nella sala") for passage in passages) == 15_000
    assert passages[-1].line + passages[-1].text.count("\n") == 1 + 15_000 * (gap == "\n")


@pytest.mark.parametrize("piece", ["La sala da pranzo è grande. ", "a" * 28])
def test_one_huge_line_is_never_held_whole(tmp_path, piece):
    path = write(tmp_path, {"a.txt": piece * 700_000})
    tracemalloc.start()
    longest = max(len(passage.text) for passage in read_passages(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert longest <= LONGEST_PASSAGE
    assert peak < path.stat().st_size / 4


def test_doc_lines_part_the_documents_of_a_plain_file(tmp_path):
    text = '<doc id="7" year="1999">\nIl ferro da stiro.\n</doc>\n<doc id="8">\nLa sala da pranzo.\n</doc>\n'
    passages = read_passages(write(tmp_path, {"wiki_00": text}))
    assert [(p.document, p.year, p.line) for p in passages] == [
        ("wiki_00#7", 1999, 2),
        ("wiki_00#8", None, 5),
    ]


def test_a_pdf_sentence_goes_on_past_page_numbers_running_heads_and_hyphens(tmp_path):
    pages = [
        [
            "Storia della casa",
            "",
            "Il ritorno",
            "Di notte, nella sala da pran-",
            "zo, trovò il ferro da",
            "",
            "1",
        ],
        ["Storia della casa", "", "stiro ancora acceso.", "", "poi uscì", "", "2"],
    ]
    assert [(p.line, p.text) for p in read_passages(write(tmp_path, {"a.pdf": pdf(pages)}))] == [
        (1, "Il ritorno"),
        (1, "Di notte, nella sala da pranzo, trovò il ferro da\nstiro ancora acceso."),
        (2, "poi uscì"),
    ]


def test_a_folder_is_walked_in_order_and_what_is_no_corpus_is_skipped(tmp_path):
    files = [
        "romanzi/800/b.txt",
        "a.txt",
        "note/senza-suffisso",
        ".git/config",
        "romanzi/~$b.docx",
        "Thumbs.db",
    ]
    others = {"foto.png": b"\x89PNG\0\0", "vuoto.txt": "", "out/manifest.json": "{}", "out/lexicon.ttl": "."}
    write(tmp_path / "corpus", dict.fromkeys(files, "Il ferro da stiro.") | others)
    (tmp_path / "corpus/note/su").symlink_to(tmp_path / "corpus")
    with pytest.warns(UserWarning) as warned:
        sources = find_sources([tmp_path / "corpus"])
    assert [(source.name, source.subcorpus, source.size) for source in sources] == [
        ("a.txt", "a", 18),
        ("note/senza-suffisso", "note", 18),
        ("romanzi/800/b.txt", "romanzi", 18),
    ]
    assert "it is a lexicon" in str(warned[0].message)
    assert "foto.png, vuoto.txt" in str(warned[1].message)
    assert pickle.loads(pickle.dumps(sources)) == sources


def test_a_scan_or_a_table_with_no_text_is_only_a_warning_in_a_folder(tmp_path):
    write(
        tmp_path,
        {"a.txt": "Il ferro da stiro.", "autori.csv": "nome,anno\nVerga,1881\n", "scan.pdf": pdf([[]])},
    )
    with pytest.warns(UserWarning, match="no column named 'text'|no text layer") as warned:
        assert texts(read_passages(tmp_path)) == ["Il ferro da stiro."]
    assert len(warned) == 2
    with pytest.raises(InputError, match="no text layer"):
        list(read_passages(tmp_path / "scan.pdf"))


def test_names_are_unique_and_do_not_depend_on_the_order_or_the_working_folder(tmp_path, monkeypatch):
    write(tmp_path, dict.fromkeys(["nord/a.txt", "sud/a.txt", "sud/b.txt.gz"], "Il ferro da stiro."))
    sources = find_sources([tmp_path / "nord", tmp_path / "sud", tmp_path / "sud/a.txt"])
    assert [source.name for source in sources] == ["b.txt.gz", "nord/a.txt", "sud/a.txt"]
    monkeypatch.chdir(tmp_path / "sud")
    assert find_sources(["a.txt", ".", "../nord", "."]) == sources
    assert [(source.name, source.subcorpus) for source in find_sources("b.txt.gz")] == [("b.txt.gz", "b")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file"),
        ("", "is empty"),
        (" \n", "no text"),
        (b"\x89PNG\0", "binary"),
        ("{\\rtf1", "RTF"),
    ],
)
def test_a_file_that_is_no_corpus_is_an_error_when_it_is_named(tmp_path, content, message):
    if content is not None:
        write(tmp_path, {"a.txt": content})
    with pytest.raises(InputError, match=rf"a\.txt: .*{message}"):
        list(read_passages(tmp_path / "a.txt"))


def test_the_format_option_overrides_the_suffix(tmp_path):
    path = write(tmp_path, {"a.csv": "Sale, pepe di Caienna."})
    assert texts(read_passages(path, format="text")) == ["Sale, pepe di Caienna."]
    with pytest.raises(InputError, match="Choose from text, conllu"):
        list(read_passages(path, format="word"))
