"""Read tables as users bring them, and write tables that open."""

from ghirbal.files.cells import as_text
from ghirbal.files.containers.streams import read_text
from ghirbal.files.labelled import Labelled, read_labelled
from ghirbal.files.notes import FileError, Note
from ghirbal.files.predictions import with_predictions
from ghirbal.files.source import Source, open_table
from ghirbal.files.writing import write_stream, write_table

__all__ = [
    "FileError",
    "Labelled",
    "Note",
    "Source",
    "as_text",
    "open_table",
    "read_labelled",
    "read_text",
    "with_predictions",
    "write_stream",
    "write_table",
]
