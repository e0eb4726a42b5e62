"""Topics from keywords, or from too few texts to hold any out."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.words import WordIndex
from ghirbal.features.enrichment import one_hot
from ghirbal.features.word_space import Rows
from ghirbal.training.default.background import centred_background
from ghirbal.training.default.self_training import clearest_rows
from ghirbal.training.default.svm import Linear, Settings, fit_svm
from ghirbal.training.default.training_set import Problem
from ghirbal.training.examples import Examples

FEWEST_ROWS_PER_TOPIC = 4
# Rows as short as this, and as few, are a list of keywords with one or two on each line.
MOST_WORDS_PER_ROW, MOST_ROWS_PER_TOPIC = 2, 50
# Likeness to keywords is counted in standard deviations of the background. A text is off topic below this.
# Learning from a stream wins back the texts on topic that a stricter start loses.
CUTOFF, CUTOFF_WITH_STREAM = 1.6, 1.9
# One such deviation, as a score that is about as telling as an SVM's.
SCORE_PER_DEVIATION = 0.33
# A subject that is common in the background spreads widely there, so its deviation is drawn towards this.
USUAL_DEVIATION = 0.14
NGRAM_WEIGHT, CONTRAST = 0.7, 0.4
# A topic has at most this many texts for each that mentions one of its keywords. So a rare one stays rare.
TEXTS_PER_MENTION, FEWEST_TEXTS = 7, 3
# Or this many for each that leads "no topic" clearly, less a share of the texts that any keywords would draw.
TEXTS_PER_CLEAR_TEXT, CLEAR_LEAD, CHANCE_SHARE = 3.5, 1.3 * SCORE_PER_DEVIATION, 0.04
# Each round learns from this share of each topic's unlabelled texts.
ROUNDS = (0.3, 0.4, 0.5, 0.6, 0.7)
# The clearest off-topic texts say nothing of where a topic ends, so nearly all are learnt from.
OFF_TOPIC_SHARE = 0.97
ROWS_PER_RIDGE = 50


def are_keywords(examples: Examples) -> bool:
    sizes = np.bincount(examples.targets[examples.on_topic])
    short = np.median(examples.batch.lengths()) <= MOST_WORDS_PER_ROW and sizes.max() <= MOST_ROWS_PER_TOPIC
    return bool(short or len(np.unique(examples.groups)) < FEWEST_ROWS_PER_TOPIC * len(examples.topics))


def fit_keywords(problem: Problem, n_classes: int, rest: int | None) -> Linear:
    """`rest` is the class of off-topic texts, if there is one. It may be past those that have rows."""
    rows, targets = np.arange(len(problem.examples)), problem.examples.targets
    anchor = _likeness(problem, _mean_rows(problem, rows, targets, n_classes), rest)
    if len(problem.unlabelled) == 0:
        return anchor
    texts, mentions = problem.rows.take(problem.unlabelled), _mentions(problem, n_classes)
    scores = anchor.score(texts)
    guesses = scores.argmax(axis=1)
    most = TEXTS_PER_MENTION * mentions.sum(axis=0) + FEWEST_TEXTS
    if rest is not None:
        sizes = np.bincount(guesses, minlength=n_classes)
        # Posts seldom say "sport". A real topic's texts are mostly clear ones, and a chance tail's are not.
        clear = np.bincount(guesses, scores.max(axis=1) - scores[:, rest] > CLEAR_LEAD, n_classes)
        beyond_chance = TEXTS_PER_CLEAR_TEXT * clear**2 / np.maximum(sizes, 1) - CHANCE_SHARE * len(guesses)
        most = np.maximum(most, beyond_chance.astype(np.int64))
        sizes = np.minimum(sizes, most)
        most[rest] = len(guesses) - sizes.sum() + sizes[rest]

    # A text that has a topic's keyword, and is like the others too, is as good as a labelled one.
    seeds = np.flatnonzero(mentions[np.arange(len(guesses)), guesses])
    rows, targets = np.append(rows, problem.unlabelled[seeds]), np.append(targets, guesses[seeds])
    seeded = _likeness(problem, _mean_rows(problem, rows, targets, n_classes), rest)
    linear = anchor = _held_to(anchor.plus(seeded).times(0.5), texts, most, rest)
    for share in ROUNDS:
        shares = np.where(np.arange(n_classes) == rest, OFF_TOPIC_SHARE, share)
        chosen, guesses = clearest_rows(linear.score(texts), shares)
        new = ~np.isin(chosen, seeds)
        learnt_from = np.append(rows, problem.unlabelled[chosen[new]])
        settings = Settings(
            max(4, len(learnt_from) / ROWS_PER_RIDGE), lexicon_weight=4, rest_balance=1, epochs=4
        )
        learnt = fit_svm(problem.rows, learnt_from, np.append(targets, guesses[new]), n_classes, settings)
        # The keywords keep half the weight, so that a topic cannot drift away from them.
        linear = learnt.times(_spread(anchor, texts) / _spread(learnt, texts)).plus(anchor).times(0.5)
        linear = _held_to(linear, texts, most, rest)
    return linear


def _mean_rows(problem: Problem, rows: NDArray, targets: NDArray, n_classes: int) -> Rows:
    weights = (
        one_hot(targets, n_classes).T / np.maximum(np.bincount(targets, minlength=n_classes), 1)[:, None]
    )
    features = problem.rows.take(rows)
    return Rows(weights @ features.ngrams, weights @ features.vectors)


def _likeness(problem: Problem, means: Rows, rest: int | None) -> Linear:
    """Score each topic by how much nearer a text is to that topic's mean than texts in general are."""
    background, centre = centred_background(problem)
    width, topics = len(centre), np.arange(len(means.vectors)) != rest
    # The problem's rows are centred on themselves.
    shift = centre - problem.centre[:width]
    background, directions = background + shift, (means.vectors[:, :width] - shift) * topics[:, None]
    linear = problem.project(directions - CONTRAST * (directions.sum(axis=0) - directions) / topics.sum())
    ngrams = means.ngrams.toarray()
    ngrams *= NGRAM_WEIGHT / np.maximum(np.linalg.norm(ngrams, axis=1, keepdims=True), 1e-9)

    low, usual, high = np.quantile(background @ linear.vectors[:width], [0.16, 0.5, 0.84], axis=0)
    scales = topics * SCORE_PER_DEVIATION / np.sqrt(USUAL_DEVIATION * np.maximum((high - low) / 2, 1e-2))
    linear = Linear(ngrams.T, linear.vectors, -usual).mapped(lambda weights: weights * scales)
    cutoff = CUTOFF_WITH_STREAM if len(problem.unlabelled) else CUTOFF
    return linear._replace(bias=np.where(topics, linear.bias, np.float32(cutoff * SCORE_PER_DEVIATION)))


def _mentions(problem: Problem, n_classes: int) -> NDArray[np.bool_]:
    """Unlabelled texts × topics: which have one of the topic's words, with any prefix or ending."""
    texts, typed = problem.space.texts, problem.examples.batch
    keywords = one_hot(problem.examples.targets, n_classes).T @ typed.presence()
    found = one_hot(Clitics().find(texts.words, WordIndex(typed.words)), len(typed.words))
    return (texts.take(problem.unlabelled).presence() @ found @ keywords.T).toarray() > 0


def _held_to(linear: Linear, texts: Rows, sizes: NDArray, rest: int | None) -> Linear:
    """Shift the scores so that `rest` gets its size, and no topic more than its own."""
    if rest is None:
        return linear
    scores, shifts = linear.score(texts), np.zeros(len(sizes), np.float32)
    topics = np.arange(len(sizes)) != rest
    leads = np.sort(scores[:, topics].max(axis=1) - scores[:, rest])
    shifts[rest] = leads[min(sizes[rest], len(leads) - 1)]
    scores[:, rest] += shifts[rest]
    for topic in np.flatnonzero(topics):
        leads = np.sort(scores[:, topic] - np.delete(scores, topic, axis=1).max(axis=1))[::-1]
        shifts[topic] = -max(leads[min(sizes[topic], len(leads) - 1)], 0)
    return linear._replace(bias=linear.bias + shifts)


def _spread(linear: Linear, texts: Rows) -> float:
    scores = linear.score(texts)
    return max(float((scores - scores.mean(axis=1, keepdims=True)).std(axis=0).mean()), 1e-6)
