"""Print how often the 95% intervals of `compare` hold the true difference.

python benchmarks/intervals.py DATA_FOLDER

Each trial compares rsar with tfidf on a fresh sample of a large set. The truth is the mean of the trials.
"""

import argparse
from pathlib import Path

import numpy as np
from shared_sets import read

import ghirbal

TRIALS, ROWS = 80, 450


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds ant/train.csv and sanad/train.csv")
    data = parser.parse_args().data
    for name in ("ant", "sanad"):
        texts, labels = map(np.array, read(data / name / "train.csv"))
        random = np.random.default_rng(0)
        for test_size in (None, 0.3):
            found = []
            for _ in range(TRIALS):
                rows = random.choice(len(texts), ROWS, replace=False)
                comparison = ghirbal.compare(
                    texts[rows],
                    labels[rows],
                    test_size=test_size,
                    methods=["tfidf", "rsar"],
                    classifiers=["nb"],
                )
                found += comparison.find("rsar", "nb").differences
            truth = np.mean([one.macro_f1 for one in found])
            held = np.mean([one.low <= truth <= one.high for one in found])
            width = np.mean([one.high - one.low for one in found])
            print(
                f"{name}, {comparison.protocol}: {held:.0%} hold it, at ±{50 * width:.0f} points", flush=True
            )


if __name__ == "__main__":
    main()
