from dataclasses import replace
from datetime import date, timedelta
from functools import partial

import numpy as np
import pytest
from scipy.special import softmax

from ghirbal.analysis.shares import shares_of_posteriors
from ghirbal.model.parts import HeldOut


class World:
    """Three topics that overlap by a known amount, and a model with calibrated posteriors for them."""

    def __init__(self, base, gap=1.8, labels=300, seed=0):
        self.gap, self.random = gap, np.random.default_rng(seed)
        held_out = HeldOut(*self.draw([1 / 3] * 3, labels))
        self.model = replace(
            base, topics=["a", "b", "c"], priors=np.array([1, 1, 1, 0]) / 3, held_out=held_out
        )

    def draw(self, mix, posts):
        truth = self.random.choice(3, posts, p=mix)
        scores = self.random.normal(size=(posts, 3)) + self.gap * np.eye(3)[truth]
        return np.pad(softmax(self.gap * scores, axis=1), ((0, 0), (0, 1))), truth

    def text(self, row):
        return f"منشور{row}"

    def shares(self, posteriors, by=None, dates=None, copies=1, **options):
        rows = np.arange(len(posteriors)).repeat(copies)
        dates = None if dates is None else np.asarray(dates)[rows]
        return shares_of_posteriors(
            self.model, posteriors[rows], by, dates, list(map(self.text, rows)), **options
        )

    def over_days(self, mixes, posts):
        posteriors = np.vstack([self.draw(mix, posts)[0] for mix in mixes])
        days = [date(2025, 1, 1) + timedelta(day) for day in range(len(mixes)) for _ in range(posts)]
        return self.shares(posteriors, "day", days)


@pytest.fixture
def make_world(auto_model):
    return partial(World, auto_model)


@pytest.fixture
def world(make_world):
    return make_world()
