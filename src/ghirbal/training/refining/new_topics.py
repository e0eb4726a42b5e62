"""Add topics to a model from machine-made examples, such as a search's results or clusters.

`refine` would also fit the other topics to these rows, and grow sure of its own answers. Here their scores
stay as they are, and each new column learns to beat the best of them on its examples alone.
"""

from dataclasses import replace

import numpy as np

from ghirbal.arabic.texts import read_words
from ghirbal.labels import NO_TOPIC_ID, Labels
from ghirbal.model.model import Model
from ghirbal.model.word_scores import WordScores
from ghirbal.training.default.svm import SvmSettings, fit_svm
from ghirbal.training.default.training_set import lay_out
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import read_examples
from ghirbal.training.refining.anchors import made_up_texts
from ghirbal.training.refining.starting_point import class_shifts, distilled, with_room_for
from ghirbal.training.refining.table_sums import added_tables
from ghirbal.training.spellings import with_spellings

SETTINGS = SvmSettings(ridge=0.5)


def with_new_topics(model: Model, texts: list[str], labels: Labels) -> Model:
    """`labels` name only new topics. A text with none of them is an example of what they are not."""
    examples = read_examples(texts, labels, model.alphabet).among(model.topics)
    if len(examples.on_topic) == 0:
        return model
    if not isinstance(model.scorer, WordScores):
        model = distilled(model, examples.batch, read_words([], model.alphabet))
    roomy, old = with_room_for(examples.take(examples.on_topic), model), model.scorer
    assert isinstance(old, WordScores)
    members = examples.members()[:, len(model.topics) :]
    # With several topics, no topic overrules them all. It must let the new ones through, and nothing else.
    is_gate = (roomy.decider.topic_of_column == NO_TOPIC_ID) & model.several
    data = lay_out(
        replace(examples, indicators=np.pad(members, ((0, 0), (old.n_topics, 0)))),
        made_up_texts(model) if is_gate.any() else None,
        related_words=False,
        weigh=lambda words: old.look_up(words)[0][:, -1],
    )
    shifts, targets = class_shifts(roomy.decider), np.pad(members, ((0, len(data.unlabelled)), (0, 0)))
    old_scores = old.score(data.space.texts)[0] + shifts[: old.n_topics]
    lead = shifts[old.n_topics :] - old_scores.max(axis=1, keepdims=True) * (not model.several)
    columns = np.eye(members.shape[1], len(shifts), old.n_topics)
    if is_gate.any():
        gate = old_scores[:, is_gate[: old.n_topics]].max(axis=1)
        lead, columns = np.column_stack([lead, gate]), np.vstack([columns, is_gate])
        targets = np.column_stack([targets, (gate > 0) & ~targets.any(axis=1)])
    linear = fit_svm(data.rows, np.arange(len(targets)), targets, targets.shape[1], SETTINGS, prior=lead)
    padded = linear.mapped(lambda weights: weights @ columns)
    return with_spellings(replace(roomy, scorer=added_tables(old, fold_into_words(data, padded))), texts)
