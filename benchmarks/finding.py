"""Score `find` beside matching the query's words. The queries are model-written."""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from shared_sets import read
from timing import heading, row

import ghirbal
from ghirbal.arabic import light_stem

QUERIES = [
    ("sanad", "Medical", "صحة مرض علاج"),
    ("sanad", "Sports", "رياضة مباراة دوري"),
    ("sanad", "Religion", "دين صلاة قرآن"),
    ("asnd", "health", "صحة مرض علاج"),
    ("asnd", "business-and-economy", "اقتصاد أسعار شركة"),
    ("ant", "sport", "رياضة مباراة منتخب"),
]
OTHER_ROWS = 3_000
VACCINES, VACCINE_STEMS = "لقاح تطعيم", ("لقاح", "تطعيم", "تحصين")
ONE_VACCINE = "فايزر"

Task = tuple[str, list[str], int]
"""A query, texts, and how many of the first are on its subject."""


def mixed(path: Path, label: str, query: str, share: float) -> Task:
    """The first rows of the subject and of the other labels. A large share takes fewer of the others."""
    rows = list(zip(*read(path), strict=True))
    own, others = ([text for text, one in rows if (one == label) == is_own] for is_own in (True, False))
    others = others[: OTHER_ROWS if share < 0.1 else min(OTHER_ROWS, round(len(own) * (1 - share) / share))]
    own = own[: round(len(others) * share / (1 - share))]
    return query, own + others, len(own)


def vaccines_within_health(data: Path) -> Task:
    """Tweets that were collected on vaccines, among health news that does not mention them."""
    tweets = pl.read_csv(data / "mawqif-dated.csv").filter(subject="Covid Vaccine")["text"].to_list()[:100]
    rows = zip(*read(data / "sanad" / "train.csv"), strict=True)
    news = [
        text for text, label in rows if label == "Medical" and not any(map(text.__contains__, VACCINE_STEMS))
    ]
    return VACCINES, tweets + news[:1_900], len(tweets)


def one_vaccine_among_all(data: Path) -> Task:
    """A third of the tweets are on vaccines. Those that name this one count as right."""
    tweets = pl.read_csv(data / "mawqif-dated.csv")["text"].to_list()
    own = [text for text in tweets if ONE_VACCINE in text]
    return ONE_VACCINE, own + [text for text in tweets if ONE_VACCINE not in text], len(own)


def by_words(query: str, texts: list[str]) -> np.ndarray:
    stems = set(light_stem(query).split())
    return np.flatnonzero([not stems.isdisjoint(light_stem(text).split()) for text in texts])


def show(name: str, tasks: list[Task]) -> None:
    results = []
    for query, texts, count in tasks:
        rows, matched = ghirbal.find(query, texts).rows, by_words(query, texts)
        right, right_by_words = 100 * (rows < count).sum(), 100 * (matched < count).sum()
        f1s = 2 * right / (len(rows) + count), 2 * right_by_words / (len(matched) + count)
        results.append([right / max(len(rows), 1), right / count, *f1s])
    row(name, *(f"{mean:.1f}" for mean in np.mean(results, axis=0)))


def main(data: Path) -> None:
    def six(file: str, share: float) -> list[Task]:
        return [mixed(data / name / file, label, query, share) for name, label, query in QUERIES]

    heading("The subject is", "Precision", "Recall", "F1", "F1 of matching words")
    show("5% of the file", six("train.csv", 0.05))
    show("5%, from `test.csv`", six("test.csv", 0.05))
    show("0.3%", six("train.csv", 0.003))
    show("40%", six("train.csv", 0.4))
    show("Vaccines, 5% of posts on health", [vaccines_within_health(data)])
    show("One vaccine, 7% of posts on vaccines", [one_vaccine_among_all(data)])
    examples = [(texts[:5], texts[5:], count - 5) for _, texts, count in six("train.csv", 0.05)]
    f1s = [
        200 * ((rows := ghirbal.find(q, texts).rows) < n).sum() / (len(rows) + n) for q, texts, n in examples
    ]
    row("5%, and the query is five of its posts", "", "", f"{np.mean(f1s):.1f}", "")

    print(f"\nRows returned of {OTHER_ROWS:,} with the subject's label removed:")
    print(*(len(ghirbal.find(query, texts)) for query, texts, _ in six("train.csv", 0)))
    print("And of as many questions to a bank, for the queries that are not on money:")
    questions = read(data / "arbanking77" / "test.csv")[0][:OTHER_ROWS]
    others = dict.fromkeys(query for _, label, query in QUERIES if "economy" not in label)
    print(*(len(ghirbal.find(query, questions)) for query in others))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of sets, each with train.csv and test.csv")
    main(parser.parse_args().data)
