import pytest
from rdf.rdf_samples import entries, induced, turtle

from lexicon.rdf.store import load_store, open_store


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    (folder / "lexicon.ttl").write_bytes(turtle(entries(), induced=induced()))
    load_store(folder / "lexicon.ttl", folder / "store")
    return folder


@pytest.fixture(scope="session")
def sample_store(sample_folder):
    return open_store(sample_folder / "store")
