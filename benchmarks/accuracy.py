"""Print the default method's accuracy, its `sure` rows, and what each ingredient adds.

python benchmarks/accuracy.py DATA [--ingredients] [--methods]
"""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np
from shared_sets import FULL, SMALL, macro_f1, read

import ghirbal
from ghirbal.arabic.texts import read_words
from ghirbal.features.privacy import long_numbers
from ghirbal.features.word_space import Ingredients
from ghirbal.training.calibration.promise import calibrated_model
from ghirbal.training.default.fit import fit_auto
from ghirbal.training.examples import gather_examples
from ghirbal.training.options import PAPER_METHODS, Options

# Each run is a folder, its training file, and whether its train.csv is given as unlabelled texts.
GROUPS = {
    "small": [(*pair, False) for pair in SMALL],
    "small with unlabelled": [(folder, name, name != "train.csv") for folder, name in SMALL],
    "full": [(*pair, False) for pair in FULL],
}
# Every 24th row labelled and all unlabelled, on a subject that the lexicon's corpus does not have.
NEW_SUBJECT = ("arbanking77", "train.csv", True, 24)
SANAD_KEYWORDS = {
    "Culture": "ثقافة شعر رواية",
    "Finance": "اقتصاد أسهم بنك",
    "Medical": "صحة مرض علاج",
    "Politics": "سياسة حكومة رئيس",
    "Religion": "دين إسلام قرآن",
    "Sports": "رياضة مباراة دوري",
    "Technology": "تقنية هاتف إنترنت",
}
BUILT_IN_TOPICS = {
    "sanad": {
        "Culture": ["culture", "entertainment"],
        "Finance": ["economy", "travel"],
        "Medical": ["health"],
        "Politics": ["politics", "crime"],
        "Religion": ["religion"],
        "Sports": ["sports"],
        "Technology": ["technology"],
    },
    "asnd": {
        "art-and-entertainment": ["culture", "entertainment"],
        "business-and-economy": ["economy"],
        "crime-war-conflict": ["crime"],
        "education": ["education"],
        "environment": ["environment"],
        "health": ["health"],
        "others": ["family", "travel"],
        "politics": ["politics"],
        "science-and-technology": ["technology"],
        "spiritual": ["religion"],
        "sports": ["sports"],
    },
}


def train(
    ingredients: Ingredients, folder: Path, name: str, unlabelled: bool, step: int = 1
) -> ghirbal.Model:
    examples = gather_examples(*(column[::step] for column in read(folder / name)))
    pool = read_words(read(folder / "train.csv")[0]) if unlabelled else None
    return calibrated_model(fit_auto(examples, Options(), pool, ingredients), examples, Options())


def report(name: str, model: ghirbal.Model, folder: Path, mapping: dict | None = None) -> tuple[float, float]:
    texts, labels = read(folder / "test.csv")
    result = model.predict(texts)

    def mapped(result: ghirbal.Prediction) -> list:
        return [mapping.get(topic) for topic in result.labels] if mapping else result.labels

    answers = mapped(result)
    right, sure = np.array(answers) == labels, np.array(result.certainty) == "sure"
    precision = f"{100 * right[sure].mean():.1f}" if sure.any() else ""
    score, always = macro_f1(labels, answers), macro_f1(labels, mapped(model.predict(texts, always=True)))
    print(
        f"| {name} | {score:.1f} | {always:.1f} "
        f"| {100 * right.mean():.1f} | {100 * result.confidence.mean():.1f} "
        f"| {sure.sum():,} | {100 * sure.mean():.0f} | {precision} |",
        flush=True,
    )
    return score, always


def report_several(folder: Path) -> None:
    result = ghirbal.evaluate(*read(folder / "test.csv"), ghirbal.train(*read(folder / "train.csv")))
    figures = {name: getattr(result, name) for name in ("macro_f1", "micro_f1", "jaccard")}
    figures |= {"sure": result.certainty.sure_share, "their precision": result.certainty.sure_precision}
    print(f"| {folder.name} | {' | '.join(f'{name} {100 * value:.1f}' for name, value in figures.items())} |")


def group_mean(data: Path, runs: list, ingredients: Ingredients) -> float:
    scores = []
    for folder, *run in runs:
        texts, labels = read(data / folder / "test.csv")
        scores.append(
            macro_f1(labels, train(ingredients, data / folder, *run).predict(texts, always=True).labels)
        )
    return float(np.mean(scores))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ingredients", action="store_true", help="also turn each ingredient off")
    parser.add_argument("--methods", action="store_true", help="also the papers' methods, on the small sets")
    options = parser.parse_args()
    data = options.data

    print("| Trained on | Macro-F1 | --always | Accuracy | Confidence | Sure rows | Sure % | Precision |")
    for group, runs in GROUPS.items():
        scores = []
        for folder, name, unlabelled in runs:
            pool = read(data / folder / "train.csv")[0] if unlabelled else None
            model = ghirbal.train(*read(data / folder / name), unlabelled=pool)
            scores.append(report(f"{folder}/{name}{' + unlabelled' * unlabelled}", model, data / folder))
        print(f"| Mean, {group} | {' | '.join(f'{mean:.2f}' for mean in np.mean(scores, axis=0))} |")
    for name, pool in (("keywords", None), ("keywords + unlabelled", read(data / "sanad/train.csv")[0])):
        model = ghirbal.train(SANAD_KEYWORDS.values(), SANAD_KEYWORDS.keys(), unlabelled=pool)
        report(f"sanad, {name}", model, data / "sanad")
    for folder, classes in BUILT_IN_TOPICS.items():
        mapping = {topic: label for label, topics in classes.items() for topic in topics}
        report(f"{folder}, built-in topics", ghirbal.load(), data / folder, mapping)
    report_several(data / "emotions")
    for method in PAPER_METHODS if options.methods else ():
        for folder, name in SMALL:
            report(
                f"{folder}/{name}, {method}",
                ghirbal.train(*read(data / folder / name), method),
                data / folder,
            )

    if options.ingredients:
        groups = GROUPS | {"new subject": [NEW_SUBJECT]}
        print(f"\n| Without | {' | '.join(groups)} |")
        for name in ("nothing", *Ingredients._fields):
            without = Ingredients(**{} if name == "nothing" else {name: False})
            means = [group_mean(data, runs, without) for runs in groups.values()]
            print(f"| {name} | {' | '.join(f'{mean:.2f}' for mean in means)} |", flush=True)
        with patch(
            "ghirbal.training.default.training_set.private_words", lambda texts, _: long_numbers(texts.words)
        ):
            means = [group_mean(data, runs, Ingredients()) for runs in groups.values()]
        print(f"| withholding rare words | {' | '.join(f'{mean:.2f}' for mean in means)} |")


if __name__ == "__main__":
    main()
