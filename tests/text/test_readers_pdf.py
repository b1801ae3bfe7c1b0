"""What a PDF draws apart from its words, and the words that a hyphen breaks in any format."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.formats import pdf, texts

from lexicon.text.readers.hyphenation import Dehyphenator


@pytest.mark.parametrize(
    "drawn",
    [
        rb"(Il permesso) Tj /F1 7 Tf 4 Ts (4) Tj 0 Ts /F1 11 Tf ( di soggiorno scade.) Tj",
        rb"(Il permesso di soggiorno) Tj /F1 7 Tf 4 Ts (12,13) Tj 0 Ts /F1 11 Tf ( scade.) Tj",
        rb"(Il permesso) Tj /F1 7 Tf 57.5 5 Td (*) Tj /F1 11 Tf 6 -5 Td (di soggiorno scade.) Tj",
        rb"(Il permesso di soggiorno scade.) Tj 5 Ts (7) Tj",
        rb"/F1 7 Tf 4 Ts (1) Tj 0 Ts /F1 11 Tf (Il permesso di soggiorno scade.) Tj",
    ],
)
def test_a_raised_note_mark_is_dropped(read, drawn):
    assert texts(read("a.pdf", pdf([[drawn]]))) == ["Il permesso di soggiorno scade."]


def test_digits_on_the_line_and_an_exponent_stay(read):
    drawn = rb"(Un foglio A4 di 2 m) Tj /F1 7 Tf 4 Ts (2) Tj 0 Ts /F1 11 Tf ( pesa poco.) Tj"
    assert texts(read("a.pdf", pdf([[drawn]]))) == ["Un foglio A4 di 2 m2 pesa poco."]


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (rb"[(La qualit) -111 (`) 444 (a del caff) -111 (`) 444 (e.)] TJ", "La qualità del caffè."),
        (rb"[(Perche) 444 (\264) -111 ( no?)] TJ", "Perché no?"),
        (rb"(Ecco. ) Tj 2.5 Ts [-167 (`)] TJ 0 Ts [500 (E tardi.)] TJ", "Ecco. È tardi."),
        (rb"(Il `tasto' a destra.) Tj", "Il `tasto' a destra."),
    ],
)
def test_an_accent_joins_the_letter_that_it_is_drawn_over(read, drawn, text):
    assert texts(read("a.pdf", pdf([[drawn]]))) == [text]


def test_a_sentence_goes_on_past_a_running_foot_and_a_footnote(read):
    def foot(number):
        return [b"/F1 8 Tf 0 -600 Td", "Quaderni di viaggio.", f"Anno 3, pagina {number}."]

    note = [b"/F1 8 Tf 0 -40 Td", "Si veda la guida del museo."]
    pages = [
        ["Chi arriva fin qui trova subito, a sinistra, una vecchia sala da", *note, *foot(1)],
        ["ballo, che ormai nessuno usa e che nessuno vuole comprare.", *foot(2)],
    ]
    first, second = texts(read("a.pdf", pdf(pages)))
    assert "sala da ballo" in first
    assert first.endswith("comprare.")
    assert second == "Si veda la guida del museo."


def test_a_head_that_changes_is_known_by_its_page_number(read):
    heads, lines = (
        ["11 Storia", "Usi del ferro 12", "13 Cucina"],
        ["Il ferro da", "stiro della sala da", "pranzo."],
    )
    pages = [[head, "", "", line] for head, line in zip(heads, lines, strict=True)]
    assert texts(read("a.pdf", pdf(pages))) == ["Il ferro da stiro della sala da pranzo."]


def test_a_short_sentence_that_ends_two_pages_is_no_foot(read):
    pages = [["Chiese se pioveva.", "", "Non rispose."], ["Chiese che ora fosse.", "", "Non rispose."]]
    assert texts(read("a.pdf", pdf(pages))).count("Non rispose.") == 2


def test_a_pdf_spells_a_broken_word_as_it_does_elsewhere(read):
    pages = [["The slow co-", "operation of the water treat-", "ment plant."], ["", "No co-operation."]]
    assert (
        texts(read("a.pdf", pdf(pages), lang="en"))[0]
        == "The slow co-operation of the water treatment plant."
    )


@pytest.mark.parametrize(
    ("lang", "written", "mended"),
    [
        ("it", "il mer-\ncato del lavoro", "il mercato del lavoro"),
        ("it", "il mer- cato e il con- tratto", "il mercato e il contratto"),
        ("it", "IL MER-\nCATO", "IL MERCATO"),
        ("it", "il mer¬\ncato", "il mercato"),
        ("it", "in Emilia-\nRomagna", "in Emilia-Romagna"),
        ("it", "analisi costi-\nbenefici", "analisi costi-benefici"),
        ("it", "uni- o bilaterale", "uni- o bilaterale"),
        ("it", "la casa- disse - era vuota", "la casa- disse - era vuota"),
        ("en", "a decision-\nmaking process", "a decision-making process"),
        ("en", "short-\nand long-term", "short- and long-term"),
    ],
)
@pytest.mark.parametrize(("name", "frame"), [("a.txt", "{}"), ("a.html", "<p>{}"), ("a.xml", "<p>{}</p>")])
def test_a_broken_word_is_mended_and_a_true_hyphen_stays(read, name, frame, lang, written, mended):
    assert texts(read(name, frame.format(written), lang=lang)) == [mended]


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.lists(st.sampled_from(["mer", "cato", "e", "Roma", "9", "-", "- ", "-\n", " "])).map("".join))
def test_mending_loses_only_hyphens_and_spaces(text):
    kept = str.maketrans("", "", "- \n")
    assert Dehyphenator(text, "it").mend(text).translate(kept) == text.translate(kept)
