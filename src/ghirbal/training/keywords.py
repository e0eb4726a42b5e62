"""Topics from keywords, or from too few texts to hold any out."""

import numpy as np

from ghirbal.features.enrichment import one_hot
from ghirbal.training.examples import Examples
from ghirbal.training.problem import Problem
from ghirbal.training.self_training import clearest_rows
from ghirbal.training.svm import Linear, Settings, fit_svm

FEWEST_ROWS_PER_TOPIC = 4
# Rows as short as this, and as few, are a list of keywords with one or two on each line.
MOST_WORDS_PER_ROW, MOST_ROWS_PER_TOPIC = 2, 50
# Each round learns from this share of the unlabelled texts.
ROUNDS = (0.3, 0.4, 0.5, 0.6, 0.7)
ROWS_PER_RIDGE = 50
# Scores with this spread are about as telling as an SVM's.
SPREAD = 0.3
# The spread of texts' likeness to keywords, for when there are no texts to measure it on.
USUAL_LIKENESS = 0.17


def are_keywords(examples: Examples) -> bool:
    sizes = np.bincount(examples.targets)
    short = np.median(examples.batch.lengths()) <= MOST_WORDS_PER_ROW and sizes.max() <= MOST_ROWS_PER_TOPIC
    return bool(short or len(np.unique(examples.groups)) < FEWEST_ROWS_PER_TOPIC * len(examples.topics))


def fit_keywords(problem: Problem) -> Linear:
    anchor = _towards_examples(problem)
    if len(problem.unlabelled) == 0:
        return anchor.times(SPREAD / USUAL_LIKENESS)
    texts = problem.rows.take(problem.unlabelled)

    def standard(linear: Linear) -> Linear:
        return linear.times(SPREAD / max(np.sqrt(linear.score(texts).var(axis=1).mean()), 1e-6))

    linear = anchor = standard(anchor)
    for share in ROUNDS:
        chosen, guesses = clearest_rows(linear.score(texts), share)
        # The keywords stay among the rows, so that a topic that no text is about keeps its place.
        rows = np.append(np.arange(len(problem.examples)), problem.unlabelled[chosen])
        settings = Settings(
            ridge=max(4, len(rows) / ROWS_PER_RIDGE), lexicon_weight=4, rest_balance=1, epochs=4
        )
        learnt = fit_svm(
            problem.rows, rows, np.append(problem.examples.targets, guesses), problem.n_topics, settings
        )
        # The keywords keep half the say, so that a topic cannot drift away from them.
        linear = standard(standard(learnt).plus(anchor))
    return linear


def _towards_examples(problem: Problem) -> Linear:
    """Score each topic by a text's likeness to the mean of that topic's rows."""
    targets = problem.examples.targets
    means = (
        one_hot(targets, problem.n_topics).T
        / np.maximum(np.bincount(targets, minlength=problem.n_topics), 1)[:, None]
    )
    rows = problem.rows.take(np.arange(len(targets)))
    vectors, ngrams = means @ rows.vectors, (means @ rows.ngrams).toarray()
    linear = problem.along(vectors - vectors.mean(axis=0))
    lengths = np.maximum(np.linalg.norm(ngrams, axis=1), 1e-9)
    return linear._replace(ngrams=(0.5 * ngrams.T / lengths).astype(np.float32))
