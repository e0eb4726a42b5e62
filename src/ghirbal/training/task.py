"""Decide what kind of job the labelled rows are. Only their texts count, never what a label is called."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.errors import InputError
from ghirbal.features.vectors import unit
from ghirbal.messages import say
from ghirbal.model.task import Task
from ghirbal.training.background import Background, packaged_background
from ghirbal.training.examples import FEWEST_TELLING_ROWS, Examples
from ghirbal.training.options import Options

# Model-written.
PRAISE = "جميل رائع ممتاز حلو جيد سعيد ناجح محترم مفيد أحب"
BLAME = "سيء فاشل ممل قبيح زفت حزين مقرف غبي مزعج أكره"
# The cosine between the way that labels differ most and the way that praise differs from blame.
# It is about 0.1 for topics, and over 0.4 for sentiments.
OPINION_COSINE = 0.3
# A label takes in any text if this share of texts in general are as near it as its own typical row.
CATCH_ALL_SHARE = 0.15
# A list of keywords has a word or two on each line, or next to no stop words. Posts have 13 to 20%.
WORDS_IN_A_KEYWORD, MOST_KEYWORDS_PER_TOPIC, MOST_STOP_WORD_SHARE = 2, 50, 0.05
ROWS_EXAMINED = 2_000


def decide_task(examples: Examples, options: Options) -> Task:
    asked, several = options.task_fields(), examples.indicators is not None
    sample = examples.take(np.random.default_rng(0).permutation(examples.on_topic)[:ROWS_EXAMINED])
    vectors, members = unit(Background.of(sample.batch.compact()).sums), sample.members()
    opinions = asked.get("opinions", not asked.get("open") and _are_opinions(vectors, members))
    must_be_open = not several and (len(examples.topics) == 1 or examples.has_rows_of_no_topic)
    if must_be_open and asked.get("open") is False:
        raise InputError(say("task.cannot_be_closed"))
    return Task(
        open=asked.get("open", must_be_open or not (opinions or _has_catch_all(vectors, members))),
        several=several,
        opinions=opinions,
        keywords=asked.get("keywords", _are_keywords(examples)),
        precision=float(options.precision),
    )


def _are_opinions(vectors: NDArray, members: NDArray[np.bool_]) -> bool:
    spread = members.T @ (vectors - vectors.mean(axis=0)) / np.sqrt(members.sum(axis=0).clip(1))[:, None]
    # Beside a neutral label, praise and blame may part the others along the second axis.
    axes = np.linalg.svd(spread, full_matrices=False)[2][: min(2, members.shape[1] - 1)]
    praise, blame = unit(Background.of(read_words([PRAISE, BLAME])).sums)
    return bool(spread.any() and np.linalg.norm(axes @ unit(praise - blame)) > OPINION_COSINE)


def _has_catch_all(vectors: NDArray, members: NDArray[np.bool_]) -> bool:
    """Whether a label has no subject of its own, as with "other", a dialect, or "not spam"."""
    background = unit(packaged_background().sums)
    background, vectors = (unit(part - background.mean(axis=0)) for part in (background, vectors))
    for own in (vectors[column] for column in members.T if column.sum() >= FEWEST_TELLING_ROWS):
        total = own.sum(axis=0)
        typical = np.median((own * unit(total - own)).sum(axis=1))
        if np.mean(background @ unit(total) > typical) >= CATCH_ALL_SHARE:
            return True
    return False


def _are_keywords(examples: Examples) -> bool:
    texts = examples.batch
    if np.median(texts.lengths()) <= WORDS_IN_A_KEYWORD:
        return bool(examples.members().sum(axis=0).max() <= MOST_KEYWORDS_PER_TOPIC)
    is_stop_word = WordIndex(WordList.of(default_stop_words())).find(texts.words) >= 0
    return examples.are_too_few_to_hold_out and bool(
        is_stop_word[texts.word_ids].mean() < MOST_STOP_WORD_SHARE
    )
