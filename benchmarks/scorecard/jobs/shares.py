"""`shares` with a model alone: its error beside counting, its intervals, and what it says rose."""

import numpy as np
import polars as pl
from figures import Figure
from jobs._mixes import Pool, error, held
from shared_sets import read

import ghirbal
from ghirbal.analysis.shares import under_own_mix

SETS, FILES = ("sanad", "ant", "asnd"), 20
MONTHS = np.repeat([f"2025-{month:02}-01" for month in range(1, 13)], 200)


def figures(data):
    pools = [Pool.of(data / name) for name in SETS]
    yield from levels("Drawn mixes", pools, target="≤ 6.2")
    yield from levels("The labels' own mix", pools, shifted=False)
    yield from levels("30 posts, drawn mixes", pools, posts=30)
    yield from levels("arsarcasm, drawn mixes", [Pool.of(data / "arsarcasm")], target="≤ counting")
    for name, uses_stream in (("Streams with --unlabelled", True), ("Streams without it", False)):
        streams = []
        for folder in (data / "streams" / name for name in SETS):
            stream = pl.read_csv(folder / "unlabelled.csv")["text"] if uses_stream else None
            streams.append(
                Pool(
                    ghirbal.train(*read(folder / "train.csv"), unlabelled=stream), *read(folder / "test.csv")
                )
            )
        yield from levels(name, streams, shifted=False)
    yield from several_topics(data / "emotions")
    yield from own_mix(pools)
    yield from changes([Pool.of(data / name, "train.csv") for name in SETS])


def levels(name, pools, shifted=True, posts=1000, target=""):
    found = []
    for pool in pools:
        random = np.random.default_rng(0)
        for _ in range(FILES):
            rows = pool.draw(pool.any_mix(random) if shifted else pool.counts, posts, random)
            truth, (share, *bounds) = (
                pool.mix(pool.truth[rows]),
                ghirbal.shares(pool.texts[rows], pool.model).overall,
            )
            low, high, common = (values[pool.common] for values in (*bounds, truth))
            counting = error(pool.mix(pool.answers[rows]), truth)
            found.append([error(share, truth), counting, held(low, high, common), 100 * np.mean(high - low)])
    by_file = np.reshape(found, (len(pools), FILES, -1)).mean(axis=0).T.tolist()
    for figure, values in zip(
        ("error", "error of counting", "intervals hold, %", "width"), by_file, strict=True
    ):
        yield Figure(f"{name}: {figure}", values, target * (figure == "error"))


def several_topics(folder):
    """Each file favours the posts of some topics, by odds drawn at random."""
    (texts, labels), (tests, answers) = read(folder / "train.csv"), read(folder / "test.csv")
    model, tests = ghirbal.train(texts[:600], labels[:600]), np.array(tests, object)
    marks = np.array([[topic in answer.split("|") for topic in model.topics] for answer in answers])
    given, random, found = model.predict(tests).sets, np.random.default_rng(0), []
    for _ in range(FILES):
        odds = np.exp(marks @ random.normal(size=len(model.topics)))
        rows = random.choice(len(tests), 1000, p=odds / odds.sum())
        truth, (share, low, high) = (
            marks[rows].mean(axis=0),
            np.array(ghirbal.shares(tests[rows], model).overall)[:, :-1],
        )
        found.append(
            [
                *(100 * np.abs(one - truth).mean() for one in (share, given[rows].mean(axis=0))),
                held(low, high, truth),
            ]
        )
    for figure, values in zip(
        ("error a topic", "that of counting", "intervals hold, %"), np.transpose(found).tolist(), strict=True
    ):
        yield Figure(f"emotions: {figure}", values)


def own_mix(pools):
    gains, random = [], np.random.default_rng(0)
    for pool in pools * 5:
        rows = pool.draw(pool.any_mix(random), 1000, random)
        again = under_own_mix(pool.model, [pool.texts[rows]]).predict(pool.texts[rows]).topic_ids % len(
            pool.counts
        )
        gains.append(
            100 * (np.mean(again == pool.truth[rows]) - np.mean(pool.answers[rows] == pool.truth[rows]))
        )
    yield Figure("Accuracy gained by --own-mix on drawn mixes", gains)


def changes(pools):
    """Twelve months of 200 posts."""
    random, steady, retweeted, told = np.random.default_rng(0), [], [], []
    for trial in range(3 * FILES):
        pool = pools[trial % len(pools)]

        def found(rows, dates=MONTHS, pool=pool):
            return ghirbal.shares(pool.texts[rows], pool.model, "month", dates).changes

        rows = pool.draw(pool.counts, len(MONTHS), random, replace=False)
        viral = np.r_[np.arange(len(rows)), random.choice(len(rows), 5).repeat(random.integers(20, 300, 5))]
        steady.append(100 * bool(found(rows)))
        retweeted.append(100 * bool(found(rows[viral], MONTHS[viral])))
        topic = random.choice(np.flatnonzero(pool.counts > 200))
        it = np.arange(len(pool.counts)) == topic
        others = pool.counts * ~it / pool.counts[~it].sum()
        rows = np.concatenate(
            [pool.draw(share * it + (1 - share) * others, 1200, random) for share in (0.05, 0.15)]
        )
        rises = [change.topic for change in found(rows[viral], MONTHS[viral]) if change.rose]
        told.append(100 * (pool.model.topics[topic] in rises))
    yield Figure("Steady files told of a change, %", steady, "≤ 5")
    yield Figure("The same with five much-retweeted posts, %", retweeted, "≤ 5")
    yield Figure("Rises from 5% to 15% that are told, among such posts, %", told)
