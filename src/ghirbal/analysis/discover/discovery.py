"""`discover`: which topics are in these posts?"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.discover.discovered import DiscoveredTopic, TopicSummary
from ghirbal.analysis.discover.grouping import group_posts
from ghirbal.analysis.discover.topic_model import topic_model
from ghirbal.analysis.refusals import refusal
from ghirbal.arabic.buffers import Texts
from ghirbal.corpus.columns import as_column
from ghirbal.corpus.descriptions import Describer
from ghirbal.corpus.sampling import Sample, draw_sample
from ghirbal.errors import InputError
from ghirbal.labels import Label, Topic
from ghirbal.model.model import Model

Batches = Callable[[], Iterable[pl.Series]]
"""Gives a column of texts in parts, and the same again each time it is called."""

FEWEST_POSTS, MOST_TOPICS = 20, 200
POSTS_GROUPED, POSTS_PER_WANTED_TOPIC, POSTS_DESCRIBED = 4_000, 60, 12_000
# From these shares up, repeats and posts of no topic get a note.
MANY_REPEATS, MUCH_TALK = 0.1, 0.6


@dataclass(frozen=True, eq=False, repr=False)
class Discovery(TopicSummary):
    _batches: Batches

    @cached_property
    def labels(self) -> list[Label]:
        """Each post's topic, or None."""
        return [label for texts in self._batches() for label in self.model.predict(texts).labels]

    def inside(self, topic: Topic, topics: int | None = None) -> "Discovery":
        """Finer topics among the posts of one, given by its name or by its number from 1."""
        name = topic_named(topic, [one.name for one in self.topics])
        parts = [texts.filter(has_topic(self.model, texts, name)) for texts in self._batches()]
        return discover_in(lambda: parts, topics)


def discover(texts: Texts, topics: int | None = None) -> Discovery:
    """Find the topics of unlabelled posts, and a model that sorts into them. `topics` asks for a number."""
    column = as_column(texts)
    return discover_in(lambda: [column], topics)


def discover_in(batches: Batches, wanted: int | None = None) -> Discovery:
    """Reads the posts twice: for a sample to learn from, and then to count them."""
    check_topic_count(wanted)
    sample = draw_sample(batches(), POSTS_DESCRIBED)
    if not len(sample.texts):
        raise refusal("no_posts")
    if len(sample.texts) < FEWEST_POSTS:
        raise refusal("too_few_posts", rows=sample.rows, distinct=len(sample.texts), fewest=FEWEST_POSTS)
    size = min(max(POSTS_GROUPED, POSTS_PER_WANTED_TOPIC * (wanted or 0)), len(sample.texts))
    grouped = sample.take(np.arange(size))
    groups = group_posts(grouped, wanted)
    if groups.max() < 0:
        raise refusal("no_topics")

    model, answers = topic_model(grouped, groups, sample)
    descriptions = Describer(sample.corpus).groups(answers)
    names: list[str] = []
    for number, (name, *_) in enumerate(descriptions, 1):
        names.append(name if name and name not in names else f"{name or 'موضوع'} {number}")
    model = model.renamed(dict(zip(model.topics, names, strict=True)))
    counts = np.zeros(len(model.topics) + 1, np.int64)
    for texts in batches():
        counts += np.bincount(model.predict(texts).topic_ids + 1, minlength=len(counts))
    topics = [
        DiscoveredTopic(name, count, count / sample.rows, *description[1:4])
        for name, description, count in zip(names, descriptions, counts[1:].tolist(), strict=True)
    ]
    topics.sort(key=lambda topic: -topic.posts)
    model = replace(model, summary=model.summary | {"chosen": {"from": "discovery"}})
    return Discovery(topics, model, sample.rows, _notes(sample, counts, wanted), batches)


def check_topic_count(wanted: int | None) -> None:
    if wanted is not None and not (isinstance(wanted, int | np.integer) and 2 <= wanted <= MOST_TOPICS):
        raise refusal("topic_count", count=wanted, most=MOST_TOPICS)


def topic_named(given: Topic, names: Sequence[Topic]) -> Topic:
    """The topic with this name, or else with this number from 1."""
    choices = {str(number): name for number, name in enumerate(names, 1)} | {
        str(name): name for name in names
    }
    if str(given) not in choices:
        listed = "; ".join(f"{number} {name}" for number, name in enumerate(names, 1))
        raise InputError(f'There is no topic "{given}". Give one by its number or its name: {listed}.')
    return choices[str(given)]


def has_topic(model: Model, texts: pl.Series, topic: Topic) -> NDArray[np.bool_]:
    return model.predict(texts).chosen[:, model.topics.index(topic)]


def _notes(sample: Sample, counts: NDArray[np.int64], wanted: int | None) -> list[str]:
    notes, found = [], len(counts) - 1
    if counts[0] > MUCH_TALK * sample.rows and not wanted:
        notes.append("Most posts have no topic. Asking for a number of topics can bring out smaller ones.")
    if wanted and found < wanted:
        notes.append(f"{wanted} topics were asked for, and the posts bear only {found}.")
    if (repeats := 1 - len(sample.copies) / sample.copies.sum()) >= MANY_REPEATS:
        notes.append(
            f"About {repeats:.0%} of the posts repeat another. They count in the shares, but make no topics."
        )
    return notes
