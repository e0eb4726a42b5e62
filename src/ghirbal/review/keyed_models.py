"""Models whose topics are a review's keys."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.labels import Topic
from ghirbal.model.model import Model
from ghirbal.model.prediction import Prediction
from ghirbal.review.changes import Label


def with_topics(model: Model, topics: Sequence[Topic]) -> Model:
    """The model with other names, in order. Unlike `renamed`, it takes any that an older release allowed."""
    pairs = zip(model.topics, topics, strict=True)
    arabic = {new: model.arabic_names[old] for old, new in pairs if old == new and old in model.arabic_names}
    return replace(model, topics=list(topics), arabic_names=arabic)


def reshaped(model: Model, successors: Mapping[str, str | None]) -> Model:
    """The model with a review's merges and removals, which need no training."""
    for key, successor in successors.items():
        if key not in model.topics:
            continue
        if successor in model.topics:
            model = model.merged([successor, key], into=successor)
        elif successor is not None:
            model = model.renamed({key: successor})
        elif len(model.topics) > 1:
            model = model.without([key])
    return model


def distinct_answers(prediction: Prediction, several: bool) -> tuple[list[Label], NDArray[np.int64]]:
    """The labels that a model gave, and each text's place among them."""
    keys = [str(topic) for topic in prediction.topics]
    if not several:
        return [(), *((key,) for key in keys)], prediction.topic_ids.astype(np.int64) + 1
    packed = np.ascontiguousarray(np.packbits(prediction.chosen, axis=1))
    _, firsts, places = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
    return [tuple(sorted(compress(keys, chosen))) for chosen in prediction.chosen[firsts]], places


def answers(model: Model, texts: Texts, always: bool = False) -> list[Label]:
    labels, places = distinct_answers(model.predict(texts, always=always), model.several)
    return [labels[place] for place in places]
