"""How often the 95% intervals of `compare` hold the true difference.

Each trial compares rsar with tfidf on a fresh sample of a large set. The truth is the mean of the trials.
"""

import numpy as np
from figures import Figure
from shared_sets import read

import ghirbal

TRIALS, ROWS = 20, 450


def figures(data):
    for protocol, test_size in (("Cross-validation", None), ("One split", 0.3)):
        held, margins = [], []
        for name in ("ant", "sanad"):
            texts, labels = map(np.array, read(data / name / "train.csv"))
            random, found = np.random.default_rng(0), []
            for _ in range(TRIALS):
                rows = random.choice(len(texts), ROWS, replace=False)
                options = {"test_size": test_size, "methods": ["tfidf", "rsar"], "classifiers": ["nb"]}
                found += ghirbal.compare(texts[rows], labels[rows], **options).find("rsar", "nb").differences
            truth = np.mean([one.macro_f1 for one in found])
            held += [100 * (one.low <= truth <= one.high) for one in found]
            margins += [50 * (one.high - one.low) for one in found]
        yield Figure(f"{protocol}: intervals hold, %", held, "≥ 95")
        yield Figure(f"{protocol}: margin, points", margins)
