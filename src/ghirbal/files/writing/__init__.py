"""Write tables that open in other programs, and read back the same."""

from ghirbal.files.writing.tables import write_stream, write_table, writer_for

__all__ = ["write_stream", "write_table", "writer_for"]
