"""Models whose topics are a review's keys."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.labels import Topic
from ghirbal.model.model import Model
from ghirbal.model.prediction import Prediction
from ghirbal.model.word_scores import WordScores
from ghirbal.review.changes import Label
from ghirbal.training.spellings import with_spellings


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


def with_telling_words(model: Model, key: str, typed: Sequence[str]) -> Model:
    """For a part of a split that keeps its parent's scores, and would otherwise keep its words too."""
    if key not in model.topics or not isinstance(scorer := model.scorer, WordScores):
        return model
    words = read_words(typed, model.alphabet)
    places = scorer.index.find(words.words)[words.word_ids]
    places, typical = places[places >= 0], scorer.typical_words.copy()
    own = np.append(places, np.full(typical.shape[1], -1))[: typical.shape[1]]
    typical[model.decider.topic_of_column == model.topics.index(key)] = own
    return with_spellings(replace(model, scorer=replace(scorer, typical_words=typical)), typed)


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
