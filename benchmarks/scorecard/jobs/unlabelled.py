"""What unlabelled texts add to a few labels, where every text has a topic."""

import numpy as np
from figures import Figure
from jobs._training import SEEDS, labelled, measured, table

import ghirbal

# So many rows are labelled, and the others are given without their labels.
FEW_LABELS = {"sib200-arb": 100, "sib200-ary": 100, "asnd": 200, "ant": 200, "sanad": 100}
LARGE_SETS = ("asnd", "ant", "sanad")


def figures(data):
    for name, sets, most, is_balanced, target in (
        ("up to 3,000 texts", FEW_LABELS, 3_000, False, "≥ 1.4"),
        ("all the rest", LARGE_SETS, None, False, ""),
        ("up to 3,000, where each topic has as many labels", LARGE_SETS, 3_000, True, ""),
    ):
        gains = [np.mean([_gain(data / one, most, is_balanced, seed + 1) for one in sets]) for seed in SEEDS]
        yield Figure(f"Macro-F1 added by {name}", gains, target)


def _gain(folder, most, is_balanced, seed):
    (texts, labels), test = labelled(folder / "train.csv", seed), table(folder / "test.csv")
    count, topics = FEW_LABELS[folder.name], np.unique(labels)
    is_labelled = np.arange(len(texts)) < count
    if is_balanced:
        members = labels[:, None] == topics
        is_labelled = members.cumsum(axis=0)[members] <= count // len(topics)
    without, helped = (
        measured(ghirbal.train(texts[is_labelled], labels[is_labelled], unlabelled=rest), test)["macro-F1"]
        for rest in (None, texts[~is_labelled][:most])
    )
    return helped - without
