"""Keywords and the built-in topics; and other languages, adverts and negation, which no label teaches."""

import tomllib
from pathlib import Path

import numpy as np
from figures import Figure
from jobs._training import labelled, measured, percent, table
from shared_sets import macro_f1

import ghirbal

TEXTS = Path(__file__).parents[2] / "texts"
KEYWORDS = tomllib.loads((TEXTS / "keywords.toml").read_text("utf-8"))
SETS = ("sib200-arb", "sib200-ary", "asnd", "ant", "sanad")
MOST_UNLABELLED = 3_000
SANAD_SECTIONS = {
    **dict.fromkeys(("culture", "entertainment"), "Culture"),
    **dict.fromkeys(("economy", "travel"), "Finance"),
    **dict.fromkeys(("politics", "crime"), "Politics"),
    "health": "Medical",
    "religion": "Religion",
    "sports": "Sports",
    "technology": "Technology",
}


def figures(data):
    yield from _keywords(data)
    built_in, (texts, labels) = ghirbal.load(), labelled(data / "sanad/test.csv")
    answers = [SANAD_SECTIONS.get(topic) for topic in built_in.predict(texts).labels]
    yield Figure("Built-in topics, sanad: macro-F1", [macro_f1(labels.tolist(), answers)])
    chatter = labelled(data / "emotions/test.csv")[0]
    yield Figure("Built-in topics: chatter given a topic, %", [100 - _refused(built_in, chatter)])

    trained = [
        ghirbal.train(*labelled(data / path)) for path in ("sib200-arb/train.csv", "sanad/train-450.csv")
    ]
    # The even rows of the first two chose how English and French are read.
    for name, texts, target in (
        ("English sentences", labelled(data / "sib200-eng/test.csv")[0][1::2], "≤ 15"),
        ("French sentences", labelled(data / "sib200-fra/test.csv")[0][1::2], "≤ 15"),
        ("English and French small talk", (TEXTS / "small_talk.txt").read_text("utf-8").splitlines(), ""),
        ("Adverts", (TEXTS / "adverts.txt").read_text("utf-8").splitlines(), ""),
    ):
        yield Figure(f"{name} refused by the built-in topics, %", [_refused(built_in, texts)], target)
        yield Figure(
            f"{name} refused by trained models, %", [_refused(model, texts) for model in trained], target
        )

    rows = [line.split("\t") for line in (TEXTS / "negation.tsv").read_text("utf-8").splitlines()[1:]]
    model = ghirbal.train(["ممتاز رائع حلو جميل", "سيء فاشل رديء ممل"], ["Positive", "Negative"])
    _, sentiments, plain, negated = map(np.array, zip(*rows, strict=True))
    was_right = np.array(model.predict(plain).labels) == sentiments
    flipped = (np.array(model.predict(negated).labels) != sentiments)[was_right]
    yield Figure("Keywords for opinions: phrases that negation reverses, %", [percent(flipped)])


def _keywords(data):
    """The samples are the sets."""
    chatter = labelled(data / "emotions/test.csv")[0]
    for with_unlabelled, group in ((False, "Keywords"), (True, "Keywords and unlabelled texts")):
        closed, streams, talk = {}, [], []
        for name in (*SETS, "narabizi"):
            (texts, labels), test = labelled(data / name / "train.csv", 1), table(data / name / "test.csv")
            test = {key: column[np.isin(test["label"], list(KEYWORDS))] for key, column in test.items()}
            unlabelled = texts[np.isin(labels, list(KEYWORDS))][:MOST_UNLABELLED]
            model = _from_keywords(test, unlabelled if with_unlabelled else None)
            closed[name] = measured(model, test)
            talk += [100 - _refused(model, chatter)] * (name in SETS)
        for folder in sorted((data / "streams").iterdir()):
            test, unlabelled = table(folder / "test.csv"), table(folder / "unlabelled.csv")["text"]
            streams.append(measured(_from_keywords(test, unlabelled if with_unlabelled else None), test))
        refused = {name: one["on-topic rows refused, %"] for name, one in closed.items()}
        yield Figure(f"{group}: macro-F1", [closed[name]["macro-F1"] for name in SETS])
        yield Figure(f"{group}: rows refused, %", [refused[name] for name in SETS], "≤ 15")
        yield Figure(f"{group}: rows refused in Latin letters, %", [refused["narabizi"]], "≤ 15")
        yield Figure(f"{group}: chatter given a topic, %", talk)
        yield Figure(f"{group}, streams: macro-F1", [one["macro-F1"] for one in streams])


def _from_keywords(test, unlabelled):
    topics = sorted(set(test["label"]) - {""})
    return ghirbal.train([KEYWORDS[topic] for topic in topics], topics, unlabelled=unlabelled)


def _refused(model, texts):
    return percent(model.predict(texts).topic_ids < 0)
