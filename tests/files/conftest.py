import pytest

from ghirbal.files import as_text, open_table
from ghirbal.files.containers import streams


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file of that name."""

    def saved(content, name="posts.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return saved


@pytest.fixture
def pairs():
    """A file's (text, label) pairs, as they stand in it."""

    def read(path, **options):
        source = open_table(path, **options)
        frame = source.read()
        labels = as_text(frame[source.label_column]) if source.label_column else [None] * len(frame)
        return list(zip(frame[source.text_column], labels, strict=True))

    return read


@pytest.fixture
def small_chunks(monkeypatch):
    """Make a small file stream, with chunks that end inside letters, cells and records."""
    monkeypatch.setattr(streams, "BATCH_BYTES", 1001)
