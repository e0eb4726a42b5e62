"""The F1 of the rows that `find` returns, and the recall of a search by words.

The queries are model-written. In the files of queries, `relevant` names labels or is a /pattern/.
"""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from figures import Figure

import ghirbal
from ghirbal.arabic import tokenize

TEXTS = Path(__file__).parents[2] / "texts"
BROAD = [
    ("sanad", "Medical", "صحة مرض علاج"),
    ("sanad", "Sports", "رياضة مباراة دوري"),
    ("sanad", "Religion", "دين صلاة قرآن"),
    ("asnd", "health", "صحة مرض علاج"),
    ("asnd", "business-and-economy", "اقتصاد أسعار شركة"),
    ("ant", "sport", "رياضة مباراة منتخب"),
]
OTHER_ROWS, ROWS_OF_A_SET, EXAMPLES = 3_000, 4_000, 5


def figures(data):
    events = pl.read_csv(data / "events" / "queries.csv").with_columns(
        pl.col("file").str.strip_suffix(".csv")
    )
    for name, target in (("headlines", "≥ 72"), ("tweets", "")):
        posts, queries = table(data, name), events.filter(file=name).select("query", "event").rows()
        yield Figure(
            f"Events in {name}, F1", [score(query, posts, event) for query, event in queries], target
        )
    posts = table(data, "headlines")
    by_examples = [by_example(posts, event, 3) for event in events.filter(file="headlines")["event"]]
    yield Figure("Events in headlines, from three of their posts, F1", by_examples)
    footed = posts.with_columns(pl.col("text") + " | المصدر: وكالة الأنباء الرسمية")
    by_examples = [by_example(footed, event, 3) for event in events.filter(file="headlines")["event"]]
    yield Figure("The same, with a footer on every post", by_examples)

    for file, share, target in (
        ("train", 0.05, "≥ 77"),
        ("test", 0.05, ""),
        ("train", 0.003, ""),
        ("train", 0.4, ""),
    ):
        scores = [score(query, mixed(data, name, file, label, share), label) for name, label, query in BROAD]
        yield Figure(f"A broad subject, {share:.1%} of rows from {file}.csv, F1", scores, target)
    scores = [
        by_example(mixed(data, name, "train", label, 0.05), label, EXAMPLES) for name, label, _ in BROAD
    ]
    yield Figure("A broad subject, from five of its posts, F1", scores)

    for title, file in (("Tuned on", "queries.tsv"), ("Held out", "queries_held_out.tsv")):
        for (kind,), queries in read_tsv(file).group_by("kind", maintain_order=True):
            scores = [score(query, table(data, name), right) for _, name, query, right in queries.rows()]
            yield Figure(
                f"{title}: {kind} ({len(scores)}), {'rows returned' if kind == 'absent' else 'F1'}", scores
            )
    yield from by_words(data)


def score(query, posts, relevant):
    """F1; or, if no row is relevant, the number returned. A passing mention of an event does not count."""
    found = np.zeros(len(posts), bool)
    found[ghirbal.find(query, posts["text"]).rows] = True
    if relevant is None:
        return int(found.sum())
    if relevant.startswith("/"):
        right = posts["text"].str.contains(relevant.strip("/")).to_numpy()
    else:
        right = has_label(posts["label"], relevant)
        if "mentions" in posts.columns:
            found &= right | ~has_label(posts["mentions"], relevant)
    return 200 * (found & right).sum() / (found.sum() + right.sum())


def by_example(posts, label, count):
    """The examples are taken out of the file."""
    examples = posts.filter(label=label)["text"].unique(maintain_order=True).head(count)
    return score(examples.to_list(), posts.filter(~pl.col("text").is_in(examples.implode())), label)


def by_words(data):
    """Each word's forms were picked by a model from all the words of these posts that have its letters."""
    texts = pl.concat(table(data, name, None)["text"] for name in ("headlines", "emotions", "asnd"))
    words = pl.Series([tokenize(text) for text in texts], dtype=pl.List(pl.String))
    recalls, precisions = [], []
    for word, *listed in read_tsv("word_forms.tsv").fill_null("").rows():
        right, undecided = (
            words.list.eval(pl.element().is_in(one.split())).list.any().to_numpy() for one in listed
        )
        rows = ghirbal.find(word, texts, words=True).rows
        recalls.append(100 * right[rows].sum() / right.sum())
        precisions.append(100 * right[rows].sum() / max((right | ~undecided)[rows].sum(), 1))
    yield Figure(f"By words ({len(recalls)}), recall", recalls)
    yield Figure(f"By words ({len(recalls)}), precision", precisions)


@cache
def table(data, name, most=ROWS_OF_A_SET):
    if name in ("headlines", "tweets"):
        return pl.read_csv(data / "events" / f"{name}.csv").rename({"event": "label"})
    if name == "mawqif":
        return pl.read_csv(data / "mawqif-dated.csv").rename({"subject": "label"})
    if name == "reviews":
        return read_tsv("app_reviews.tsv")
    posts = pl.read_csv(
        data / {"banking": "arbanking77", "sib200": "sib200-arb"}.get(name, name) / "train.csv"
    )
    return posts[np.random.default_rng(0).permutation(len(posts))[:most]]


def mixed(data, name, file, label, share):
    """The first rows of the subject and of the other labels. A large share takes fewer of the others."""
    posts = pl.read_csv(data / name / f"{file}.csv")
    own, others = posts.filter(label=label), posts.filter(pl.col("label") != label).head(OTHER_ROWS)
    others = others if share < 0.1 else others.head(round(len(own) * (1 - share) / share))
    return pl.concat([own.head(round(len(others) * share / (1 - share))), others])


def has_label(column, labels):
    return (
        column.fill_null("")
        .str.split("|")
        .list.eval(pl.element().is_in(labels.split("|")))
        .list.any()
        .to_numpy()
    )


def read_tsv(name):
    return pl.read_csv(TEXTS / name, separator="\t", quote_char=None)
