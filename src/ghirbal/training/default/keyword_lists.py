"""Tell a list of keywords, which a model file keeps, from a few real posts, whose rare words are private."""

import numpy as np

from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.training.default.keywords import are_keywords
from ghirbal.training.examples import Examples

# Headlines and posts have 13 to 20%.
MOST_STOP_WORD_SHARE = 0.05


def is_keyword_list(examples: Examples) -> bool:
    """Whether the rows are trained on as keywords, and are one a topic or do not read as sentences."""
    if not are_keywords(examples):
        return False
    is_stop_word = WordIndex(WordList.of(default_stop_words())).find(examples.batch.words) >= 0
    share = is_stop_word[examples.batch.word_ids].mean()
    return bool(np.bincount(examples.targets[examples.on_topic]).max() == 1 or share < MOST_STOP_WORD_SHARE)
