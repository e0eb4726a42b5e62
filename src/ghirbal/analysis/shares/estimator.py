"""Choose how a file's shares are estimated, and say what that leaves out."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import exprel

from ghirbal.analysis.shares.counter import Counted
from ghirbal.analysis.shares.estimate import Estimate
from ghirbal.analysis.shares.label_shift import LabelShift
from ghirbal.analysis.shares.labelled_sample import ScoredSample
from ghirbal.analysis.shares.poststratification import Matches, Poststratification
from ghirbal.analysis.shares.questions import by_topic
from ghirbal.errors import InputError
from ghirbal.messages import Message, say

NAMED_TEXTS, NAMED_LENGTH = 3, 60


class ShareEstimator:
    """`labels` counts the sample's posts that are in the file and were drawn at random."""

    def __init__(self, counted: Counted) -> None:
        self._model, self.labels = counted.model, 0
        self.notes: list[Message] = []
        self._n_groups, self._by_column = len(counted.rows), counted.grouping.values is not None
        self._estimators = (
            self._from_model(counted)
            if counted.sample is None
            else self._from_sample(counted, counted.sample)
        )
        self.notes += [say("shares.several")] * counted.model.several

    def estimate(self, groups: NDArray[np.int64]) -> Estimate:
        """The shares of some groups together."""
        # Topics that go together raise each other's probabilities, as a group's own words do.
        biased = self._model.several or (self._by_column and len(groups) < self._n_groups)
        return Estimate(*by_topic(self._model, [one.estimate(groups, biased) for one in self._estimators]))

    def labels_needed(self, groups: NDArray[np.int64], margin: float) -> float:
        sampled = [one for one in self._estimators if isinstance(one, Poststratification)]
        if not sampled:
            raise InputError(say("shares.margin_needs_sample"))
        return max(one.labels_needed(groups, margin) for one in sampled)

    def _from_model(self, counted: Counted) -> list[LabelShift | Poststratification]:
        fits = [fit for fit in counted.recalibrations if fit is not None]
        holds = {
            "no_labels": not fits,
            "near_subjects": any(fit.doubts is not None for fit in fits),
            "overlap": counted.topics_overlap,
            "group_bias": self._by_column and not counted.topics_overlap,
            "not_compared": self._by_column and counted.topics_overlap,
        }
        self.notes += [say("shares.unread", count=counted.unread)] * bool(counted.unread)
        self.notes += [say(f"shares.{kind}") for kind in holds if holds[kind]]
        return list(map(LabelShift, counted.questions, counted.recalibrations))

    def _from_sample(self, counted: Counted, sample: ScoredSample) -> list[LabelShift | Poststratification]:
        prints, firsts, places = np.unique(sample.fingerprints, return_index=True, return_inverse=True)
        found = counted.kept.filter(pl.col("fingerprint").is_in(pl.Series(prints).implode()))
        posts = np.searchsorted(prints, found["fingerprint"].to_numpy())
        missing, at_random = ~np.isin(places, posts), np.bincount(places, sample.at_random) > 0
        named = sample.texts.filter(missing).head(NAMED_TEXTS).str.head(NAMED_LENGTH)
        examples = [say("shares.quoted", text=text) for text in named]
        self.labels = int(at_random[np.unique(posts)].sum())
        if not self.labels:
            raise InputError(say("shares.sample_of_another_file", examples=examples))
        self.notes += [say("shares.sampled", count=self.labels), *sample.notes]
        # A sample as long as the file is the file itself, with a few of its rows labelled.
        if len(sample.given.is_blank) < counted.rows.sum() and (blank := int(sample.given.is_blank.sum())):
            if sample.given.blanks_may_mean_no_topic:
                raise InputError(say("shares.unclear_blanks", count=blank, rows=len(sample.given.is_blank)))
            self.notes.append(say("shares.blanks", count=blank))
        if examples:
            self.notes.append(say("shares.not_in_file", count=int(missing.sum()), examples=examples))

        groups, rows, weights = (found[name].to_numpy() for name in ("group", "rows", "weight"))
        copies = np.bincount(posts, rows)[posts]
        draws = at_random[posts] * rows / copies * _worth_of_a_draw(copies, self.labels / counted.rows.sum())
        estimators: list[LabelShift | Poststratification] = []
        asked = zip(
            counted.questions, found["cells"].to_numpy().T, sample.posteriors, sample.truth, strict=True
        )
        for counts, cells, posteriors, truth in asked:
            # A post that was labelled twice, and differently, has each label in part.
            votes = (
                np.column_stack([np.bincount(places, column) for column in truth.T])
                / np.bincount(places)[:, None]
            )
            matches = Matches(groups, cells, weights, draws, posteriors[firsts[posts]], votes[posts])
            estimators.append(Poststratification(counts, matches))
        return estimators


def _worth_of_a_draw(copies: NDArray, rate: float) -> NDArray[np.float64]:
    """A much-copied post is all but sure to be drawn, and so says little of the posts that were not.

    This is its copies times the odds against its being drawn, and is 1 for a post with no copy.
    """
    return exprel(rate) / exprel(rate * copies)
