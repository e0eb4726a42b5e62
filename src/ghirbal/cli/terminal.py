"""Everything that reaches the terminal. Users' text is shown here, and never acts on it."""

import json
import logging
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Controls, line separators, marks that reorder the rest of a line, and bytes that were not text.
_ACTING = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit by itself; every closed pipe ends in one place instead.
        raise BrokenPipeError


# Markup and emoji codes are off, so "[red]" or ":smile:" in a label is only text. Style with `Text`.
stdout = _Console(markup=False, emoji=False, highlight=False)
stderr = _Console(markup=False, emoji=False, highlight=False, stderr=True)


def printable(value: object) -> str:
    r"""Give a value as one line, with whatever would act on a terminal spelt out.

    >>> print(printable("one\ntwo \x1b[2J"))
    one two \x1b[2J
    """
    line = re.sub("[\t\r\n]+", " ", str(value))
    return _ACTING.sub(lambda found: ascii(found[0])[1:-1], line)


def quoted(argument: object) -> str:
    """Give an argument as the user would type it. Windows' `cmd` does not know single quotes."""
    word = str(argument)
    if sys.platform == "win32":
        return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'
    return word if re.fullmatch(r"[\w.:/-]+", word) else shlex.quote(word)


def table(*headings: str, text_columns: int = 1) -> Table:
    """Start a table in the command's style. Named columns after the first `text_columns` hold numbers."""
    started = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="bold")
    for place, heading in enumerate(headings):
        holds_numbers = heading and place >= text_columns
        started.add_column(heading, justify="right" if holds_numbers else "left", overflow="fold")
    return started


def bar(share: float, width: int = 20, style: str = "cyan") -> Text:
    """Draw a share between 0 and 1.

    >>> bar(0.5, width=4).plain
    '━━  '
    """
    return Text(("━" * round(share * width)).ljust(width), style=style)


def facts(values: dict[str, str]) -> Table:
    """Lay out named values, leaving out the empty ones."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for name, value in values.items():
        if value:
            grid.add_row(name, printable(value))
    return grid


def heading(title: str, aside: str = "") -> None:
    """Start a section of standard output."""
    stdout.print()
    stdout.print(Text.assemble((printable(title), "bold cyan"), (f"  {printable(aside)}".rstrip(), "dim")))


def print_json(data: object) -> None:
    """Write JSON with Arabic readable and nothing left that could act."""
    lines = json.dumps(data, ensure_ascii=False, indent=2).split("\n")
    escaped = (_ACTING.sub(lambda found: f"\\u{ord(found[0]):04x}", line) for line in lines)
    print("\n".join(escaped), flush=True)


def say(message: object, style: str = "") -> None:
    """Write one line to standard error."""
    stderr.print(Text(printable(message), style=style), soft_wrap=True)


class _MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else "dim")


_HANDLER = _MessageHandler()


def show_messages() -> None:
    """Send the library's messages to standard error."""
    logger = logging.getLogger("ghirbal")
    logger.setLevel(logging.INFO)
    logger.addHandler(_HANDLER)


@contextmanager
def progress(description: str, unit: str = "") -> Iterator[Callable[..., None]]:
    """Show that work is going on, on a terminal only. Yields `update(done, total=None)`."""
    if not sys.stderr.isatty():
        yield lambda done, total=None: None
        return

    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}", markup=False),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=stderr, transient=True, redirect_stdout=False) as display:
        task = display.add_task(printable(description), total=None, count="")

        def update(done: int, total: int | None = None) -> None:
            count = f"{done:,} {unit}" if total is None else f"{done:,} of {total:,} {unit}"
            display.update(task, completed=done, total=total, count=count)

        yield update
