"""Build the background of texts in general: `python scripts/build_background.py CORPUS.txt.gz`.

It holds one vector for each of a sample of texts, and none of their words.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np

from ghirbal.arabic.texts import read_words
from ghirbal.training.background import PACKAGED, Background

SAMPLE = 6_000
# Streams hold many posts of a word or three, and the corpus few.
SHORT_SHARE = 0.1
# Model-written greetings, laughter and replies.
EVERYDAY_TALK = (Path(__file__).parent / "everyday_talk.txt").read_text("utf-8").splitlines()


def build(corpus: list[str]) -> Background:
    random = np.random.default_rng(0)
    texts = [corpus[row] for row in random.permutation(len(corpus))[:SAMPLE]]
    for row in range(int(SHORT_SHARE * SAMPLE)):
        texts[row] = " ".join(texts[row].split()[: random.integers(1, 5)])
    batch = read_words(texts + 2 * EVERYDAY_TALK)
    return Background.of(batch.take(batch.lengths() > 0))


def corpus_argument(description: str | None) -> list[str]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="gzipped short texts, one a line")
    with gzip.open(parser.parse_args().corpus, "rt", encoding="utf-8", newline="\n") as file:
        return list(file)


if __name__ == "__main__":
    np.savez_compressed(str(PACKAGED), **build(corpus_argument(__doc__)).arrays())
