"""Does the order of review teach more than a random order? `python benchmarks/review_order.py DATA`

A model starts from four labels a topic. A simulated reviewer then labels 200 of 3,000 other training rows,
50 at a time, with a refinement after each 50. Each figure is macro-F1 on test.csv, as a mean over seeds.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from shared_sets import macro_f1, read

import ghirbal

SETS = ("sanad", "ant", "asnd", "sib200-ary", "arsarcasm")
FIRST_LABELS, POOL, BATCH, ROUNDS = 4, 3_000, 50, 4

Order = Callable[[ghirbal.Model, list[str], np.ndarray], np.ndarray]
ORDERS: dict[str, Order] = {
    "random": lambda model, pool, labelled: np.flatnonzero(~labelled),
    "review_order": lambda model, pool, labelled: ghirbal.review_order(pool, model, True, labelled).rows,
}


def simulate(
    rows: tuple[list[str], list[str]], test: tuple[list[str], list[str]], orders: dict[str, Order], seed: int
) -> dict[str, list[float]]:
    """Each order's score at the start and after each round."""
    texts, labels = (np.array(column, object) for column in rows)
    shuffled = np.random.default_rng(seed).permutation(len(texts))
    first = np.concatenate(
        [shuffled[labels[shuffled] == topic][:FIRST_LABELS] for topic in sorted(set(labels))]
    )
    pool = shuffled[~np.isin(shuffled, first)][:POOL]
    start = ghirbal.train(texts[first], labels[first])

    def score(model: ghirbal.Model) -> float:
        return macro_f1(test[1], model.predict(test[0], always=True).labels)

    scores = {}
    for name, order in orders.items():
        model, labelled, scores[name] = start, np.zeros(len(pool), np.bool_), [score(start)]
        for _ in range(ROUNDS):
            labelled[order(model, texts[pool].tolist(), labelled)[:BATCH]] = True
            model = ghirbal.refine(start, texts[pool[labelled]], labels[pool[labelled]])
            scores[name].append(score(model))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print(
        "| Set | Start | 100 at random | 100 in order | 200 at random | 200 in order |\n|---"
        + "|--:" * 5
        + "|"
    )
    table = []
    for name in SETS:
        rows, test = (read(options.data / name / file) for file in ("train.csv", "test.csv"))
        runs = [simulate(rows, test, ORDERS, seed) for seed in range(options.seeds)]
        random, ordered = (np.mean([run[order] for run in runs], axis=0) for order in ORDERS)
        table.append([random[0], random[2], ordered[2], random[4], ordered[4]])
        print(f"| `{name}` |", " | ".join(f"{figure:.1f}" for figure in table[-1]), "|", flush=True)
    print("| Mean |", " | ".join(f"{figure:.1f}" for figure in np.mean(table, axis=0)), "|")


if __name__ == "__main__":
    main()
