"""Print the macro-F1 of each of the papers' methods on every shared set, as a Markdown table.

python benchmarks/methods.py DATA_FOLDER
"""

import argparse
import hashlib
import json
from pathlib import Path

import numpy as np
from shared_sets import FULL, SMALL, read

import ghirbal
from ghirbal.arabic.texts import read_words
from ghirbal.atomic import atomic_write
from ghirbal.training.examples import gather_examples
from ghirbal.training.options import CLASSIFIERS, PAPER_METHODS, Options
from ghirbal.training.papers import predict_with_each
from ghirbal.training.quality import macro_f1

PACKAGE = Path(ghirbal.__file__).parent
CODE_AND_TABLES = (
    "arabic/*.py",
    "data/*",
    "features/stages/*.py",
    "model/chain.py",
    "roughsets/*.py",
    "training/*.py",
)


def measure(train: Path, test: Path) -> dict[str, float]:
    examples = gather_examples(*read(train))
    texts, labels = read(test)
    topics = list(dict.fromkeys([*examples.topics, *labels]))
    truth = np.array([topics.index(label) for label in labels])
    answers = predict_with_each(examples, read_words(texts), PAPER_METHODS, CLASSIFIERS, Options())
    return {" ".join(pair): 100 * macro_f1(truth, found, len(topics)) for pair, found in answers.items()}


def cached(train: Path, test: Path, cache: Path) -> dict[str, float]:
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
    for group, sets in (("small", SMALL), ("full", FULL)):
        rows = []
        for folder, name in sets:
            rows.append(
                cached(arguments.data / folder / name, arguments.data / folder / "test.csv", arguments.cache)
            )
            print_row(f"{folder}/{name}", rows[-1])
        print_row(
            f"**Mean, {group}**", {pair: float(np.mean([row[pair] for row in rows])) for pair in rows[0]}
        )


if __name__ == "__main__":
    main()
