"""Sets in which every text has a topic, so that each answer of no topic is a miss."""

from figures import Figure
from jobs._training import SEEDS, labelled, means, measured, table
from shared_sets import FULL, SMALL

import ghirbal


def figures(data):
    def scored(name, file, seed):
        return measured(ghirbal.train(*labelled(data / name / file, seed)), table(data / name / "test.csv"))

    for group, sets, seeds, floor in (("Small", SMALL, SEEDS, 76.5), ("Full", FULL, SEEDS[:2], 76.3)):
        runs = [[scored(*one, seed) for one in sets] for seed in seeds]
        yield Figure(f"{group}: macro-F1", means(runs, "macro-F1"), f"≥ {floor}")
        for place, (name, _) in enumerate(sets):
            yield Figure(f"{group}: {name}", [by_set[place]["macro-F1"] for by_set in runs])
        for figure, target in (
            ("sure rows right, %", "≥ 90"),
            ("on-topic rows sure, %", ""),
            ("on-topic rows refused, %", ""),
        ):
            yield Figure(f"{group}: {figure}", means(runs, figure), target)

    yield Figure(
        "narabizi: macro-F1", [scored("narabizi", "train.csv", seed)["macro-F1"] for seed in SEEDS], "≥ 54.5"
    )
    test = labelled(data / "emotions/test.csv")
    results = [
        ghirbal.evaluate(*test, ghirbal.train(*labelled(data / "emotions/train.csv", seed))) for seed in SEEDS
    ]
    yield Figure("emotions: macro-F1", [100 * result.macro_f1 for result in results], "≥ 55")
    yield Figure("emotions: Jaccard index", [100 * result.jaccard for result in results])
