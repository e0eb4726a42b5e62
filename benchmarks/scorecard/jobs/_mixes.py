"""Draw files with a known mix of topics from labelled texts, and score `shares` on them."""

import numpy as np
from shared_sets import read

import ghirbal

FEWEST_ROWS, LABELS = 20, 450


class Pool:
    """A model, and labelled texts that it has not seen."""

    def __init__(self, model, texts, labels):
        self.model, self.texts = model, np.array(texts, object)
        places = {topic: place for place, topic in enumerate(model.topics)}
        self.truth = np.array([places.get(label, len(places)) for label in labels])
        self.counts = np.bincount(self.truth, minlength=len(places) + 1)
        self.common = np.flatnonzero(self.counts >= FEWEST_ROWS)
        self.answers = model.predict(self.texts).topic_ids % len(self.counts)

    @classmethod
    def of(cls, folder, file="test.csv"):
        """With a model of 450 labels."""
        texts, labels = read(
            folder / ("train-450.csv" if (folder / "train-450.csv").exists() else "train.csv")
        )
        few = texts[:: len(texts) // LABELS][:LABELS], labels[:: len(texts) // LABELS][:LABELS]
        seen = set(few[0])
        rest = [row for row in zip(*read(folder / file), strict=True) if row[0] not in seen]
        return cls(ghirbal.train(*few), *zip(*rest, strict=True))

    def any_mix(self, random):
        """From a flat Dirichlet distribution over the common topics."""
        return np.bincount(self.common, random.dirichlet(np.ones(len(self.common))), len(self.counts))

    def draw(self, mix, posts, random, replace=True):
        chances = mix[self.truth] / self.counts[self.truth]
        return random.choice(len(self.truth), posts, replace, chances / chances.sum())

    def mix(self, topics):
        return np.bincount(topics, minlength=len(self.counts)) / len(topics)


def error(shares, truth):
    """Half the summed absolute difference, in points."""
    return 50 * np.abs(shares - truth).sum(axis=-1).mean()


def held(low, high, truth):
    return 100 * np.mean((low <= truth + 1e-9) & (truth <= high + 1e-9))
