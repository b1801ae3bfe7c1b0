import shutil
from contextlib import ExitStack, contextmanager
from html import escape

import httpx2
import pytest

import lexicon

# What a corpus may hold that a page, a query or a spreadsheet would obey.
HOSTILE = (
    '=SUM(A1) "><script>window.hacked = 1</script> <b>e</b> una scatola di cartone & {{ 7 * 7 }}.\n\n'
    "La città d'arte ha una bottega del caffè. Il gioco di parole piace, come i giochi di parole.\n"
)


@pytest.fixture(scope="session")
def shown(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shown")
    # In XML, for in plain text the tags would be taken for leftover HTML.
    paragraphs = "".join(f"<p>{escape(text)}</p>\n" for text in HOSTILE.split("\n\n"))
    (folder / "note d'autore & altro.xml").write_text(f"<doc>{paragraphs}</doc>", encoding="utf-8")
    shutil.copy(sample, folder)
    return lexicon.build(sorted(folder.iterdir()), folder / "lexicon")


@contextmanager
def client_of(served, **options):
    with (
        lexicon.serving(served, **options) as url,
        httpx2.Client(base_url=url, trust_env=False, timeout=60) as client,
    ):
        client.url = url
        yield client


@pytest.fixture(scope="session")
def client(shown):
    """A client of a read-only server, with the default options."""
    with client_of(shown) as client:
        yield client


@pytest.fixture
def start():
    """Starts a server for one test, and gives its client."""
    with ExitStack() as stack:
        yield lambda served, **options: stack.enter_context(client_of(served, **options))


@pytest.fixture
def editable(shown, tmp_path):
    return lexicon.Lexicon(shutil.copytree(shown.path, tmp_path / "editable"))
