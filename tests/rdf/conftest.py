import shutil

import pytest
from rdf import rdf_servers
from rdf.rdf_samples import every_shape, induced, turtle

from lexicon.rdf.publishing import publish
from lexicon.rdf.store import load_store, open_store
from lexicon.rdf.vocabulary import DEFAULT_BASE_IRI


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    (folder / "lexicon.ttl").write_bytes(turtle(every_shape(), induced=induced()))
    load_store(folder / "lexicon.ttl", folder / "store")
    return folder


@pytest.fixture(scope="session")
def sample_store(sample_folder):
    return open_store(sample_folder / "store")


@pytest.fixture(scope="session")
def oxigraph():
    with rdf_servers.oxigraph() as server:
        yield server


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    if not shutil.which("virtuoso-t"):
        pytest.skip("Virtuoso is not installed: Debian has it in virtuoso-opensource-7-bin")
    with rdf_servers.virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield server


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def proxy(server):
    with rdf_servers.proxy_of(server) as front:
        yield front


@pytest.fixture
def published(server, sample_folder):
    """A server that has the sample lexicon, in the graph of its base IRI."""
    if not server.has_sample:
        publish(sample_folder / "lexicon.ttl", server.store(), graph=DEFAULT_BASE_IRI)
        server.has_sample = True
    return server
