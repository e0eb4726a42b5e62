"""Score and time `discover` and `stories` beside BERTopic. The timed posts are headlines, and few are copies.

It takes several minutes, and needs a Python that has `bertopic`: this one, or the one that the variable
BERTOPIC_PYTHON names.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from scorecard.jobs._events import best_story, events_of, read_events
from shared_sets import read
from sklearn.metrics import adjusted_mutual_info_score
from timing import Bench, duration, heading, row, run_tables, times

import ghirbal

SECTIONS = ["sanad", "asnd", "ant"]
# The tweets come first, so that the timed run does not pay for UMAP's compiling.
EVENTS = ["tweets", "headlines"]


def beside_bertopic(bench: Bench) -> None:
    sections = [read(bench.data / name / "test.csv") for name in SECTIONS]
    events = [read_events(bench.data, name) for name in EVENTS]

    def stories(posts):
        return ghirbal.stories(posts["text"], posts["date"], posts.get_column("source", default=None)).places

    def agreements(groupings):
        for (_, labels), groups in zip(sections, groupings, strict=True):
            yield f"{100 * adjusted_mutual_info_score(labels, list(map(str, groups))):.1f}"

    def fits(groupings):
        for posts, groups in zip(events, groupings, strict=True):
            scores = [best_story(np.array(groups), *rows)[0] for rows in events_of(posts).values()]
            yield f"{np.mean(scores):.1f}"

    discovered, told = [ghirbal.discover(texts).labels for texts, _ in sections], list(map(stories, events))
    discovering = bench.median_seconds(lambda: ghirbal.discover(events[-1]["text"]))
    telling = bench.median_seconds(lambda: stories(events[-1]))

    jobs = [(texts, True) for texts, _ in sections] + [(posts["text"].to_list(), False) for posts in events]
    peer = [os.environ.get("BERTOPIC_PYTHON", sys.executable), Path(__file__).with_name("bertopic_peer.py")]
    lines = "\n".join(map(json.dumps, jobs))
    printed = subprocess.run(peer, input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout
    runs = list(map(json.loads, printed.splitlines()))
    topics, seconds = [run["topics"] for run in runs], runs[-1]["cpu" if bench.cpu else "wall"]

    scores = *(f"AMI, `{name}`" for name in SECTIONS), *(f"F1, {name}" for name in EVENTS)
    heading("", *scores, f"{len(events[-1]):,} headlines")
    row("BERTopic", *agreements(topics[: len(sections)]), *fits(topics[len(sections) :]), duration(seconds))
    row(
        "`discover`",
        *agreements(discovered),
        "",
        "",
        f"{duration(discovering)}, {times(seconds / discovering)}",
    )
    row("`stories`", "", "", "", *fits(told), f"{duration(telling)}, {times(seconds / telling)}")


if __name__ == "__main__":
    run_tables(__doc__, beside_bertopic)
