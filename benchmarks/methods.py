"""Print the macro-F1 of each of the papers' methods on every shared set, as a Markdown table.

Then print what withholding private words costs tfidf with the SVM.

python benchmarks/methods.py DATA_FOLDER
"""

import argparse
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from shared_sets import FULL, SMALL, read

import ghirbal
from ghirbal.arabic.texts import read_words
from ghirbal.atomic import atomic_write
from ghirbal.features.stages.vocabulary import Vocabulary
from ghirbal.training.examples import gather_examples
from ghirbal.training.macro_f1 import macro_f1
from ghirbal.training.options import CLASSIFIERS, PAPER_METHODS, Options
from ghirbal.training.papers.fit import predict_with_each
from ghirbal.training.papers.recipes import Recipes

PACKAGE = Path(ghirbal.__file__).parent
CODE_AND_TABLES = (
    "arabic/*.py",
    "data/*",
    "features/privacy.py",
    "features/stages/*.py",
    "model/chain.py",
    "roughsets/*.py",
    "training/*.py",
)


def measure(train: Path, test: Path) -> dict[str, Any]:
    examples = gather_examples(*read(train))
    texts, labels = read(test)
    batch, topics = read_words(texts), list(dict.fromkeys([*examples.topics, *labels]))
    truth, places = np.array([topics.index(label) for label in labels]), np.arange(len(topics))

    def score(answers: np.ndarray) -> float:
        return 100 * macro_f1(truth[:, None] == places, answers[:, None] == places)

    choices = [Options(method, classifier) for method in PAPER_METHODS for classifier in CLASSIFIERS]
    scores, chosen = {}, {}
    for choice, answers in predict_with_each(examples, batch, choices).items():
        name = f"{choice.method} {choice.classifier}"
        scores[name], chosen[name] = score(answers.topic_ids), answers.chosen

    chain = Recipes(examples, Options()).chain("tfidf", 0, "svm")
    found = []
    for vocabulary in (Vocabulary.fit(examples.batch), chain.vocabulary):
        by_topic, known = chain.score_counts(vocabulary.counts(batch))
        found.append(np.where(known, by_topic.argmax(axis=1), -1))
    withholding = {
        "terms withheld, %": 100 * float(np.mean(~chain.vocabulary.is_spelt)),
        "answers changed, %": 100 * float(np.mean(found[0] != found[1])),
        "change in macro-F1": scores["tfidf svm"] - score(found[0]),
    }
    return {"scores": scores, "chosen": chosen, "withholding": withholding}


def cached(train: Path, test: Path, cache: Path) -> dict[str, Any]:
    """`measure`, remembered until the data or the code changes."""
    sources = sorted(path for pattern in CODE_AND_TABLES for path in PACKAGE.glob(pattern) if path.is_file())
    key = hashlib.sha256(b"".join(path.read_bytes() for path in (train, test, *sources))).hexdigest()
    entry = cache / f"{key}.json"
    if not entry.exists():
        results = measure(train, test)
        cache.mkdir(parents=True, exist_ok=True)
        with atomic_write(entry) as file:
            file.write(json.dumps(results).encode())
    return json.loads(entry.read_text())


def print_row(name: str, results: dict[str, float]) -> None:
    cells = (
        " / ".join(f"{results[f'{method} {kind}']:.1f}" for kind in CLASSIFIERS) for method in PAPER_METHODS
    )
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the folders that shared_sets.py lists")
    parser.add_argument("--cache", type=Path, default=Path(".cache/methods"))
    arguments = parser.parse_args()
    print(f"| Trained on | `{'` | `'.join(PAPER_METHODS)}` |")
    print("|---" * (1 + len(PAPER_METHODS)) + "|")
    costs = []
    for group, sets in (("small", SMALL), ("full", FULL)):
        rows = []
        for folder, name in sets:
            found = cached(
                arguments.data / folder / name, arguments.data / folder / "test.csv", arguments.cache
            )
            rows.append(found["scores"])
            costs.append(found["withholding"])
            print_row(f"{folder}/{name}", rows[-1])
        print_row(
            f"**Mean, {group}**", {pair: float(np.mean([row[pair] for row in rows])) for pair in rows[0]}
        )
    print()
    for figure in costs[0]:
        values = [cost[figure] for cost in costs]
        print(f"{figure}: mean {np.mean(values):.2f}, from {min(values):.2f} to {max(values):.2f}")


if __name__ == "__main__":
    main()
