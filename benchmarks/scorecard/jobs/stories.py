"""Stories: do they fit known events, lead with them, keep their IDs, and stay away where there are none?"""

import numpy as np
import polars as pl
from figures import Figure
from jobs._events import best_story, events_of, read_events, samples
from shared_sets import read

import ghirbal

FIRST, LARGE_EVENT = 50, 25
# Model-written.
FOOTERS = ["\nتابعونا على قناة أخبار اليوم t.me/akhbar", " | المصدر: وكالة الأنباء الرسمية", ""]


def stories(posts):
    return ghirbal.stories(posts["text"], posts["date"], posts.get_column("source", default=None))


def mean_f1(posts, found):
    return np.mean([best_story(found.places, *rows)[0] for rows in events_of(posts).values()])


def told_early(posts):
    places, events = (
        stories(posts).places,
        [rows for rows in events_of(posts).values() if rows[0].sum() >= 15],
    )
    return 100 * np.mean([best_story(places, *rows)[1] < 15 for rows in events])


def figures(data):
    headlines, tweets = read_events(data, "headlines"), read_events(data, "tweets")
    whole, parts = stories(headlines), samples(headlines)
    found = list(map(stories, parts))
    yield Figure("F1 on the headlines", [mean_f1(headlines, whole)], "≥ 75")
    yield Figure("The same, on samples of 90%", list(map(mean_f1, parts, found)))
    yield Figure("F1 on the tweets", [mean_f1(tweets, stories(tweets))], "≥ 85")
    yield Figure(
        "The same tweets, on samples of 90%", [mean_f1(part, stories(part)) for part in samples(tweets)]
    )
    alone = [tweets.filter(rows[0]) for rows in events_of(tweets).values()]
    told = [100 * np.mean(stories(posts).places >= 0) for posts in alone]
    yield Figure("A file of one event's tweets: those in a story, %", told)
    undated = [ghirbal.stories(part["text"]) for part in parts[:2]]
    yield Figure("F1 on sampled headlines with no dates", list(map(mean_f1, parts, undated)))
    footed = [
        part.with_columns(text=part["text"] + pl.Series(np.resize(FOOTERS, len(part)))) for part in parts[:2]
    ]
    yield Figure("F1 on sampled headlines with footers", [mean_f1(part, stories(part)) for part in footed])
    signed = stories(headlines.with_columns(text=pl.format("{} #{}", "text", "source")).drop("source"))
    yield Figure("With each outlet's hashtag: the largest story's posts", [max(one.posts for one in signed)])

    large = [rows for rows in events_of(headlines).values() if rows[0].sum() >= LARGE_EVENT]
    leading = sum(best_story(whole.places, *rows)[1] < FIRST for rows in large)
    yield Figure(f"Of {len(large)} large events, those among the first {FIRST} stories", [leading], "≥ 9")
    short = [headlines.filter(pl.col("date").dt.day().is_in([first, first + 1])) for first in range(21, 27)]
    yield Figure(
        "In files of two days, events of 15 posts among the first 15 stories, %", [*map(told_early, short)]
    )
    yield Figure("Headlines in a story, %", [100 * np.mean(whole.places >= 0)], "< 50")

    ids, day = {story.id for story in whole}, pl.col("date").dt.day()
    earlier = [stories(headlines.filter(day <= last))[:FIRST] for last in (23, 24, 25, 26)]
    kept = [100 * np.mean([story.id in ids for story in first]) for first in earlier]
    yield Figure(f"The first {FIRST} stories that keep their IDs when 1 to 4 days are added, %", kept, "≥ 90")

    shuffled = [
        stories(posts.with_columns(pl.col("date").shuffle(seed)))
        for posts in (headlines, tweets)
        for seed in range(5)
    ]
    yield Figure(
        "Outbreaks with shuffled dates", [sum(one.broke_out for one in each) for each in shuffled], "0"
    )
    unrelated = ("emotions/train.csv", "emotions/test.csv", "sib200-arb/train.csv", "sib200-ary/train.csv")
    counts = [len(ghirbal.stories(read(data / name)[0])) for name in unrelated]
    yield Figure("Stories in everyday talk and unrelated sentences", counts)
