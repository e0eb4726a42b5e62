"""From posts to their stories, in a briefing's order."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from textwrap import shorten

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.columns import Column, column_beside
from ghirbal.analysis.stories import facts
from ghirbal.analysis.stories.kernels import Settings
from ghirbal.analysis.stories.linking import founders
from ghirbal.analysis.stories.outbreaks import Outbreaks, find_outbreaks
from ghirbal.analysis.stories.selection import select_stories
from ghirbal.analysis.stories.since import check_since, check_zone, read_since, statuses
from ghirbal.analysis.stories.story import Stories, Story
from ghirbal.arabic.buffers import Texts
from ghirbal.corpus.boilerplate import QUOTED_LENGTH
from ghirbal.corpus.columns import as_column, under_titles
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.periods import Calendar
from ghirbal.errors import LimitError
from ghirbal.files.cells import as_text
from ghirbal.files.dates import read_dates
from ghirbal.limits import MAX_STORY_POSTS
from ghirbal.messages import Message, say
from ghirbal.model.model import Model
from ghirbal.model.storage import given_or_built_in

# News leads with what happened. This is a title and its lead, or a long tweet.
OPENING_WORDS = 35


def stories(
    texts: Texts,
    dates: Column | None = None,
    sources: Column | None = None,
    *,
    titles: Column | None = None,
    model: Model | None = None,
    since: str | date | None = None,
    stop_words: Iterable[str] = (),
) -> Stories:
    """Group the posts that are about one happening. `sources` are their outlets, channels or authors.

    Articles are read with their `titles`, and shown by them. `model` gives each story's topic. With `since`,
    each story says whether it is new since that date, grew or faded.
    """
    shown = texts = as_column(texts)
    check_size(len(texts))
    times, notes = (None, []) if dates is None else read_dates(column_beside(len(texts), dates, "dates"))
    start, guesses = (None, []) if since is None else read_since(since)
    check_zone(guesses, notes)
    if titles is not None:
        names = _names(len(texts), titles, "titles")
        shown, texts = names.fill_null(texts), under_titles(texts, names)
    carriers = None if sources is None else _names(len(texts), sources, "sources")
    found = stories_in(Corpus(texts, times, carriers, stop_words, OPENING_WORDS), model, start, shown)
    return replace(found, notes=[*dict.fromkeys([*notes, *guesses]), *found.notes])


def stories_in(
    corpus: Corpus, model: Model | None = None, since: datetime | None = None, shown: pl.Series | None = None
) -> Stories:
    """`shown` is each post as a reader should see it, if that is not its text."""
    model, calendar = given_or_built_in(model), _calendar(corpus)
    notes = [] if since is None else check_since(since, corpus.dates)
    membership = select_stories(corpus, founders(corpus, Settings()))
    notes += [*_notes_on_time(calendar), *corpus.boilerplate.notes()]
    notes += _notes_on_adverts(corpus, membership.adverts)
    if not (count := len(membership)):
        return Stories([], membership.stories, calendar, since, model, notes)

    fields = facts.identities(corpus, membership)
    if calendar is None or corpus.dates is None:
        periods = np.full(len(corpus), -1)
        outbreaks = Outbreaks(np.array(fields["posts"], np.float64), np.zeros(count, np.bool_))
    else:
        periods = calendar.places(corpus.dates)
        outbreaks = find_outbreaks(corpus, membership, calendar, periods)
    fields |= {"score": outbreaks.scores.round(2).tolist(), "broke_out": outbreaks.broke_out.tolist()}
    fields |= facts.wording(corpus, membership, corpus.texts if shown is None else shown)
    fields |= facts.course(corpus, membership, calendar, periods)
    fields["topic"] = facts.topics(corpus, membership, model)
    fields["status"] = fields["posts_since"] = [None] * count
    if since is not None and corpus.dates is not None:
        fields["status"], fields["posts_since"] = statuses(membership, corpus.dates, since)

    told = [Story(**dict(zip(fields, values, strict=True))) for values in zip(*fields.values(), strict=True)]
    told.sort(key=lambda story: (not story.broke_out, -story.score, -story.posts, story.id))
    places = np.full(len(corpus), -1)
    for place, story in enumerate(told):
        places[story.rows] = place
    return Stories(told, places, calendar, since, model, notes)


def check_size(posts: int) -> None:
    if posts > MAX_STORY_POSTS:
        raise LimitError(say("stories.too_many_posts", limit=MAX_STORY_POSTS))


def _names(count: int, values: Column, name: str) -> pl.Series:
    return as_text(column_beside(count, values, name)).str.strip_chars().replace("", None)


def _calendar(corpus: Corpus) -> Calendar | None:
    """By day, or by hour in a short file that can bear it. A week would hide when a story broke."""
    if corpus.dates is None or not corpus.dates.count():
        return None
    chosen = Calendar.of(corpus.dates)
    return chosen if chosen.period in ("hour", "day") else Calendar.of(corpus.dates, "day")


def _notes_on_adverts(corpus: Corpus, rows: NDArray[np.int64]) -> list[Message]:
    if not len(rows):
        return []
    commonest = corpus.texts[int(np.bincount(corpus.originals[rows]).argmax())]
    return [say("stories.adverts", count=len(rows), text=shorten(commonest, QUOTED_LENGTH, placeholder="…"))]


def _notes_on_time(calendar: Calendar | None) -> list[Message]:
    if calendar is None:
        return [say("stories.undated")]
    return calendar.notes() + [say("stories.one_period", when=calendar.label(0))] * (len(calendar) == 1)
