"""Renaming, merging and removing a model's topics. The scores stay as they are."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ghirbal.errors import InputError
from ghirbal.labels import NO_TOPIC_ID, SEPARATOR, Topic, is_no_topic
from ghirbal.messages import say
from ghirbal.model.parts import HeldOut, ModelParts
from ghirbal.model.several_topics import SeveralTopics

AnyModel = TypeVar("AnyModel", bound=ModelParts)


def renamed(model: AnyModel, names: Mapping[Topic, Topic]) -> AnyModel:
    places_of(model, names)
    topics = [names.get(topic, topic) for topic in model.topics]
    if not all(isinstance(topic, Topic) and str(topic).strip() for topic in topics):
        raise InputError(say("model.bad_name"))
    if reserved := [name for name in names.values() if is_no_topic(name)]:
        raise InputError(say("model.reserved_name", name=reserved[0]))
    if joined := [name for name in names.values() if SEPARATOR in str(name) and name not in model.topics]:
        raise InputError(say("model.joined_name", name=joined[0], separator=SEPARATOR))
    if len(set(topics)) < len(topics):
        raise InputError(say("model.shared_name", topics=as_text(topics)))
    kept = {topic: name for topic, name in model.arabic_names.items() if names.get(topic, topic) == topic}
    return replace(model, topics=topics, arabic_names=kept)


def merged(model: AnyModel, topics: Iterable[Topic], into: Topic | None) -> AnyModel:
    places = places_of(model, topics)
    if into in model.topics:
        places = list(dict.fromkeys([model.topics.index(into), *places]))
    if len(places) < 2:
        raise InputError(say("model.too_few_to_merge", topics=as_text(model.topics)))
    heirs = np.arange(len(model.topics))
    heirs[places] = places[0]
    return renamed(_regrouped(model, heirs), {} if into is None else {model.topics[places[0]]: into})


def without(model: AnyModel, topics: Iterable[Topic]) -> AnyModel:
    heirs = np.arange(len(model.topics))
    heirs[places_of(model, topics)] = NO_TOPIC_ID
    if (heirs == NO_TOPIC_ID).all():
        raise InputError(say("model.no_topic_left"))
    return replace(
        _regrouped(model, heirs), task=replace(model.task, open=model.task.open or NO_TOPIC_ID in heirs)
    )


def as_text(topics: Iterable[Topic]) -> list[str]:
    return [str(topic) for topic in topics]


def places_of(model: ModelParts, topics: Iterable[Topic]) -> list[int]:
    named = [topics] if isinstance(topics, Topic) else list(dict.fromkeys(topics))
    if strangers := [topic for topic in named if topic not in model.topics]:
        raise InputError(say("model.no_such_topic", topic=str(strangers[0]), topics=as_text(model.topics)))
    return [model.topics.index(topic) for topic in named]


def _regrouped(model: AnyModel, heirs: NDArray) -> AnyModel:
    """Each topic's texts go to the topic `heirs[topic]`, or to none."""
    kept = np.unique(heirs[heirs != NO_TOPIC_ID])
    new_ids = np.append(
        np.where(heirs == NO_TOPIC_ID, NO_TOPIC_ID, np.searchsorted(kept, heirs)), NO_TOPIC_ID
    )
    several = isinstance(model.decider, SeveralTopics)

    def pooled(values: NDArray) -> NDArray:
        """Old topics along the last axis become new ones."""
        result = np.zeros((len(kept) + 1, *values.shape[:-1]), values.dtype)
        (np.maximum if several else np.add).at(result, new_ids[: values.shape[-1]], values.T)
        if several and values.shape[-1] == len(new_ids):
            result[-1] = values[..., -1]
        return np.minimum(result.T, values.dtype.type(1))

    held_out = model.held_out and HeldOut(
        pooled(model.held_out.posteriors),
        pooled(model.held_out.targets)[:, :-1] if several else new_ids[model.held_out.targets],
    )
    topics = [model.topics[place] for place in kept]
    return replace(
        model,
        topics=topics,
        decider=model.decider.regrouped(new_ids[:-1]),
        priors=pooled(model.priors),
        held_out=held_out,
        # These were measured for other topics.
        summary=model.summary | {"macro_f1": None},
        arabic_names={topic: name for topic, name in model.arabic_names.items() if topic in topics},
    )
