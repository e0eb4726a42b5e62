"""Shares as the terminal shows them."""

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from ghirbal.analysis.shares.findings import Change, Level, largest
from ghirbal.analysis.shares.result import Shares
from ghirbal.cli.terminal import bar, heading, printable, stdout, table
from ghirbal.labels import Topic
from ghirbal.messages import Message, say

MOST_GROUPS, MOST_CHANGES, MOST_JUMPS, COLUMN_WIDTH = 40, 12, 5, 13
LEAST_NAME_WIDTH, POSTS_WIDTH = 10, 14


def show_overall(result: Shares) -> None:
    share, low, high = result.overall
    summary = table("Topic", "Share", "90% interval", "")
    for place in _largest_first(result):
        interval = f"{low[place]:.1%} to {high[place]:.1%}"
        summary.add_row(
            _name(result.topics[place]), f"{share[place]:.1%}", interval, bar(share[place] / share.max())
        )
    stdout.print(summary)
    stdout.print(say("shares.posts", count=int(result.posts.sum())))


def show_groups(result: Shares) -> None:
    """The latest periods or the largest groups, and as many topics as fit."""
    rank = -result.grouping.places if result.period else -result.posts
    shown = np.sort(np.argsort(rank, kind="stable")[:MOST_GROUPS])
    names = [printable(result.label(group)) for group in shown]
    unbroken = names if result.period else " ".join(names).split()
    name_width = min(max(*map(cell_len, unbroken), LEAST_NAME_WIDTH), stdout.width // 2)
    room = stdout.width - name_width - POSTS_WIDTH
    order = np.argsort(-result.share.max(axis=0)[:-1], kind="stable")
    topics = [*order[: max(room // COLUMN_WIDTH - 1, 1)].tolist(), -1]
    is_twofold = result.period and result.grouping.values
    split = f"group and {result.period}" if is_twofold else result.period or "group"
    heading(f"By {split}", "in percent, with 90% intervals")
    grid = table(split.capitalize(), "Posts", *(_name(result.topics[place]) for place in topics))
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
        counts = {"groups": len(shown), "all_groups": len(result.groups), "topics": len(topics) - 1}
        stdout.print(say("shares.part_shown", all_topics=len(result.topics) - 1, **counts), style="dim")


def show_changes(result: Shares) -> None:
    heading(say("shares.changes" if result.period else "shares.differences"))
    for change in largest(result.changes, MOST_CHANGES):
        _show_change(change)
    if (hidden := len(result.changes) - MOST_CHANGES) > 0:
        stdout.print(say("shares.smaller_changes", count=hidden), style="dim")
    if not result.changes:
        stdout.print(say("shares.none_found"))


def show_jumps(result: Shares) -> None:
    if result.jumps:
        heading(say("trends.jumps"))
    for jump in largest(result.jumps, MOST_JUMPS):
        stdout.print(
            printable(
                say("shares.within", value=jump.label, what=jump.told(result.weighted, _name(jump.topic)))
            )
        )
        stdout.print(f"  › {printable(jump.text)}", style="dim", no_wrap=True, overflow="ellipsis")
    if (hidden := len(result.jumps) - MOST_JUMPS) > 0:
        stdout.print(say("shares.smaller_jumps", count=hidden), style="dim")


def _show_change(change: Change) -> None:
    kind = ("fell", "rose") if change.when else ("lower", "higher")
    where = "" if change.within is None else f"{change.within}: "
    said = say(f"shares.{kind[change.rose]}", before=_level(change.before), after=_level(change.after))
    mark = ("▲ ", "green") if change.rose else ("▼ ", "red")
    stdout.print(
        Text.assemble(mark, printable(where), (printable(change.topic), "bold"), f" {printable(said)}")
    )
    if behind := [*change.hashtags, *change.words]:
        stdout.print(f"  {printable('، '.join(behind))}")


def _level(level: Level) -> Message:
    return say("shares.level", **level._asdict())


def _largest_first(result: Shares) -> list[int]:
    return [*np.argsort(-result.overall.share[:-1], kind="stable").tolist(), -1]


def _name(topic: Topic | None) -> str:
    return say("shares.no_topic") if topic is None else printable(topic)
