"""Posts that were drawn at random from a file and labelled, and what a model that never saw them says."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.shares.questions import held_out_questions, questions, true_answers
from ghirbal.arabic.texts import read_words
from ghirbal.corpus.copies import NO_WORDS, text_fingerprints
from ghirbal.errors import InputError
from ghirbal.labels import NO_TOPIC_ID, UNLABELLED_ID, Labels
from ghirbal.messages import Message, say
from ghirbal.model.model import Model

FOLDS, FEWEST_TO_TRAIN = 5, 20
# If more of the rows before the last label are blank, leaving them out could move a share by as much.
MOST_SKIPPED = 0.1


class LabelledSample(NamedTuple):
    texts: pl.Series
    labels: Labels
    at_random: NDArray[np.bool_] | None = None
    """Where only some were drawn at random, which. The others teach the model, and correct nothing."""

    @property
    def is_blank(self) -> NDArray[np.bool_]:
        return self.labels.ids() == UNLABELLED_ID

    @property
    def blanks_may_mean_no_topic(self) -> bool:
        """Those after the last label are only unfinished."""
        last = np.flatnonzero(~self.is_blank)[-1]
        return bool(self.is_blank[: last + 1].mean() > MOST_SKIPPED and NO_TOPIC_ID not in self.labels.ids())


@dataclass(frozen=True, eq=False)
class ScoredSample:
    model: Model
    always: bool
    texts: pl.Series
    fingerprints: NDArray[np.uint64]
    at_random: NDArray[np.bool_]
    posteriors: list[NDArray]
    truth: list[NDArray]
    """With `posteriors`: posts × answers, for each question."""
    notes: list[Message]
    given: LabelledSample


def score_sample(sample: LabelledSample, model: Model | None, always: bool) -> ScoredSample:
    """By `model` if it can judge the sample fairly, or else by one that is trained on it."""
    fingerprints = text_fingerprints(sample.texts)
    rows = np.flatnonzero(~sample.is_blank & (fingerprints != NO_WORDS))
    texts, labels = sample.texts[rows], sample.labels.take(rows)
    at_random = np.ones(len(rows), np.bool_) if sample.at_random is None else sample.at_random[rows]
    if not at_random.any():
        raise InputError(say("shares.empty_sample"))
    notes = [] if model is None else _objections(model, texts, labels, always)
    if model is None or notes:
        always = always or all(labels.rows)
        model, posteriors = _cross_fitted(texts, labels, always, notes)
    else:
        posteriors = model.posteriors(texts, always)
    asked, truth = questions(model, posteriors, always), _truth(model, labels)
    notes += [say("shares.not_at_random", count=int((~at_random).sum()))] * (not at_random.all())
    return ScoredSample(model, always, texts, fingerprints[rows], at_random, asked, truth, notes, sample)


def _truth(model: Model, labels: Labels) -> list[NDArray]:
    return true_answers(model, labels.among(model.topics, model.arabic_names).indicators())


def _objections(model: Model, texts: pl.Series, labels: Labels, always: bool) -> list[Message]:
    if strange := labels.among(model.topics, model.arabic_names).topics[len(model.topics) :]:
        return [say("shares.other_topics", topics=[str(topic) for topic in strange])]
    if labels.several and not model.several:
        return [say("shares.one_topic_model")]
    can_tell = model.from_labels and len(texts) >= FEWEST_TO_TRAIN
    return [say("shares.seen_sample")] * bool(can_tell and _knows_by_heart(model, texts, labels, always))


def _knows_by_heart(model: Model, texts: pl.Series, labels: Labels, always: bool) -> bool:
    """Whether it makes under half the errors here that it should on new posts, by more than chance."""
    asked = np.vstack(questions(model, model.posteriors(texts, always), always))
    read = asked.any(axis=1)
    errors = np.sum(read & (asked.argmax(axis=1) != np.vstack(_truth(model, labels)).argmax(axis=1)))
    held, truth = map(np.vstack, zip(*held_out_questions(model, always), strict=True))
    if len(held):
        expected = read.sum() * np.mean(held.argmax(axis=1) != truth.argmax(axis=1))
    else:
        expected = np.sum(1 - asked[read].max(axis=1))
    return bool(errors < min(expected / 2, expected - 2 * np.sqrt(expected)))


def _cross_fitted(
    texts: pl.Series, labels: Labels, always: bool, why: list[Message]
) -> tuple[Model, NDArray[np.float64]]:
    """A model of the whole sample, and each post's posteriors from one that was trained without it."""
    from ghirbal.corpus.repeats import repeat_groups
    from ghirbal.training.folds import assign_folds
    from ghirbal.training.train import train

    if len(texts) < FEWEST_TO_TRAIN:
        too_few = say("shares.small_sample", count=len(texts), fewest=FEWEST_TO_TRAIN)
        raise InputError(say("shares.because", cause=why[0], effect=too_few) if why else too_few)
    # A random sample shows whether the file has posts of no topic.
    closed = all(labels.rows) and len(labels.topics) > 1
    model = train(texts, labels, task="closed,examples" if closed else "open,examples")
    folds = assign_folds(labels.ids(), repeat_groups(read_words(texts)), FOLDS)
    posteriors = np.zeros((len(texts), len(model.priors)))
    for fold in np.unique(folds):
        held, kept = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        if len((others := labels.take(kept)).topics) > closed:
            trained = train(texts[kept], others, **model.task.options())
            columns = np.array([*map(model.topics.index, trained.topics), -1])
            posteriors[np.ix_(held, columns)] = trained.posteriors(texts[held], always)
    return model, posteriors
