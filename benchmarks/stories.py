"""Score and time `stories` beside BERTopic, on the headlines, of which few are copies.

It takes a few minutes, and needs a Python that has `bertopic`: this one, or the one that the variable
BERTOPIC_PYTHON names.
"""

import numpy as np
from peers import run_bertopic
from scorecard.jobs._events import best_story, events_of, read_events
from timing import Bench, duration, heading, row, run_tables, times

import ghirbal


def beside_bertopic(bench: Bench) -> None:
    headlines, tweets = (read_events(bench.data, name) for name in ("headlines", "tweets"))

    def stories(posts):
        return ghirbal.stories(posts["text"], posts["date"], posts.get_column("source", default=None)).places

    def scores(*groupings):
        for posts, places in zip((headlines, tweets), groupings, strict=True):
            yield f"{np.mean([best_story(places, *rows)[0] for rows in events_of(posts).values()]):.1f}"

    own = stories(headlines), stories(tweets)
    own_seconds = bench.median_seconds(lambda: stories(headlines))
    # The tweets come first, so that the timed run does not pay for UMAP's compiling.
    on_tweets, on_headlines = run_bertopic(
        [(posts["text"].to_list(), False) for posts in (tweets, headlines)]
    )
    peer_seconds = on_headlines["cpu" if bench.cpu else "wall"]

    heading("", "F1, headlines", "F1, tweets", f"{len(headlines):,} headlines")
    row(
        "BERTopic",
        *scores(*(np.array(run["topics"]) for run in (on_headlines, on_tweets))),
        duration(peer_seconds),
    )
    row("`stories`", *scores(*own), f"{duration(own_seconds)}, {times(peer_seconds / own_seconds)}")


if __name__ == "__main__":
    run_tables(__doc__, beside_bertopic)
