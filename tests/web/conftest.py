import shutil
from contextlib import ExitStack, contextmanager
from html import escape

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

import lexicon

expect.set_options(timeout=30_000)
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


@pytest.fixture(scope="module")
def browser():
    """Real Chromium, which must be on PATH. It draws WebGL in software, and keeps pages for Back."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=["--disable-gpu", "--disable-quic", "--enable-unsafe-swiftshader"],
            ignore_default_args=["--disable-back-forward-cache"],
        )


@pytest.fixture
def new_page(browser):
    """Opens pages, each another person's. None may raise an error, break a policy, or ask another site."""
    pages, faults = [], []

    def new_page():
        pages.append(page := browser.new_page())
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on(
            "request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url)
        )
        return page

    yield new_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
