"""Read once each post that several files hold, as overlapping exports and annotators' copies do."""

from collections.abc import Iterator

import polars as pl

from ghirbal.files.cells import as_text
from ghirbal.files.choosing.names import ID_NAMES, name_key
from ghirbal.files.dates import DAY_FIRST, DateReader
from ghirbal.files.roles import ChosenTable
from ghirbal.files.spool import Spool
from ghirbal.files.table import Request


def without_overlaps(chosen: ChosenTable, request: Request) -> Iterator[pl.DataFrame]:
    """Rows with the same ID, text and date are one post. In a chat with no IDs, the sender stands for one."""
    table, roles = chosen.table, chosen.roles
    ids = [name for name in chosen.columns if name_key(name) in ID_NAMES]
    if table.platform and {"date", "source"} <= roles.keys():
        ids.append(roles["source"])
    if table.origin is None or not ids:
        yield from table.frames
        return
    spool, keys = Spool(off_disk=request.in_memory), []
    for frame in table.frames:
        spool.add(frame)
        keys.append(_keys(frame, chosen, ids))
    verdicts, done = _verdicts(pl.concat(keys)), 0
    request.notes.count("overlaps", int((~verdicts["kept"]).sum()))
    for frame in spool:
        kept, unlabelled = verdicts.slice(done, len(frame))
        done += len(frame)
        if "label" in roles and frame[roles["label"]].dtype.is_nested():
            # Every annotator's copy has an empty list for a post that nobody reached.
            frame = frame.with_columns(pl.when(~unlabelled).then(frame[roles["label"]]).alias(roles["label"]))
        yield frame.filter(kept)


def _keys(frame: pl.DataFrame, chosen: ChosenTable, ids: list[str]) -> pl.DataFrame:
    def cells(*names: str | None) -> list[pl.Series]:
        return [as_text(frame[name]).replace(["", "[]"], None) for name in names if name]

    post_id = pl.coalesce(cells(*ids))
    # Two exporters spell one time differently.
    times = [
        as_text(DateReader().read(date)[DAY_FIRST]).fill_null(date)
        for date in cells(chosen.roles.get("date"))
    ]
    post = pl.struct(post_id.alias(""), *cells(chosen.roles["text"]), *times)
    labels = cells(chosen.roles.get("label"), *chosen.choice.topics)
    label = pl.when(pl.coalesce(labels).is_not_null()).then(pl.struct(labels).hash()) if labels else None
    return frame.select(
        part=pl.col(chosen.table.origin or "").hash(),
        post=pl.when(post_id.is_not_null()).then(post.hash()),
        label=pl.lit(None, pl.UInt64) if label is None else label,
    )


def _verdicts(keys: pl.DataFrame) -> pl.DataFrame:
    """A post stays in the first file that gives it each label or, if none does, in the first that has it."""
    part, post, label = pl.col("part"), pl.col("post"), pl.col("label")
    shared = post.is_not_null() & (part.min() != part.max()).over(post)
    unlabelled = label.is_null().all().over(post)
    first = (part == part.first().over(post, label)) & (label.is_not_null() | unlabelled)
    return keys.select(kept=~shared | first, unlabelled=shared & unlabelled)
