"""Score and time `discover`, beside BERTopic.

The table `beside_bertopic` takes several minutes. It needs a Python that has `bertopic`: this one, or the one
that the variable BERTOPIC_PYTHON names.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from shared_sets import read
from sklearn.metrics import adjusted_mutual_info_score
from timing import Bench, duration, heading, posts, row, run_tables, times

import ghirbal

SETS = ["sanad", "asnd", "ant"]
OTHER_SETS = ["sib200-arb", "sib200-ary", "arbanking77"]
TIMED_TEXTS = 20_000


def agreement(labels: list[str], topics: list) -> float:
    """Adjusted mutual information × 100. Posts of no topic are one more cluster."""
    return 100 * adjusted_mutual_info_score(labels, list(map(str, topics)))


def scores(bench: Bench) -> None:
    heading("Set", "Labels", "Topics found", "No topic", "AMI", "Told the number")
    results = []
    for name in SETS + OTHER_SETS:
        texts, labels = read(bench.data / name / "test.csv")
        found, told = ghirbal.discover(texts), ghirbal.discover(texts, len(set(labels)))
        results.append([agreement(labels, one.labels) for one in (found, told)])
        counts = str(len(set(labels))), str(len(found.topics)), f"{found.no_topic_share:.0%}"
        row(f"`{name}`", *counts, *(f"{score:.1f}" for score in results[-1]))
        if name == SETS[-1]:
            row(
                "**Mean of these three**",
                "",
                "",
                "",
                *(f"**{mean:.1f}**" for mean in np.mean(results, axis=0)),
            )


def beside_bertopic(bench: Bench) -> None:
    sets = [read(bench.data / name / "test.csv") for name in SETS]
    timed = posts(bench.data, TIMED_TEXTS)
    ghirbal.discover(sets[0][0])
    own_seconds = bench.median_seconds(lambda: ghirbal.discover(timed))

    # The small sets come first, so that the timed run does not pay for most of UMAP's compiling.
    jobs = [(texts, True) for texts, _ in sets] + [(timed, False)]
    peer = [os.environ.get("BERTOPIC_PYTHON", sys.executable), Path(__file__).with_name("bertopic_peer.py")]
    lines = "\n".join(map(json.dumps, jobs))
    printed = subprocess.run(peer, input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout
    *answers, peer_run = map(json.loads, printed.splitlines())
    peer_seconds = peer_run["cpu" if bench.cpu else "wall"]

    heading("", *(f"`{name}`" for name in SETS), f"{TIMED_TEXTS:,} texts")
    peer_scores = [agreement(labels, one["topics"]) for (_, labels), one in zip(sets, answers, strict=True)]
    row("BERTopic", *(f"{score:.1f}" for score in peer_scores), duration(peer_seconds))
    row("`discover`", *[""] * len(SETS), f"{duration(own_seconds)}, {times(peer_seconds / own_seconds)}")


if __name__ == "__main__":
    run_tables(__doc__, scores, beside_bertopic)
