"""`shares` by group, from 400 labels drawn at random: on real groups, and on groups drawn to differ."""

from collections import defaultdict

import numpy as np
import polars as pl
from figures import Figure
from jobs._mixes import Pool, error, held

import ghirbal

SAMPLES, LABELS, FEWEST_POSTS = 5, 400, 100
TARGETS = {"error": "mean ≤ 5.9", "intervals hold, %": "≥ 87", "width": "mean ≤ 18"}
# Dirichlet concentrations around the file's mix.
DIFFERENCES = {"Groups that differ a little": 200, "Groups that differ a lot": 3}
GROUPS, POSTS = 8, 400


def figures(data):
    found = defaultdict(list)
    for name in ("mawqif", "arsarcasm"):
        texts, groups, labels = pl.read_csv(data / "groups" / f"{name}.csv").select("text", "group", "label")
        for seed in range(SAMPLES):
            rows = np.random.default_rng(seed).choice(len(texts), LABELS, replace=False)
            sampled = ghirbal.shares(texts, by=groups, sample=(texts[rows], labels[rows]))
            model = ghirbal.train(texts[rows], labels[rows])
            alone, truth = ghirbal.shares(texts, model, groups), true_shares(sampled, groups, labels)
            large = sampled.posts >= FEWEST_POSTS
            score(found, f"{name}, --sample", sampled, truth, large)
            score(found, f"{name}, model alone", alone, truth, large)
            counted = true_shares(sampled, groups, model.predict(texts).labels)
            found[f"{name}, counting the model's answers: error"].append(error(counted[large], truth[large]))
            unseen = np.setdiff1d(np.arange(len(texts)), rows)
            found["A model's bias in a group, in tenths of a nat"].append(
                10 * bias(model, texts[unseen], groups[unseen], labels[unseen])
            )
    for pool in (Pool.of(data / name, "train.csv") for name in ("sanad", "ant", "asnd", "arsarcasm")):
        random, groups = np.random.default_rng(0), pl.Series(np.arange(GROUPS).repeat(POSTS))
        for name, concentration in list(DIFFERENCES.items()) * SAMPLES:
            mixes = random.dirichlet(concentration * pool.mix(pool.truth) + 1e-3, GROUPS)
            rows = np.concatenate([pool.draw(mix, POSTS, random) for mix in mixes])
            texts, labels = pool.texts[rows], np.array(pool.model.topics)[pool.truth[rows]]
            drawn = random.choice(len(rows), LABELS, replace=False)
            result = ghirbal.shares(texts, pool.model, groups, sample=(texts[drawn], labels[drawn]))
            score(found, name, result, true_shares(result, groups, labels), result.posts > 0)
    for name, values in found.items():
        yield Figure(name, values, TARGETS[name.split(": ")[1]] if "--sample" in name else "")


def true_shares(result, groups, labels):
    marks = np.array([[label == topic for topic in result.topics] for label in labels])
    return np.array([marks[(groups == group).to_numpy()].mean(axis=0) for group in result.groups])


def score(found, name, result, truth, large):
    present = large[:, None] & (truth > 0)
    found[f"{name}: error"].append(error(result.share[large], truth[large]))
    found[f"{name}: intervals hold, %"].append(
        held(result.low[present], result.high[present], truth[present])
    )
    found[f"{name}: width"].append(100 * np.mean((result.high - result.low)[present]))


def bias(model, texts, groups, labels):
    """The root mean square of the shift in a topic's log odds that would make a group's posteriors right."""
    chances, shifts = model.probabilities(texts), []
    marks = labels.to_numpy()[:, None] == np.array(model.topics)
    for group, posts in groups.value_counts().iter_rows():
        if posts >= FEWEST_POSTS:
            rows = (groups == group).to_numpy()
            shifts.append((marks - chances)[rows].sum(axis=0) / (chances * (1 - chances))[rows].sum(axis=0))
    return np.sqrt(np.mean(np.square(shifts)))
