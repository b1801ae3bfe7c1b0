import gzip

import pytest

from lexicon.errors import InputError
from lexicon.text.decoding import BLOCK, decode, open_bytes

TEXT = "La qualità dell’aria è peggiorata: «più di così non si può».\n"


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None):
        (path := tmp_path / "testo.txt").write_bytes(content)
        with open_bytes(path) as stream:
            return "".join(decode(stream, path.name, encoding))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [TEXT, "città", "caffè di più\n", "È", "unità di misura\nperché no\n"])
def test_each_encoding_gives_the_same_text(read, encoding, text):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("before", [BLOCK - 11, BLOCK - 10, 2 * BLOCK])
def test_an_ascii_opening_decides_nothing_and_a_block_may_end_inside_a_letter(read, encoding, before):
    text = ("ferro da stiro\n" * BLOCK)[:before] + TEXT * 3
    assert read(text.encode(encoding)) == text


def test_every_kind_of_line_end_is_one_newline(read):
    assert read(b"a" * (BLOCK - 1) + b"\r\nb\rc\n") == "a" * (BLOCK - 1) + "\nb\nc\n"


def test_a_damaged_byte_in_utf8_is_named_with_its_line(read):
    with pytest.raises(InputError, match=r"testo\.txt, line 3: .*--encoding"):
        read(TEXT.encode() * 2 + b"citt\xe0 d'arte\n")


def test_binary_data_is_named_with_its_line(read):
    with pytest.raises(InputError, match="line 2: this is binary"):
        read(b"ferro da stiro\n\0\1\2")


def test_another_encoding_is_asked_for_and_then_read(read):
    text = "Ťuknutí do stolu, ťuk.\n"
    with pytest.raises(InputError, match="--encoding"):
        read(text.encode("cp1250"))
    assert read(text.encode("cp1250"), "cp1250") == text
    assert read(TEXT.encode("utf-16-le"), "utf-16-le") == TEXT


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_unknown_encoding_is_refused(read, name):
    with pytest.raises(InputError, match="unknown encoding"):
        read(b"ciao", name)


def test_gzip_is_unpacked_and_a_cut_one_is_named(read):
    packed = gzip.compress(TEXT.encode("utf-16"))
    assert read(packed) == TEXT
    with pytest.raises(InputError, match="cut short"):
        read(packed[:-12])
