"""What the jobs that train models share."""

import csv

import numpy as np
from shared_sets import macro_f1

SEEDS = range(3)


def table(path, seed=0):
    """A CSV file's columns. Any seed but 0 shuffles the rows, which changes every fold and sample."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    order = np.random.default_rng(seed).permutation(len(rows)) if seed else np.arange(len(rows))
    return {name: np.array([row[name] for row in rows], object)[order] for name in rows[0]}


def labelled(path, seed=0):
    columns = table(path, seed)
    return columns["text"], columns["label"]


def measured(model, test):
    """Percentages. A row with an empty label is off topic, and a topic given to it is a false positive."""
    result, on_topic = model.predict(test["text"]), test["label"] != ""
    answers, sure = np.array([str(label or "") for label in result.labels]), result.certainty_ids == 0
    chatter = test.get("kind", test["label"]) == "chatter"
    return {
        "macro-F1": macro_f1(test["label"].tolist(), answers.tolist(), sorted(set(test["label"][on_topic]))),
        "sure rows right, %": percent((answers == test["label"])[sure]),
        "on-topic rows sure, %": percent(sure[on_topic]),
        "on-topic rows refused, %": percent(answers[on_topic] == ""),
        "chatter given a topic, %": percent(answers[chatter] != ""),
    }


def percent(marks):
    return 100 * float(np.mean(marks)) if len(marks) else np.nan


def means(runs, figure):
    """`runs` is seeds × sets. For each seed, the mean over the sets."""
    return [float(np.nanmean([one[figure] for one in by_set])) for by_set in runs]
