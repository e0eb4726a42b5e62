"""Does `refine` learn what a few corrections teach, and leave the rest? The samples are the sets' topics."""

import numpy as np
from figures import Figure
from jobs._training import labelled, percent
from shared_sets import macro_f1

import ghirbal

SETS, TOPICS_TRIED, CORRECTIONS, POOL = ("sanad", "ant", "asnd"), 3, 5, 2_000


def figures(data):
    runs = [run for name in SETS for run in _runs(data / name)]
    for name in runs[0]:
        yield Figure(name, [run[name] for run in runs])


def _runs(folder):
    (texts, labels), (test, truth) = labelled(folder / "train-450.csv"), labelled(folder / "test.csv")
    pool, pool_labels = (column[:POOL] for column in labelled(folder / "train.csv", 1))
    whole = ghirbal.train(texts, labels)
    topics, sizes = np.unique(truth, return_counts=True)
    for topic in topics[np.argsort(-sizes)[1 : 1 + TOPICS_TRIED]]:
        own, others = pool[pool_labels == topic][:CORRECTIONS], labels != topic
        lacking = ghirbal.train(texts[others], labels[others], task="closed")
        missed = pool[(pool_labels == topic) & (np.array(whole.predict(pool).labels) != topic)][:CORRECTIONS]
        added, refusing, corrected = (
            np.array(ghirbal.refine(model, rows, [label] * len(rows), pool).predict(test).labels)
            for model, rows, label in (
                (lacking, own, topic),
                (lacking, own, ghirbal.NO_TOPIC),
                (whole, missed, topic),
            )
        )
        is_refused = np.equal(refusing, None)
        yield {
            "A new topic from five posts: its F1": macro_f1(truth.tolist(), list(map(str, added)), [topic]),
            "The same: macro-F1": macro_f1(truth.tolist(), added.tolist()),
            "No topic from five posts: their subject refused, %": percent(is_refused[truth == topic]),
            "The same: other subjects refused, %": percent(is_refused[truth != topic]),
            "Five corrections to one topic: macro-F1 gained": macro_f1(truth.tolist(), corrected.tolist())
            - macro_f1(truth.tolist(), whole.predict(test).labels),
        }
