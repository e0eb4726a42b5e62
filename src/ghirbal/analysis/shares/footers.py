"""A model reads a post whole, so a channel's footer can pass for a topic. Say when that moves a share."""

import numpy as np

from ghirbal.analysis.shares.changes import LEAST_POINTS
from ghirbal.analysis.shares.counter import Counted
from ghirbal.corpus.boilerplate import QUOTED_LENGTH
from ghirbal.corpus.corpus import Corpus
from ghirbal.messages import Message, say

POSTS_TRIED = 2_000


def notes_on_footers(counted: Counted) -> list[Message]:
    model, corpus = counted.model, Corpus(counted.kept["text"].head(POSTS_TRIED))
    if counted.sample is not None or not (phrases := corpus.boilerplate.phrases):
        return []
    bodies = corpus.bodies_in(model.alphabet, np.arange(len(corpus)))
    moved = np.abs(np.mean(model.posteriors(corpus.texts) - model.posteriors(bodies), axis=0)).max()
    note = say("shares.footers", text=phrases[0].text[:QUOTED_LENGTH], points=round(100 * moved))
    return [note] * bool(moved >= LEAST_POINTS)
