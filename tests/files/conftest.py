import io
import json
import zipfile
from pathlib import Path

import openpyxl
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


@pytest.fixture
def read(save):
    """Open text, bytes or a JSON value as a file. Gives the source, with its `rows`, `texts` and `said`."""

    def opened(content, name="export.json", **options):
        if isinstance(content, list | dict):
            content = json.dumps(content, ensure_ascii=False)
        source = open_table(content if isinstance(content, Path) else save(content, name), **options)
        source.rows = source.read()
        source.texts = source.rows[source.text_column].to_list()
        source.said = {note.kind: note.values for note in source.notes}
        return source

    return opened


@pytest.fixture
def workbook(tmp_path):
    def saved(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "posts.xlsx")
        return tmp_path / "posts.xlsx"

    return saved


@pytest.fixture
def zipped():
    def packed(files):
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    return packed
