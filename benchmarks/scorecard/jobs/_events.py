"""Posts whose events are known, and the score of a grouping of them."""

from pathlib import Path

import numpy as np
import polars as pl

SAMPLES, SAMPLED = 5, 0.9


def read_events(data: Path, name: str) -> pl.DataFrame:
    return pl.read_csv(data / "events" / f"{name}.csv", try_parse_dates=True).fill_null("")


def samples(posts: pl.DataFrame) -> list[pl.DataFrame]:
    """Most of the rows, several times over, since one pass by time can turn on a single post."""
    return [posts.filter(np.random.default_rng(seed).random(len(posts)) < SAMPLED) for seed in range(SAMPLES)]


def events_of(posts: pl.DataFrame) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each event's rows, and the rows that count at all: one that only mentions it does not."""
    events = {}
    for name in sorted(set(posts["event"]) - {""}):
        own = (posts["event"] == name).to_numpy()
        events[name] = own, own | ~posts["mentions"].str.contains(name, literal=True).to_numpy()
    return events


def best_story(places: np.ndarray, own: np.ndarray, counted: np.ndarray) -> tuple[float, int]:
    """The F1 × 100 of the story that fits an event best, and its place. `places` is -1 for no story."""
    sizes, hits = (np.bincount(places[rows] + 1, minlength=places.max() + 3)[1:] for rows in (counted, own))
    scores = 200 * hits / (sizes + own.sum())
    return scores.max(), int(scores.argmax())
