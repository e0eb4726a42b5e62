"""The default method where a text can have several topics: an SVM for each, against the rest."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_expit, logit

from ghirbal.features.word_space import Rows
from ghirbal.threads import map_in_threads
from ghirbal.training.calibration.several_topics import fit_sigmoids
from ghirbal.training.default.negation import try_negation
from ghirbal.training.default.off_topic import LEAST_BACKGROUND_WEIGHT, OffTopic, fit_off_topic
from ghirbal.training.default.stream import FEWEST_STREAM_ROWS, fit_stream
from ghirbal.training.default.stream_match import UNLIKE_STREAM, stream_matches_labels
from ghirbal.training.default.svm import Linear, Settings, fit_svm
from ghirbal.training.default.training_set import Problem
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import Examples, Fit
from ghirbal.training.options import Options
from ghirbal.training.task import covers_any_text

CANDIDATES = [Settings(ridge, weight, own_balance=0.5) for ridge, weight in ((4, 1), (4, 0.4), (1.5, 0.4))]
# An n-gram's share in a topic is smoothed by this many average rows, and its weight has this floor.
SMOOTHING, LEAST_WEIGHT = 10, 0.2
NAME_WEIGHTS = (0.0, 0.3, 0.8)


def fit_several(problem: Problem, examples: Examples, options: Options) -> Fit:
    members, splits = examples.members(), problem.splits()
    n_topics, held_out = members.shape[1], np.concatenate([held for _, held in splits])

    def score(job: tuple[Settings, tuple[NDArray, NDArray]]) -> NDArray:
        settings, (kept, held) = job
        return _fit_weighted(problem.rows, kept, members, settings).score(problem.rows.take(held))

    def loss(scores: NDArray) -> float:
        slopes, offsets = fit_sigmoids(scores, members[held_out])
        return -log_expit(np.where(members[held_out], 1, -1) * (slopes * scores + offsets)).sum()

    parts = map_in_threads(score, [(settings, split) for settings in CANDIDATES for split in splits])
    by_settings = dict(zip(CANDIDATES, np.split(np.concatenate(parts), len(CANDIDATES)), strict=True))
    settings = min(CANDIDATES, key=lambda settings: loss(by_settings[settings]))
    names = problem.project(problem.name_directions()[:n_topics])
    by_name = names.score(problem.rows.take(held_out))
    name_weight = min(NAME_WEIGHTS, key=lambda weight: loss(by_settings[settings] + weight * by_name))

    scores = by_settings[settings] + name_weight * by_name

    def fit(rows: NDArray) -> Linear:
        return _fit_weighted(problem.rows, rows, members, settings).plus(names.times(name_weight))

    linear, stream_scores, notes = fit(np.arange(len(members))), None, []
    if not covers_any_text(examples):
        off_topic = fit_off_topic(problem, examples)
        has_stream = len(problem.unlabelled) >= FEWEST_STREAM_ROWS
        taught = _with_stream(off_topic, problem, n_topics) if has_stream else None
        notes = [UNLIKE_STREAM] * (has_stream and taught is None)
        if taught is not None:
            off_topic = taught
            of_topics = linear.score(problem.rows.take(problem.unlabelled))
            stream_scores = np.column_stack([of_topics, off_topic.margins[problem.unlabelled]])
        linear = linear.mapped(lambda *parts: np.concatenate(parts, axis=-1), off_topic.linear)
        scores = np.column_stack([scores, off_topic.margins[held_out]])
    chosen = {"ridge": settings.ridge, "lexicon weight": settings.lexicon_weight, "name weight": name_weight}
    scorer = fold_into_words(problem, linear, options.stop_words)
    scorer, scores = try_negation(
        problem, scorer, fit, held_out, scores, lambda wide: loss(wide[:, :n_topics])
    )
    return Fit(
        scorer,
        held_out,
        scores,
        chosen | {"negation": scorer.negation is not None},
        stream_scores=stream_scores,
        notes=tuple(notes),
    )


def _with_stream(background: OffTopic, problem: Problem, n_topics: int) -> OffTopic | None:
    """Learn from the stream which texts have none of the topics. Each row stands for its rarest topic."""
    linear, scores = fit_stream(problem, n_topics + 1, n_topics, problem.project(np.zeros((n_topics + 1, 1))))
    if not stream_matches_labels(problem, scores, n_topics):
        return None

    def margin(columns: NDArray, usual: NDArray) -> NDArray:
        return columns[..., -1:] + LEAST_BACKGROUND_WEIGHT * usual

    return OffTopic(
        linear.mapped(margin, background.linear), margin(scores, background.margins[:, None])[:, 0]
    )


def _fit_weighted(rows: Rows, chosen: NDArray, members: NDArray[np.bool_], settings: Settings) -> Linear:
    """Weigh each n-gram by its highest log odds ratio for a topic first (Wang and Manning, 2012)."""
    presence, truth = rows.ngrams[chosen].sign().T, members[chosen].astype(np.float32)
    totals, usual = presence.sum(axis=1), (truth.sum(axis=0) + 0.5) / (len(truth) + 1)
    ratios = logit((presence @ truth + SMOOTHING * usual) / (totals[:, None] + SMOOTHING)) - logit(usual)
    weights = LEAST_WEIGHT + ratios.max(axis=1, initial=0)
    weights /= np.sqrt((weights**2 @ totals + 1e-9) / (totals.sum() + 1e-9))
    weighted = Rows(rows.ngrams.copy(), rows.vectors)
    weighted.ngrams.data *= weights[weighted.ngrams.indices]
    linear = fit_svm(weighted, chosen, members[chosen], members.shape[1], settings)
    return linear._replace(ngrams=linear.ngrams * weights[:, None])
