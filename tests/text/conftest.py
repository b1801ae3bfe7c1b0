import pytest

from lexicon.text.readers import read_passages


@pytest.fixture
def read(tmp_path):
    """Writes a file, and gives its passages."""

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_passages(tmp_path / name, **options))

    return read
