"""Sort raw streams that are mostly off topic: `python benchmarks/streams.py DATA`.

Each folder of DATA/streams has train.csv for a few topics, unlabelled.csv, and test.csv. The test file's
column `kind` is `topic`, `near` (another subject) or `chatter`.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from shared_sets import macro_f1, read

import ghirbal

FIGURES = ("Macro-F1", "Sure right", "Topic sure", "Near sure", "Chatter sure", "Chatter given a topic")
SANAD_TOPICS = {
    **dict.fromkeys(("Sports", "sport", "sports"), "Sports"),
    **dict.fromkeys(("Finance", "economy", "business-and-economy"), "Finance"),
    **dict.fromkeys(("Medical", "health"), "Medical"),
}


def columns(path: Path) -> dict[str, np.ndarray]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {name: np.array([row[name] for row in rows], object) for name in rows[0]}


def figures(model: ghirbal.Model, test: dict[str, np.ndarray]) -> list[float]:
    result = model.predict(test["text"])
    answers, sure = np.array([label or "" for label in result.labels]), np.array(result.certainty) == "sure"
    shares = [(answers == test["label"])[sure].mean() if sure.any() else np.nan]
    shares += [sure[test["kind"] == kind].mean() for kind in ("topic", "near", "chatter")]
    shares += [(answers != "")[test["kind"] == "chatter"].mean()]
    return [macro_f1(test["label"].tolist(), answers.tolist(), model.topics), *100 * np.array(shares)]


def other_sources(data: Path) -> dict[str, tuple[list[str], list[str]]]:
    """Test texts on the topics of sanad's stream, of another length or style."""
    sources = {}
    for name, words in (("sanad", 8), ("ant", None), ("asnd", None)):
        rows = [row for row in zip(*read(data / name / "test.csv"), strict=True) if row[1] in SANAD_TOPICS]
        texts = [" ".join(text.split()[:words]) for text, _ in rows]
        sources[f"{name}{f', cut to {words} words' * bool(words)}"] = (
            texts,
            [SANAD_TOPICS[label] for _, label in rows],
        )
    return sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data

    print(f"| Trained with | Stream | {' | '.join(FIGURES)} |")
    for name, method, uses_stream in (
        ("No options", "auto", 0),
        ("--unlabelled", "auto", 1),
        ("trsm", "trsm", 0),
    ):
        rows = {}
        for folder in sorted((data / "streams").iterdir()):
            stream = columns(folder / "unlabelled.csv")["text"] if uses_stream else None
            model = ghirbal.train(*read(folder / "train.csv"), method, stream)
            rows[folder.name] = figures(model, columns(folder / "test.csv"))
        for stream, values in (rows | {"Mean": np.mean(list(rows.values()), axis=0)}).items():
            print(f"| {name} | {stream} | {' | '.join(f'{value:.1f}' for value in values)} |", flush=True)

    given = ghirbal.load().predict(read(data / "emotions/test.csv")[0]).topic_ids >= 0
    print(f"\nThe built-in topics give a topic to {given.mean():.1%} of the tweets of emotions.")

    model = ghirbal.train(*read(data / "streams/sanad/train.csv"))
    for name, (texts, topics) in other_sources(data).items():
        answers = model.predict(texts, always=True).labels
        refused = model.predict(texts).no_topic[np.array(answers) == topics]
        print(f"Of {name}, rightly answered with --always, the model of sanad refuses {refused.mean():.1%}.")


if __name__ == "__main__":
    main()
