"""Print how well the default method reads Latin letters and negation.

    python benchmarks/reading.py DATA [SENTIMENT_FILE]

DATA holds narabizi/, sanad/ and arsarcasm/. SENTIMENT_FILE, such as AJGT.xlsx, is scored in five folds.
The sentences in texts/ are model-written.
"""

import argparse
import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
from shared_sets import macro_f1, read

import ghirbal
from ghirbal.files import read_labelled

FOLDS = 5


def sentences(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / "texts" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def latin_letters(data: Path) -> None:
    texts, labels = read(data / "narabizi/test.csv")
    answers = ghirbal.train(*read(data / "narabizi/train.csv")).predict(texts).labels
    print(f"| narabizi, macro-F1 | {macro_f1(labels, answers):.1f} |")
    model, rows = ghirbal.train(*read(data / "sanad/train-450.csv")), sentences("latin_letters.tsv")
    for language in ("Arabizi", "French", "English"):
        answers = model.predict([row[language] for row in rows], always=True).labels
        right = sum(answer == row["label"] for answer, row in zip(answers, rows, strict=True))
        print(f"| {language} sentences, trained on Arabic | {right} of {len(rows)} |")


def without_and_with(model: ghirbal.Model) -> tuple[ghirbal.Model, ghirbal.Model]:
    return replace(model, scorer=replace(model.scorer, negation=None)), model


def contrast_pairs(name: str, model: ghirbal.Model, half: str) -> None:
    """A negated sentence is wrong if it gets the sentiment of the plain one."""
    for sentiment, kind in (("Positive", "praise"), ("Negative", "blame")):
        rows = [
            row for row in sentences("negation.tsv") if (row["half"], row["sentiment"]) == (half, sentiment)
        ]
        counts = []
        for variant in without_and_with(model):
            result = variant.predict([row["negated"] for row in rows])
            wrong = np.array([str(label)[:3].lower() == sentiment[:3].lower() for label in result.labels])
            counts.append((wrong & (np.array(result.certainty) == "sure")).sum())
        print(f"| {name}: {len(rows)} negations of {kind}, sure and wrong | {counts[0]} | {counts[1]} |")


def negation(data: Path, path: Path | None, half: str) -> None:
    print("\n| | Without negation | With |")
    model, (texts, labels) = (
        ghirbal.train(*read(data / "arsarcasm/train.csv")),
        read(data / "arsarcasm/test.csv"),
    )
    scores = [macro_f1(labels, variant.predict(texts).labels) for variant in without_and_with(model)]
    print(f"| arsarcasm, macro-F1 | {scores[0]:.1f} | {scores[1]:.1f} |")
    contrast_pairs("arsarcasm", model, half)
    if path is None:
        return
    labelled = read_labelled(path)
    texts, labels = np.array(list(labelled.texts), object), np.array(list(labelled.labels))
    folds, answers = (
        np.random.default_rng(0).permutation(len(texts)) % FOLDS,
        np.empty((2, len(texts)), object),
    )
    for held in (folds == fold for fold in range(FOLDS)):
        variants = without_and_with(ghirbal.train(texts[~held], labels[~held]))
        answers[:, held] = [variant.predict(texts[held]).labels for variant in variants]
    print(f"| {path.stem}, macro-F1 | {' | '.join(f'{macro_f1(labels, row):.1f}' for row in answers)} |")
    contrast_pairs(path.stem, ghirbal.train(texts, labels), half)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sentiment_file", type=Path, nargs="?")
    parser.add_argument(
        "--half", choices=("held out", "tuning"), default="held out", help="of the contrast pairs"
    )
    options = parser.parse_args()
    latin_letters(options.data)
    negation(options.data, options.sentiment_file, options.half)
