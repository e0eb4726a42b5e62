"""Where a command's table goes."""

from pathlib import Path

from ghirbal.cli.outputs import Read, check_output
from ghirbal.files.writing import writer_for


def table_output(output: Path | None, *inputs: Read) -> Path | None:
    """None for standard output. A place or a format that cannot be written is refused before any work."""
    if output is None or str(output) in ("-", "/dev/stdout"):
        return None
    check_output(output, *inputs)
    writer_for(output)
    return output
