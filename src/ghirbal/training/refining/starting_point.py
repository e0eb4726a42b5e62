"""Make a model ready to be the prior of a correction."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.corpus.repeats import repeat_groups
from ghirbal.labels import NO_TOPIC_ID
from ghirbal.messages import say
from ghirbal.model.decider import Decider
from ghirbal.model.model import Model
from ghirbal.model.one_topic import OneTopic
from ghirbal.model.several_topics import SeveralTopics
from ghirbal.training.calibration.promise import with_promise, without_promise
from ghirbal.training.calibration.softmax import USUAL_INVERSE_TEMPERATURE
from ghirbal.training.examples import Examples
from ghirbal.training.options import Options
from ghirbal.training.train import fit_model

WORDS_TO_DISTIL = 50


def distilled(model: Model, corrected: WordBatch, pool: WordBatch) -> Model:
    """Distil a model of the papers' methods into an additive one, from its clear answers on these texts."""
    telling = [word for words in model.scorer.telling_words(WORDS_TO_DISTIL) for word in words]
    batch = WordBatch.joined([read_words(telling, model.alphabet), corrected, pool])
    decided = model.decider.decide(*model.scorer.score(batch))
    kept = (decided.topic_ids >= 0) & (decided.posteriors[:, -1] < 0.5)
    kept[: len(telling)] = decided.topic_ids[: len(telling)] >= 0
    batch, rows = batch.take(kept).compact(), np.flatnonzero(kept)
    answers = Examples(
        batch, decided.topic_ids[kept].astype(np.int64), model.topics, repeat_groups(batch), rows
    )
    return replace(
        without_promise(fit_model(answers, Options(**model.task.options()))),
        spellings=model.spellings,
        from_labels=True,
    )


def with_room_for(examples: Examples, model: Model) -> Model:
    """The model with a column for each new class of `examples`. Its scorer is still to be widened."""
    decider, n_new = model.decider, len(examples.topics) - len(model.topics)
    new = np.arange(len(model.topics), len(examples.topics), dtype=np.int32)
    if examples.has_rows_of_no_topic and not decider.has_no_topic_column and not model.several:
        new = np.append(new, np.int32(NO_TOPIC_ID))

    def longer(values: NDArray, more: NDArray | float) -> NDArray:
        return np.append(values, np.broadcast_to(more, len(new))).astype(values.dtype)

    # A new column of no topic starts as rare as its rows are few, or it would cast doubt on every text.
    refused = max(np.count_nonzero(examples.targets == NO_TOPIC_ID), 1)
    rarity = refused / (refused + model.summary["rows"] / len(model.topics))
    columns = longer(decider.topic_of_column, new)
    if isinstance(decider, SeveralTopics):
        slopes, cutoffs = (
            longer(decider.slopes, USUAL_INVERSE_TEMPERATURE),
            longer(decider.cutoffs, decider.cutoffs.max()),
        )
        offsets = longer(decider.offsets, -USUAL_INVERSE_TEMPERATURE / 2)
        decider = replace(decider, topic_of_column=columns, offsets=offsets, slopes=slopes, cutoffs=cutoffs)
    else:
        usual = decider.offsets[decider.topic_of_column != NO_TOPIC_ID].mean()
        offsets = longer(decider.offsets, usual + np.log(rarity) * (new == NO_TOPIC_ID))
        decider = replace(decider, topic_of_column=columns, offsets=offsets)
    if len(new) == 0:
        return model

    priors = np.insert(model.priors, -1, np.full(n_new, model.priors[:-1].mean()))
    priors[-1] = priors[-1] or decider.has_no_topic_column * rarity * priors[:-1].mean()
    priors /= 1 if model.several else priors.sum()
    task = replace(model.task, open=model.task.open or NO_TOPIC_ID in new)
    roomy = replace(model, task=task, topics=examples.topics, decider=decider, priors=priors)
    return (
        with_promise(replace(roomy, held_out=None), None, [say("training.new_topics")])
        if n_new and model.promise
        else roomy
    )


def class_shifts(decider: Decider) -> NDArray[np.float64]:
    """The part of each column's offset that a correction must overcome, as a score."""
    if isinstance(decider, SeveralTopics):
        return decider.offsets / np.maximum(decider.slopes, 1e-3)
    assert isinstance(decider, OneTopic)
    is_topic = decider.topic_of_column != NO_TOPIC_ID
    shifts = (decider.offsets - decider.offsets[is_topic].mean()) / decider.inverse_temperature
    # Files of formats 1 and 2 choose among the topics by their scores alone.
    return shifts * (~is_topic | (decider.least_odds == 1))


def scores_by_class(scores: NDArray, decider: Decider) -> NDArray[np.float64]:
    """Each topic's best column, and then any of no topic, on the scale that the SVM expects."""
    n_classes = decider.n_topics + decider.has_no_topic_column
    best = np.full((n_classes, len(scores)), -np.inf)
    np.maximum.at(best, decider.topic_of_column, (scores + class_shifts(decider)).T)
    if isinstance(decider, SeveralTopics):
        return best.T
    # All classes but one should be at -1.
    return best.T - best.T.mean(axis=1, keepdims=True) + 2 / n_classes - 1
