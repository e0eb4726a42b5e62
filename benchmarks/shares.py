"""How near `shares` comes to the true mix of topics, beside counting and QuaPy.

    python benchmarks/shares.py DATA [--peers] [--pool]

--peers needs `pip install quapy`. --pool draws from the training rows that were left over, and not from
test.csv: use it for tuning.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import polars as pl
from shared_sets import read

import ghirbal
from ghirbal.analysis.shares import under_own_mix

SETS = ("sanad", "ant", "asnd")
MIXES, FEWEST_ROWS = 20, 20
# Each check's kind of mix and its number of posts.
CHECKS = {
    "drawn mixes": ("flat", 1000),
    "unshifted": ("same", 1000),
    "a topic absent": ("absent", 1000),
    "groups of 30": ("flat", 30),
    "groups of 30, unshifted": ("same", 30),
}


class Trial:
    """A model, and labelled texts to draw files from."""

    def __init__(self, model, texts, labels, fewest=FEWEST_ROWS):
        self.model, self.texts = model, np.array(texts, object)
        places = {topic: place for place, topic in enumerate(model.topics)}
        self.size = len(places) + 1
        self.truth = np.array([places.get(label, len(places)) for label in labels])
        self.counts = np.bincount(self.truth, minlength=self.size)
        self.drawn = np.flatnonzero(self.counts >= fewest)

    def files(self, kind, posts):
        random = np.random.default_rng(0)
        for number in range(MIXES):
            mix = np.zeros(self.size)
            mix[self.drawn] = random.dirichlet(np.ones(len(self.drawn)))
            if kind == "same":
                mix = self.counts.astype(float)
            if kind == "absent":
                mix[self.drawn[number % len(self.drawn)]] = 0
            yield self.draw(mix, posts, random)

    def draw(self, mix, posts, random):
        chances = mix[self.truth] / self.counts[self.truth]
        return random.choice(len(self.truth), posts, p=chances / chances.sum())

    def measure_changes(self):
        """Over twelve months of 200 posts: alarms with a steady mix, and a topic's rise from 2% to 50%."""
        found, random = defaultdict(list), np.random.default_rng(0)
        answers = self.model.predict(self.texts).topic_ids
        dates = np.repeat([f"2025-{month:02}-01" for month in range(1, 13)], 200)
        for number in range(MIXES):
            steady = self.texts[self.draw(self.counts, 2400, random)]
            found["false alarms"].append(bool(ghirbal.shares(steady, self.model, "month", dates).changes))
            topic = self.drawn[number % len(self.drawn)]
            it = np.arange(self.size) == topic
            others = self.counts * ~it / self.counts[~it].sum()
            halves = [self.draw(share * it + (1 - share) * others, 1200, random) for share in (0.02, 0.5)]
            result = ghirbal.shares(self.texts[np.concatenate(halves)], self.model, "month", dates)
            rises = {change.topic for change in result.changes if change.rose}
            found["found"].append(self.model.topics[topic] in rises)
            found["another said to rise"].append(bool(rises - {self.model.topics[topic]}))
            for when, rows, shares in zip(
                ("before", "after"), halves, np.split(result.share, 2), strict=True
            ):
                found[f"counted {when}"].append(np.mean(answers[rows] == topic))
                found[f"shares {when}"].append(shares[:, topic].mean())
        return {name: 100 * np.mean(values) for name, values in found.items()}

    def mix(self, ids):
        return np.bincount(ids % self.size, minlength=self.size) / len(ids)

    def measure(self, kind, posts, always=False, peers=None, own_mix=False):
        """Mean errors in points; and in percent, the intervals that hold the truth, and their width."""
        found = defaultdict(list)
        answers = self.model.predict(self.texts, always=always).topic_ids
        for rows in self.files(kind, posts):
            texts, truth = self.texts[rows], self.mix(self.truth[rows])
            share, low, high = ghirbal.shares(texts, self.model, always=always).overall
            guesses = {"counting": self.mix(answers[rows]), "shares": share}
            guesses |= {name: np.append(peer(rows), 0) for name, peer in (peers or {}).items()}
            for name, guess in guesses.items():
                found[name].append(np.abs(guess - truth).sum() / 2)
            found["held"].append(np.mean(((low <= truth + 1e-9) & (truth <= high + 1e-9))[self.drawn]))
            found["width"].append(np.mean((high - low)[self.drawn]))
            if own_mix:
                again = under_own_mix(self.model, [texts], always).predict(texts, always=always).topic_ids
                for name, ids in {"accuracy": answers[rows], "under own mix": again}.items():
                    found[name].append(np.mean(ids % self.size == self.truth[rows]))
        return {name: 100 * np.mean(values) for name, values in found.items()}


def quapy_peers(texts, labels, trial):
    """Each is fitted once, and aggregates its classifier's answers for any rows."""
    from quapy.method.aggregative import EMQ, PACC, KDEyML
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import normalize

    from ghirbal.arabic.texts import read_words
    from ghirbal.features.lexicon import packaged_lexicon

    def on_lexicon(some):
        batch, lexicon = read_words(some), packaged_lexicon()
        return normalize(batch.presence() @ lexicon.vectors(lexicon.find(batch.words)))

    def fitted(method, features):
        peer = method(LogisticRegression(C=10, class_weight="balanced", max_iter=1000), val_split=3)
        peer.fit(features(texts), np.array([trial.model.topics.index(label) for label in labels]))
        answers = peer.classify(features(trial.texts))
        return lambda rows: peer.aggregate(answers[rows])

    on_ngrams = (
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True).fit(texts).transform
    )
    return {
        "PACC, n-grams": fitted(PACC, on_ngrams),
        "PACC, lexicon": fitted(PACC, on_lexicon),
        "EMQ, lexicon": fitted(lambda classifier, val_split: EMQ(classifier), on_lexicon),
        "KDEy, lexicon": fitted(KDEyML, on_lexicon),
    }


def few_labels(folder, pool):
    """450 labelled rows, and a trial of their model."""
    texts, labels = read(folder / "train.csv")
    if (folder / "train-450.csv").exists():
        few = read(folder / "train-450.csv")
    else:
        few = texts[:: len(texts) // 450][:450], labels[:: len(texts) // 450][:450]
    model, test = ghirbal.train(*few), read(folder / "test.csv")
    if not pool:
        return few, Trial(model, *test)
    seen = set(few[0])
    rest = [row for row in zip(texts, labels, strict=True) if row[0] not in seen]
    return few, Trial(model, *zip(*rest, strict=True), FEWEST_ROWS * len(rest) / len(test[0]))


def show(title, results):
    totals = Counter()
    for result in results:
        totals.update(result)
    print(f"{title:<42}", " | ".join(f"{name} {total / len(results):.1f}" for name, total in totals.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--pool", action="store_true")
    options = parser.parse_args()

    trials, results = {name: few_labels(options.data / name, options.pool) for name in SETS}, []
    for name, (few, trial) in trials.items():
        peers = quapy_peers(*few, trial) if options.peers else None
        results.append(trial.measure("flat", 1000, peers=peers, own_mix=True))
        show(name, results[-1:])
    show("mean", results)
    show("mean, --always", [trial.measure("flat", 1000, True, own_mix=True) for _, trial in trials.values()])
    for title, check in list(CHECKS.items())[1:]:
        show(title, [trial.measure(*check) for _, trial in trials.values()])
    show("changes", [trial.measure_changes() for _, trial in trials.values()])
    weak = few_labels(options.data / "arsarcasm", options.pool)[1]
    for title in ("drawn mixes", "unshifted"):
        show(f"arsarcasm, {title}", [weak.measure(*CHECKS[title])])

    for use_stream in () if options.pool else (False, True):
        streams = []
        for folder in sorted((options.data / "streams").iterdir()):
            stream = pl.read_csv(folder / "unlabelled.csv")["text"] if use_stream else None
            model = ghirbal.train(*read(folder / "train.csv"), unlabelled=stream)
            streams.append(Trial(model, *read(folder / "test.csv")))
        for title in ("unshifted", "drawn mixes"):
            name = f"streams{', --unlabelled' * use_stream}, {title}"
            show(name, [trial.measure(*CHECKS[title]) for trial in streams])


if __name__ == "__main__":
    main()
