"""Shares as the terminal shows them."""

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from ghirbal.analysis.shares.result import Level, Shares
from ghirbal.cli.terminal import bar, heading, printable, stdout, table

MOST_GROUPS, MOST_CHANGES, COLUMN_WIDTH = 40, 12, 13
LEAST_NAME_WIDTH, POSTS_WIDTH = 10, 14


def show_overall(result: Shares) -> None:
    share, low, high = result.overall
    summary = table("Topic", "Share", "90% interval", "")
    for place in _largest_first(result):
        interval = f"{low[place]:.1%} to {high[place]:.1%}"
        summary.add_row(
            _name(result, place), f"{share[place]:.1%}", interval, bar(share[place] / share.max())
        )
    stdout.print(summary)
    stdout.print(f"{result.posts.sum():,} {'post' if result.posts.sum() == 1 else 'posts'}.")


def show_groups(result: Shares) -> None:
    """The latest periods or the largest groups, and as many topics as fit."""
    rank = -np.arange(len(result.groups)) if result.period else -result.posts
    shown = np.sort(np.argsort(rank, kind="stable")[:MOST_GROUPS])
    names = ["(none)" if result.groups[group] is None else printable(result.groups[group]) for group in shown]
    longest_word = max(map(cell_len, " ".join(names).split()), default=0)
    name_width = min(max(longest_word, LEAST_NAME_WIDTH), stdout.width // 2)
    room = stdout.width - name_width - POSTS_WIDTH
    order = np.argsort(-result.share.max(axis=0)[:-1], kind="stable")
    topics = [*order[: max(room // COLUMN_WIDTH - 1, 1)].tolist(), -1]
    heading(f"By {result.period or 'group'}", "in percent, with 90% intervals")
    grid = table((result.period or "group").title(), "Posts", *(_name(result, place) for place in topics))
    # Rich narrows the widest column first unless its width is fixed.
    spare = room - COLUMN_WIDTH * len(topics)
    grid.columns[0].width = max(name_width, min(max(map(cell_len, names)), name_width + spare))
    for group, name in zip(shown, names, strict=True):
        share, low, high = (100 * bounds[group] for bounds in (result.share, result.low, result.high))
        cells = (
            Text.assemble(f"{share[at]:.0f}", (f" ({low[at]:.0f}–{high[at]:.0f})", "dim")) for at in topics
        )
        grid.add_row(name, f"{result.posts[group]:,}", *cells)
    stdout.print(grid)
    if len(shown) < len(result.groups) or len(topics) < len(result.topics):
        stdout.print(
            f"Shown: {len(shown):,} of {len(result.groups):,} groups, and {len(topics) - 1} of "
            f"{len(result.topics) - 1} topics. For all, add -o shares.xlsx or --report shares.html.",
            style="dim",
        )


def show_changes(result: Shares) -> None:
    heading("Changes beyond chance" if result.period else "Differences beyond chance")
    for change in result.changes[:MOST_CHANGES]:
        before, after = _level(change.before), _level(change.after)
        if result.period:
            said = f"{'rose' if change.rose else 'fell'} from {before} to {after}"
        else:
            said = f"is {'higher' if change.rose else 'lower'}: {after}, against {before}"
        mark = ("▲ ", "green") if change.rose else ("▼ ", "red")
        stdout.print(Text.assemble(mark, (printable(change.topic), "bold"), f" {said}"))
        if behind := [*change.hashtags, *change.words]:
            stdout.print(f"  {printable('، '.join(behind))}")
    if len(result.changes) > MOST_CHANGES:
        stdout.print(
            f"And {len(result.changes) - MOST_CHANGES:,} more. For those, add --report shares.html.",
            style="dim",
        )
    if not result.changes:
        stdout.print("None.")


def _level(level: Level) -> str:
    span = level.first if level.first == level.last else f"{level.first} to {level.last}"
    return f"{level.share:.1%} ({'the rest' if span is None else printable(span)})"


def _largest_first(result: Shares) -> list[int]:
    return [*np.argsort(-result.overall.share[:-1], kind="stable").tolist(), -1]


def _name(result: Shares, place: int) -> str:
    return "(no topic)" if result.topics[place] is None else printable(result.topics[place])
