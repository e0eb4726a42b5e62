"""Learn from corrections: keep a model's scores as a prior, fit what they miss, and add the two tables."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts, rereadable
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.errors import InputError
from ghirbal.labels import NO_TOPIC_ID, Labels
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.model.one_topic import OneTopic
from ghirbal.model.word_scores import WordScores
from ghirbal.training.calibration.promise import calibrated_model
from ghirbal.training.calibration.thresholds import backs_promise
from ghirbal.training.default.svm import Linear, SvmSettings, fit_svm, widened
from ghirbal.training.default.training_set import lay_out
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import Examples, Fit, read_examples
from ghirbal.training.refining.anchors import find_anchors, made_up_texts
from ghirbal.training.refining.starting_point import class_shifts, distilled, scores_by_class, with_room_for
from ghirbal.training.refining.table_sums import added_tables
from ghirbal.training.spellings import with_spellings

# No bias is fitted: ten corrections to one topic say nothing of how common it is.
SETTINGS = SvmSettings(ridge=0.7, bias_weight=0.0)
# An anchor starts at the SVM's margin, so that any move against it costs.
ANCHOR_MARGIN = 1.0
ROWS_FOR_A_NEW_TOPIC = 20
LEAST_SURE_SHARE = 0.2


def refine(
    model: Model, texts: Texts, labels: Iterable[Any] | Labels, unlabelled: Texts | None = None
) -> Model:
    """A model that knows what `model` knew, corrected by these labels. They may name new topics, or none.

    `unlabelled` texts of the same kind show what is special about the corrected ones.
    """
    texts = rereadable(texts)
    examples = _read_corrections(model, texts, labels)
    pool = read_words([] if unlabelled is None else unlabelled, model.alphabet)
    model = model if isinstance(model.scorer, WordScores) else distilled(model, examples.batch, pool)
    start = with_room_for(examples, model)
    prior, decider = start.scorer, start.decider
    assert isinstance(prior, WordScores)

    prior_scores = scores_by_class(widened(prior.score(examples.batch)[0], len(decider.offsets)), decider)
    n_classes = prior_scores.shape[1]
    class_of_column = decider.topic_of_column % n_classes
    members = np.column_stack([examples.members(), examples.targets == NO_TOPIC_ID])[:, :n_classes]
    data = lay_out(
        # Each column's telling words are found among its own class's rows.
        replace(examples, indicators=members[:, class_of_column]),
        WordBatch.joined([made_up_texts(model), pool]),
        related_words=False,
        weigh=lambda words: prior.look_up(words)[0][:, -1],
    )
    anchors = find_anchors(model, data, n_classes)
    # The few rows of a new topic have all of it to teach.
    new = members[:, len(model.topics) : len(examples.topics)]
    sample_weight = np.maximum(new @ (ROWS_FOR_A_NEW_TOPIC / np.maximum(new.sum(axis=0), 1)), 1)

    def correction(rows: NDArray[np.int64]) -> Linear:
        linear = fit_svm(
            data.rows,
            np.append(rows, anchors.rows),
            np.vstack([members[rows], anchors.members]),
            n_classes,
            SETTINGS,
            sample_weight=np.append(sample_weight[rows], anchors.sample_weight),
            prior=np.vstack([prior_scores[rows], np.where(anchors.members, ANCHOR_MARGIN, -ANCHOR_MARGIN)]),
        )
        return linear if model.several else linear.centred()

    whole = correction(np.arange(len(examples))).mapped(lambda weights: weights[..., class_of_column])
    summary: dict[str, Any] = {
        "rows": len(examples),
        "chosen": {"corrections": len(examples)},
        "macro_f1": None,
    }
    scorer = added_tables(prior, fold_into_words(data, whole))
    refined = replace(start, scorer=scorer, summary=start.summary | summary, from_labels=True)

    def held_out_scores(kept: NDArray[np.int64], held: NDArray[np.int64]) -> NDArray:
        return prior_scores[held] + correction(kept).score(data.rows.take(held))

    # A model that learnt from real labels may have seen these rows, and would flatter itself on them.
    if not model.from_labels and not model.several:
        refined = _with_earned_promise(refined, examples, data.splits(), held_out_scores)
    return with_spellings(refined, texts)


def _read_corrections(model: Model, texts: Texts, labels: Iterable[Any] | Labels) -> Examples:
    column = Labels.of(labels).among(model.topics, model.arabic_names)
    examples = read_examples(texts, column, model.alphabet)
    if len(examples) == 0:
        raise InputError(say("training.no_corrections"))
    if examples.indicators is not None and not model.several:
        raise InputError(say("training.model_gives_one_topic"))
    return examples.among(model.topics)


def _with_earned_promise(
    refined: Model, examples: Examples, splits: list[tuple[NDArray, NDArray]], score: Callable[..., NDArray]
) -> Model:
    """Calibrate on held-out corrections. `score` has one column a class, as `scores_by_class` does."""
    n_distinct = len(np.unique(examples.groups[examples.on_topic]))
    if not backs_promise(n_distinct, len(examples.topics), refined.task.precision):
        return refined
    held_out, scores = np.concatenate([held for _, held in splits]), np.vstack([*starmap(score, splits)])
    # With no corrections to no topic, its column stays where it stands against the others.
    n_gates = 0 if examples.has_rows_of_no_topic else scores.shape[1] - len(examples.topics)
    fit = Fit(refined.scorer, held_out, scores, refined.summary["chosen"], n_gates=n_gates)
    checked = calibrated_model(fit, examples, refined.task)
    # A reviewer corrects the hardest posts, and a promise about those alone may leave nothing sure.
    if checked.promise is None or checked.promise.sure_share < LEAST_SURE_SHARE:
        return refined

    by_class, columns = checked.decider, refined.decider.topic_of_column
    assert isinstance(by_class, OneTopic)
    offsets = by_class.offsets[columns] + class_shifts(refined.decider) * by_class.inverse_temperature
    return replace(
        checked,
        decider=replace(by_class, topic_of_column=columns, offsets=offsets),
        arabic_names=refined.arabic_names,
        spellings=refined.spellings,
        alphabet=refined.alphabet,
    )
