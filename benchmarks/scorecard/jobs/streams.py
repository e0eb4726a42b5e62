"""Raw streams, which are mostly off topic, sorted by models of three or four topics."""

from figures import Figure
from jobs._training import SEEDS, labelled, means, measured, percent, table

import ghirbal

STREAMS = ("ant", "asnd", "sanad")
TARGETS = {"macro-F1": "≥ 72", "sure rows right, %": "≥ 90"}
# Other sources' names for the topics of sanad's stream.
SAME_TOPICS = {"sport", "sports", "economy", "business-and-economy", "health"}


def figures(data):
    def scored(folder, seed, with_stream):
        stream = table(folder / "unlabelled.csv", seed)["text"] if with_stream else None
        model = ghirbal.train(*labelled(folder / "train.csv", seed), unlabelled=stream)
        return measured(model, table(folder / "test.csv"))

    for with_stream, group in ((False, "Labels alone"), (True, "With the stream")):
        runs = [[scored(data / "streams" / name, seed, with_stream) for name in STREAMS] for seed in SEEDS]
        for figure in runs[0][0]:
            yield Figure(f"{group}: {figure}", means(runs, figure), TARGETS.get(figure, "") * with_stream)
    for place, name in enumerate(STREAMS):
        for figure in TARGETS:
            yield Figure(f"With the stream, {name}: {figure}", [by_set[place][figure] for by_set in runs])

    texts, labels = labelled(data / "streams/sanad/train.csv")
    others = [
        row for name in ("ant", "asnd") for row in zip(*labelled(data / name / "test.csv"), strict=True)
    ]
    refused = (
        ghirbal.train(texts, labels)
        .predict([text for text, label in others if label in SAME_TOPICS])
        .no_topic
    )
    yield Figure("Labels alone, sanad: other sources' on-topic rows refused, %", [percent(refused)])

    test = table(data / "streams/sanad/test.csv")
    chatter, two = test["text"][test["kind"] == "chatter"], labels != "Medical"
    models = [
        ghirbal.train(texts, [name if label == "Finance" else label for label in labels])
        for name in ("spam", "dialect", "other")
    ]
    models += [ghirbal.train(texts[two], (labels[two] == "Sports") + first) for first in (0, 1)]
    sure = [percent(model.predict(chatter).certainty_ids == 0) for model in models]
    yield Figure("Labels renamed or coded, sanad: chatter that is sure, %", sure, "≤ 2")
