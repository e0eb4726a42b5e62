"""Score the settings of `stories` and their neighbours: `python scripts/fit_stories.py DATA`.

The score is the mean F1 on every other event of each file, and on the headlines' tuning events. A setting
should move only if a neighbour gains more than a point. Infinite days switch that mechanism off.
"""

import argparse
import sys
import tomllib
from math import inf
from pathlib import Path

import numpy as np

from ghirbal.analysis.stories.briefing import OPENING_WORDS
from ghirbal.analysis.stories.kernels import Settings
from ghirbal.analysis.stories.linking import founders
from ghirbal.analysis.stories.selection import select_stories
from ghirbal.corpus.corpus import Corpus

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
NEIGHBOURS = {
    "least_similarity": (0.3, 0.325, 0.375, 0.4),
    "vector_share": (0.0, 0.2, 0.4),
    "decay_days": (7.0, 30.0, inf),
    "recent_days": (1.0, 7.0, inf),
}


def main() -> None:
    sys.path.append(str(BENCHMARKS / "scorecard"))
    from jobs._events import best_story, events_of, read_events, samples

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    patterns = tomllib.loads((BENCHMARKS / "texts/tuning_events.toml").read_text("utf-8")).values()

    trials: dict[str, list] = {"headlines": [], "tweets": []}
    for name, kept in trials.items():
        for posts in samples(read_events(data, name)):
            events = list(events_of(posts).values())[::2]
            if name == "headlines":
                every = np.ones(len(posts), np.bool_)
                events += [(posts["text"].str.contains(pattern).to_numpy(), every) for pattern in patterns]
            kept.append((Corpus(posts["text"], posts["date"], opening=OPENING_WORDS), events))

    def score(corpus: Corpus, events: list, settings: Settings) -> float:
        groups = select_stories(corpus, founders(corpus, settings)).stories
        return float(np.mean([best_story(groups, *rows)[0] for rows in events]))

    print("| Change | Headlines | Tweets |\n|---|--:|--:|")
    for change in [{}, *({name: value} for name, values in NEIGHBOURS.items() for value in values)]:
        means = [np.mean([score(*one, Settings(**change)) for one in kept]) for kept in trials.values()]
        print(f"| {change or Settings()} | {means[0]:.1f} | {means[1]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
