"""What can be said of each story: its title and words, its times, its sources and its topic."""

import re
from html import unescape
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.stories.selection import Membership
from ghirbal.analysis.stories.story import SourceCount
from ghirbal.corpus.copies import fingerprints
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.descriptions import Describer, pivoted_lengths
from ghirbal.corpus.periods import Calendar
from ghirbal.labels import Topic
from ghirbal.model.model import Model

Facts = dict[str, list[Any]]
"""Fields of `Story`, each with a value for every story."""

POSTS_AT_ONCE = 2**16
# A story's words come from a sample of its posts, set against a sample of all.
POSTS_DESCRIBED, POSTS_FOR_CONTRAST = 200, 50_000
_NOT_WORDS = re.compile(r"^RT @\w+:|https?://\S+|<LF>")


def identities(corpus: Corpus, membership: Membership) -> Facts:
    """An ID comes from the words of the post that founded the story, so it needs no stored state."""
    prints = fingerprints(corpus.words.take(membership.founders)).tolist()
    members = membership.members
    return {
        # With a letter first, or a spreadsheet could take it for a number.
        "id": [f"s{fingerprint >> 16:012x}" for fingerprint in prints],
        "rows": np.split(members.indices.astype(np.int64), members.indptr[1:-1]),
        "posts": np.diff(members.indptr).tolist(),
        "distinct_posts": np.bincount(membership.stories[corpus.distinct] + 1)[1:].tolist(),
    }


def wording(corpus: Corpus, membership: Membership, shown: pl.Series) -> Facts:
    """`shown` is each post as a reader should see it."""
    shuffled = corpus.sample(len(corpus))
    posts = pl.DataFrame({"row": shuffled, "story": membership.stories[shuffled]})
    place = pl.int_range(pl.len())
    is_described = (place.over("story") < POSTS_DESCRIBED) & (pl.col("story") >= 0)
    rows = posts.filter(is_described | (place < POSTS_FOR_CONTRAST))["row"].to_numpy()
    described = Describer(corpus.take(rows)).groups(membership.stories[rows])
    quoted = iter(shown.gather(rows[[row for one in described for row in one.example_rows]]))
    examples = [[next(quoted) for _ in one.example_rows] for one in described]
    titles = shown.gather(_title_rows(corpus, membership)).to_list()
    return {
        "title": titles,
        "headline": [_on_one_line(title) for title in corpus.boilerplate.cut(titles)],
        "examples": examples,
        "words": [one.words for one in described],
        "hashtags": [one.hashtags for one in described],
    }


def _on_one_line(text: str) -> str:
    return " ".join(_NOT_WORDS.sub(" ", unescape(text)).split())


def _title_rows(corpus: Corpus, membership: Membership) -> NDArray[np.int64]:
    """The post densest in its story's stems, among the earlier half: later ones tell only what followed."""
    rows = np.flatnonzero(membership.stories >= 0)
    stems, stories = corpus.stems.presence[rows], membership.stories[rows]
    counts, uses = (membership.members[:, rows] @ stems).sorted_indices(), stems.tocoo()
    worth = counts[stories[uses.row], uses.col] * corpus.stems.idf[uses.col]
    nearness = np.bincount(uses.row, worth, len(rows)) / pivoted_lengths(corpus, rows)
    posts = pl.DataFrame({"row": rows, "story": stories, "nearness": nearness})
    posts = posts.with_columns(time=0 if corpus.dates is None else corpus.dates[rows].dt.epoch("ms"))
    is_late = (pl.col("time") > pl.col("time").median().over("story")).fill_null(True)
    ranked = posts.sort("story", is_late, -pl.col("nearness"), "time", "row")
    return ranked.unique("story", keep="first", maintain_order=True)["row"].to_numpy()


def topics(corpus: Corpus, membership: Membership, model: Model) -> list[Topic | None]:
    """The topic that is likeliest over each story's distinct posts."""
    rows = corpus.distinct[membership.stories[corpus.distinct] >= 0]
    members, sums = membership.members.tocsc(), np.zeros((len(membership), len(model.topics) + 1))
    for part in np.array_split(rows, len(rows) // POSTS_AT_ONCE + 1):
        sums += members[:, part] @ model.posteriors(corpus.bodies_in(model.alphabet, part))
    sums[:, -1] += sums.sum(axis=1) == 0
    return [(*model.topics, None)[place] for place in sums.argmax(axis=1)]


def course(corpus: Corpus, membership: Membership, calendar: Calendar | None, periods: NDArray) -> Facts:
    """When each story ran, and who carried it. A stray date counts only in a story that has no other."""
    blank = pl.repeat(None, len(corpus), dtype=pl.String, eager=True)
    posts = pl.DataFrame(
        {
            "story": membership.stories,
            "period": periods,
            "time": blank.cast(pl.Datetime("ms")) if corpus.dates is None else corpus.dates,
            "source": blank if corpus.sources is None else corpus.sources,
        }
    ).filter(pl.col("story") >= 0)
    is_placed = pl.col("period") >= 0
    time = pl.col("time").filter(is_placed | ~is_placed.any())
    earliest = pl.col("source").filter(pl.col("time") == time.min())
    source = pl.when(earliest.n_unique() == 1).then(earliest.first())
    spans = posts.group_by("story").agg(began=time.min(), last_seen=time.max(), first_source=source)
    facts: Facts = spans.sort("story").drop("story").to_dict(as_series=False)

    facts["sources"], facts["counts"] = [[] for _ in membership.founders], [{} for _ in membership.founders]
    carried = posts.drop_nulls("source").group_by("story", "source").len()
    for story, name, count in carried.sort("len", "source", descending=[True, False]).iter_rows():
        facts["sources"][story].append(SourceCount(name, count))
    facts["peaked"] = [None] * len(membership)
    if calendar is not None:
        keys, starts = calendar.keys(), calendar.edges.to_list()
        counted = posts.filter(is_placed).group_by("story", "period").len().sort("period")
        for story, period, count in counted.iter_rows():
            facts["counts"][story][keys[period]] = count
        peaks = counted.group_by("story").agg(pl.col("period").get(pl.col("len").arg_max()))
        for story, period in peaks.iter_rows():
            facts["peaked"][story] = max(starts[period], facts["began"][story])
    return facts
