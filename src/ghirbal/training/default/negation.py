"""Let negation reverse praise and blame, in a model whose labels are opinions."""

from dataclasses import replace

import numpy as np

from ghirbal.arabic.negation import Negators
from ghirbal.arabic.negation_rules import negation_rules
from ghirbal.arabic.texts import read_words
from ghirbal.model.negation import Negation
from ghirbal.model.word_scores import WordScores
from ghirbal.training.task import BLAME, PRAISE

# A word is reversed if it is at least this share as polar as plain praise or blame.
STRONG_SHARE = 0.5


def with_negation(scorer: WordScores, n_topics: int) -> WordScores:
    praise, blame = (
        scorer.look_up(read_words([words]).words)[0][:, :n_topics].mean(axis=0) for words in (PRAISE, BLAME)
    )
    distance = float(np.linalg.norm(praise - blame)) or 1.0
    negation = Negation(Negators(negation_rules()), (praise - blame) / distance, STRONG_SHARE * distance / 2)
    return replace(scorer, negation=negation.widened(scorer.n_topics))
