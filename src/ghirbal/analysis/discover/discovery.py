"""`discover`: which topics are in these posts?"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import polars as pl

from ghirbal.analysis.discover.discovered import DiscoveredTopic, TopicSummary
from ghirbal.analysis.discover.grouping import group_posts
from ghirbal.analysis.discover.notes import discovery_notes
from ghirbal.analysis.discover.novelty import lacked_groups
from ghirbal.analysis.discover.topic_model import reordered, topic_model
from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import tokenize
from ghirbal.corpus.columns import as_column, as_words
from ghirbal.corpus.descriptions import Describer, Description
from ghirbal.corpus.sampling import Sample, draw_sample
from ghirbal.errors import InputError
from ghirbal.labels import Label, Topic, is_no_topic
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.model.storage import given_or_built_in

Batches = Callable[[], Iterable[pl.Series]]
"""Gives a column of texts in parts, and the same again each time it is called."""

FEWEST_POSTS, MOST_TOPICS = 20, 200
POSTS_GROUPED, POSTS_DESCRIBED = 4_000, 12_000


@dataclass(frozen=True, eq=False, repr=False)
class Discovery(TopicSummary):
    _batches: Batches
    _stop_words: Sequence[str]

    @cached_property
    def labels(self) -> list[Label]:
        """Each post's topic, or None."""
        return [label for texts in self._batches() for label in self.model.predict(texts).labels]

    def inside(self, topic: Topic, topics: int | None = None) -> "Discovery":
        """Finer topics among the posts of one, given by its name or by its number from 1."""
        place = place_of(topic, self.model)
        parts = [texts.filter(self.model.predict(texts).chosen[:, place]) for texts in self._batches()]
        return discover_in(lambda: parts, topics, stop_words=self._stop_words)


def discover(
    texts: Texts, topics: int | None = None, model: Model | None = None, stop_words: Iterable[str] = ()
) -> Discovery:
    """Find the topics of unlabelled posts, and a model that sorts into them. `topics` asks for a number.

    A `model` keeps its topics, and gains those that it lacks. `stop_words` count for nothing, in any form.
    """
    column, model = as_column(texts), None if model is None else given_or_built_in(model)
    return discover_in(lambda: [column], topics, model, as_words(stop_words))


def discover_in(
    batches: Batches, wanted: int | None = None, old: Model | None = None, stop_words: Sequence[str] = ()
) -> Discovery:
    """Reads the posts twice: for a sample to learn from, and then to count them."""
    check_topic_count(wanted)
    sample = draw_sample(batches(), POSTS_DESCRIBED, stop_words, keep_viral=True)
    model, n_old = _learn(sample, wanted, old), len(old.topics) if old else 0
    counts, no_topic = np.zeros(len(model.topics), np.int64), 0
    for texts in batches():
        chosen = model.predict(texts).chosen
        counts += np.count_nonzero(chosen, axis=0)
        no_topic += len(texts) - int(chosen.any(axis=1).sum())

    descriptions = _describe(sample, model)
    order = [*range(n_old), *sorted(range(n_old, len(counts)), key=lambda place: -counts[place])]
    names = list(model.topics[:n_old])
    for place in order[n_old:]:
        names.append(_unused_name(descriptions[place], names))
    if len(names) > n_old:
        drafts = [model.topics[place] for place in order]
        model = reordered(model, drafts).renamed(dict(zip(drafts[n_old:], names[n_old:], strict=True)))
    topics = [
        DiscoveredTopic(name, posts, posts / sample.rows, *descriptions[place][1:4], place >= n_old)
        for name, place, posts in zip(names, order, counts[order].tolist(), strict=True)
    ]
    notes = discovery_notes(sample, model, no_topic, wanted, old)
    return Discovery(topics, model, sample.rows, no_topic, notes, batches, stop_words)


def check_topic_count(wanted: int | None) -> None:
    if wanted is not None and not (isinstance(wanted, int | np.integer) and 2 <= wanted <= MOST_TOPICS):
        raise InputError(say("discover.topic_count", count=wanted, most=MOST_TOPICS))


def topic_places(model: Model) -> dict[str, int]:
    """Each topic's place in the model, by its name and by its number from 1. Names come first."""
    numbers = {str(place + 1): place for place in range(len(model.topics))}
    return numbers | {str(name): place for place, name in enumerate(model.topics)}


def place_of(topic: Topic, model: Model) -> int:
    if (place := topic_places(model).get(str(topic))) is None:
        listed = [f"{number} «{name}»" for number, name in enumerate(model.topics, 1)]
        raise InputError(say("discover.no_such_topic", topic=str(topic), topics=listed))
    return place


def _learn(sample: Sample, wanted: int | None, old: Model | None) -> Model:
    """A model in which every new topic has a post of the sample."""
    if not len(sample.texts):
        raise InputError(say("discover.no_posts"))
    if len(sample.texts) < FEWEST_POSTS:
        counts = {"rows": sample.rows, "distinct": len(sample.texts), "fewest": FEWEST_POSTS}
        raise InputError(say("discover.too_few_posts", **counts))
    size = max(POSTS_GROUPED, POSTS_DESCRIBED * (wanted or 0) // MOST_TOPICS)
    grouped = sample.take(np.flatnonzero((np.arange(len(sample.texts)) < size) | sample.are_viral))
    groups = group_posts(grouped, wanted)
    if old is not None:
        groups = lacked_groups(grouped, groups, old)
    if groups.max() >= 0:
        model, n_old = topic_model(grouped.corpus, groups, old), len(old.topics) if old else 0
        unused = n_old + np.flatnonzero(~model.predict(sample.texts).chosen[:, n_old:].any(axis=0))
        if n_old + len(unused) < len(model.topics):
            return model.without([model.topics[place] for place in unused]) if len(unused) else model
    if old is None:
        raise InputError(say("discover.no_topics"))
    return old


def _describe(sample: Sample, model: Model) -> list[Description]:
    describer, chosen = Describer(sample.corpus), model.predict(sample.texts).chosen
    if model.several:
        return list(map(describer.subset, chosen.T))
    return describer.groups(np.where(chosen.any(axis=1), chosen.argmax(axis=1), -1), len(model.topics))


def _unused_name(description: Description, taken: list[Topic]) -> str:
    """With more of the telling words, if the name alone says nothing that another does not."""
    name, others = description.name, [set(tokenize(str(other))) for other in taken]
    for word in ["", *description.words]:
        name = name if word in name else f"{name}، {word}"
        if name and not is_no_topic(name) and not any(set(tokenize(name)) <= other for other in others):
            return name
    return next(
        free
        for number in count(len(taken) + 1)
        if (free := f"{description.name or 'موضوع'} {number}") not in taken
    )
