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
from ghirbal.features.word_space import Ingredients
from ghirbal.labels import NO_TOPIC_ID, Labels
from ghirbal.model.model import Model
from ghirbal.model.one_topic import OneTopic
from ghirbal.model.word_scores import WordScores
from ghirbal.training.calibration.promise import calibrated_model, with_spellings
from ghirbal.training.calibration.softmax import backs_promise
from ghirbal.training.default.svm import USUAL_SHARPNESS, Linear, Settings, fit_svm, widened
from ghirbal.training.default.training_set import pose_problem
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import Examples, Fit, read_examples
from ghirbal.training.options import Options
from ghirbal.training.refining.anchors import find_anchors, made_up_texts
from ghirbal.training.refining.starting_point import class_shifts, distilled, scores_by_class, with_room_for
from ghirbal.training.refining.table_sums import added_tables

# No bias is fitted: ten corrections to one topic say nothing of how common it is.
SETTINGS = Settings(ridge=0.7, bias_weight=0.0, own_balance=0.5)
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
    problem = pose_problem(
        # Each column's telling words are found among its own class's rows.
        replace(examples, indicators=members[:, class_of_column]),
        WordBatch.joined([made_up_texts(model), pool]),
        Ingredients(related_words=False, lsa=0),
        weigh=lambda words: prior.look_up(words)[0][:, -1],
    )
    anchors = find_anchors(model, problem, n_classes)
    # The few rows of a new topic have all of it to teach.
    new = members[:, len(model.topics) : len(examples.topics)]
    trust = np.maximum(new @ (ROWS_FOR_A_NEW_TOPIC / np.maximum(new.sum(axis=0), 1)), 1)

    def correction(rows: NDArray[np.int64]) -> Linear:
        linear = fit_svm(
            problem.rows,
            np.append(rows, anchors.rows),
            np.vstack([members[rows], anchors.members]),
            n_classes,
            SETTINGS,
            trust=np.append(trust[rows], anchors.trust),
            prior=np.vstack([prior_scores[rows], np.where(anchors.members, ANCHOR_MARGIN, -ANCHOR_MARGIN)]),
        )
        return linear if model.several else linear.centred()

    whole = correction(np.arange(len(examples))).mapped(lambda weights: weights[..., class_of_column])
    summary: dict[str, Any] = {
        "rows": len(examples),
        "chosen": {"corrections": len(examples)},
        "macro_f1": None,
    }
    scorer = added_tables(prior, fold_into_words(problem, whole))
    refined = replace(start, scorer=scorer, summary=start.summary | summary, from_labels=True)

    def held_out_scores(kept: NDArray[np.int64], held: NDArray[np.int64]) -> NDArray:
        return prior_scores[held] + correction(kept).score(problem.rows.take(held))

    # A model that learnt from real labels may have seen these rows, and would flatter itself on them.
    if not model.from_labels and not model.several:
        refined = _with_earned_promise(refined, examples, problem.splits(), held_out_scores)
    return with_spellings(refined, texts)


def _read_corrections(model: Model, texts: Texts, labels: Iterable[Any] | Labels) -> Examples:
    column = Labels.of(labels).among(model.topics, model.arabic_names)
    examples = read_examples(texts, column, model.alphabet)
    if len(examples) == 0:
        raise InputError("No correction has both a label and a text with a word in it.")
    if examples.indicators is not None and not model.several:
        raise InputError(
            "These labels give a text several topics, and the model gives one. Train on them instead."
        )
    return examples.among(model.topics)


def _with_earned_promise(
    refined: Model, examples: Examples, splits: list[tuple[NDArray, NDArray]], score: Callable[..., NDArray]
) -> Model:
    """Calibrate on held-out corrections. `score` has one column a class, as `scores_by_class` does."""
    n_distinct = len(np.unique(examples.groups[examples.on_topic]))
    if not backs_promise(n_distinct, len(examples.topics), Options.precision):
        return refined
    held_out, scores = np.concatenate([held for _, held in splits]), np.vstack([*starmap(score, splits)])
    fit = Fit(refined.scorer, held_out, scores, refined.summary["chosen"], USUAL_SHARPNESS, may_mix=False)
    checked = calibrated_model(fit, examples, Options())
    # A reviewer corrects the hardest posts, and a promise about those alone may leave nothing sure.
    if checked.promise is None or checked.promise.sure_share < LEAST_SURE_SHARE:
        return refined

    by_class, columns = checked.decider, refined.decider.topic_of_column
    assert isinstance(by_class, OneTopic)
    offsets = by_class.offsets[columns] + class_shifts(refined.decider) * by_class.sharpness
    return replace(
        checked,
        decider=replace(by_class, topic_of_column=columns, offsets=offsets),
        arabic_names=refined.arabic_names,
        spellings=refined.spellings,
        alphabet=refined.alphabet,
    )
