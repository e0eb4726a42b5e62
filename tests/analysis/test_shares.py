from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import softmax

import ghirbal
from ghirbal.analysis.shares import groups, sample, shares_of_posteriors, under_own_mix
from ghirbal.analysis.shares.counter import ShareCounter
from ghirbal.analysis.shares.result import Shares
from ghirbal.errors import InputError, LimitError
from ghirbal.model.parts import HeldOut

EVEN = [1 / 3] * 3


class World:
    """Three topics that overlap by a known amount, and a model with calibrated posteriors for them."""

    def __init__(self, base, gap=1.8, labels=300, seed=0):
        self.gap, self.random = gap, np.random.default_rng(seed)
        self.model = replace(
            base,
            topics=["a", "b", "c"],
            priors=np.array([*EVEN, 0]),
            held_out=HeldOut(*self.draw(EVEN, labels)),
        )

    def draw(self, mix, posts):
        truth = self.random.choice(3, posts, p=mix)
        scores = self.random.normal(size=(posts, 3)) + self.gap * np.eye(3)[truth]
        return np.pad(softmax(self.gap * scores, axis=1), ((0, 0), (0, 1))), truth

    def over_days(self, mixes, posts):
        posteriors = np.vstack([self.draw(mix, posts)[0] for mix in mixes])
        days = [date(2025, 1, 1) + timedelta(day) for day in range(len(mixes)) for _ in range(posts)]
        return shares_of_posteriors(self.model, posteriors, "day", days)


@pytest.fixture
def world(auto_model):
    return World(auto_model)


def true_shares(truth):
    return np.bincount(truth, minlength=4) / len(truth)


def test_drawn_mixes_beat_counting_and_the_intervals_hold(auto_model):
    errors, counted, held = [], [], []
    for seed in range(25):
        world = World(auto_model, seed=seed)
        posteriors, truth = world.draw(world.random.dirichlet([1, 1, 1]), 2000)
        (share, low, high), true = shares_of_posteriors(world.model, posteriors).overall, true_shares(truth)
        assert share.sum() == pytest.approx(1)
        errors.append(abs(share - true).sum())
        counted.append(abs(true_shares(posteriors.argmax(axis=1)) - true).sum())
        held.append(((low <= true) & (true <= high))[:3])
    assert np.mean(errors) < np.mean(counted) / 2
    assert 0.82 < np.mean(held) < 0.99


def test_fewer_labels_widen_the_interval_however_many_posts(auto_model):
    def width(labels):
        world = World(auto_model, labels=labels)
        _, low, high = shares_of_posteriors(world.model, world.draw(EVEN, 50_000)[0]).overall
        return (high - low)[0]

    assert width(60) > 3 * width(5000)


def test_an_absent_topic_gets_next_to_nothing(world):
    posteriors = world.draw([0.5, 0.5, 0], 3000)[0]
    share, low, _ = shares_of_posteriors(world.model, posteriors).overall
    assert share[2] < np.mean(posteriors.argmax(axis=1) == 2) / 2
    assert low[2] == 0


def test_copies_of_a_post_are_not_new_evidence(world):
    posteriors = world.draw(EVEN, 20)[0]
    once, copied = (shares_of_posteriors(world.model, np.tile(posteriors, (n, 1))).overall for n in (1, 200))
    assert (copied.high - copied.low).mean() > 0.7 * (once.high - once.low).mean()


def test_a_spike_is_a_rise_and_a_fall_at_its_full_height(world):
    calm, spike = [0.02, 0.49, 0.49], [0.5, 0.25, 0.25]
    changes = world.over_days([calm] * 8 + [spike] * 2 + [calm] * 6, 400).changes
    rise, fall = (change for change in changes if change.topic == "a")
    assert (rise.rose, rise.after.first, rise.after.last) == (True, "2025-01-09", "2025-01-10")
    assert rise.before.share < 0.06
    assert rise.after.share == pytest.approx(0.5, abs=0.07)
    assert (fall.rose, fall.after.first) == (False, "2025-01-11")


def test_a_steady_climb_is_one_rise(world):
    mixes = [[share, (1 - share) / 2, (1 - share) / 2] for share in np.linspace(0.05, 0.7, 8)]
    assert [change.rose for change in world.over_days(mixes, 1500).changes if change.topic == "a"] == [True]


def test_a_steady_mix_seldom_raises_an_alarm(world):
    assert sum(bool(world.over_days([[0.2, 0.3, 0.5]] * 6, 60).changes) for _ in range(20)) <= 2


def test_a_group_unlike_the_rest_is_named(world):
    posteriors = np.vstack([world.draw(mix, 500)[0] for mix in (EVEN, EVEN, [0.8, 0.1, 0.1])])
    top = shares_of_posteriors(world.model, posteriors, np.repeat(["x", "y", "z"], 500)).changes[0]
    assert (top.topic, top.after.first, top.before.first) == ("a", "z", None)


def test_a_rise_comes_with_its_own_words_and_hashtags(auto_model, labelled_posts):
    texts = labelled_posts[0]
    health = [text for text, label in zip(*labelled_posts, strict=True) if label == "health"]
    news = [f"{other[:25]} جائحة {text} #خليك_بالبيت" for text in health for other in health[:3]]
    days = ["2025-01-01"] * len(texts) + ["2025-02-01"] * (len(texts) + len(news))
    rise = ghirbal.shares([*texts, *texts, *news], auto_model, "month", days).changes[0]
    assert (rise.topic, rise.hashtags) == ("health", ["#خليك_بالبيت"])
    assert "جائحة" in rise.words
    assert "جائحة" in rise.examples[0]


def test_batches_and_their_order_make_no_difference(auto_model, labelled_posts, monkeypatch):
    monkeypatch.setattr(sample, "MOST_POSTS", 30)
    frame = pl.DataFrame({"text": labelled_posts[0]}).with_columns(by=pl.int_range(pl.len()) % 2)
    counter = ShareCounter(auto_model)
    for batch in frame.reverse().iter_slices(7):
        counter.add(batch["text"], batch["by"])
    streamed, whole = Shares(counter), ghirbal.shares(frame["text"], auto_model, frame["by"])
    assert streamed.share == pytest.approx(whole.share, abs=1e-3)
    assert streamed.describe("health") == whole.describe("health")


@pytest.mark.parametrize(
    ("by", "dates", "names"),
    [
        ("week", ["2025-03-09", "2025-03-10", None], ["2025-03-03", "2025-03-10", None]),
        ("month", ["03/04/2025", "03/05/2025", "04/25/2025"], ["2025-03", "2025-04"]),
        ("day", [datetime(2025, 3, 1, 1, tzinfo=timezone(timedelta(hours=3)))] * 3, ["2025-03-01"]),
        ("day", np.array(["2025-03-01", "NaT", "2025-03-01"], "M8[ns]"), ["2025-03-01", None]),
        ("hour", pd.Series([datetime(2025, 3, 1, 9, 30, tzinfo=UTC)] * 3), ["2025-03-01 09:00"]),
        (["10", " 9", ""], None, ["9", "10", None]),
        ([10, 9, 9], None, [9, 10]),
        (None, None, ["all"]),
    ],
)
def test_groups_are_named_and_ordered(auto_model, by, dates, names):
    result = ghirbal.shares(["هدف في المباراة", "سعر النفط", None], auto_model, by, dates)
    assert result.groups == names
    assert result.posts.sum() == 3
    assert result.share.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(("step", "period"), [("1m", "hour"), ("30m", "day"), ("12h", "month")])
def test_a_period_is_chosen_to_fit(world, step, period):
    times = pl.datetime_range(datetime(2025, 1, 1), datetime(2030, 1, 1), step, eager=True)[:2400]
    assert shares_of_posteriors(world.model, world.draw(EVEN, 2400)[0], dates=times).period == period


def test_texts_with_no_known_word_have_no_topic(auto_model):
    result = ghirbal.shares(["", None, "https://t.co/x"], auto_model)
    assert result.records()[-1] == {
        "group": "all",
        "topic": None,
        "share": 1,
        "low": 1,
        "high": 1,
        "posts": 3,
    }
    assert "no known word" in result.notes[0]


def test_a_model_without_labels_says_what_is_left_out(auto_model, keyword_rows, unlabelled_posts):
    assert ghirbal.shares(unlabelled_posts, ghirbal.train(*keyword_rows)).caveats == ["no_labels"]
    assert ghirbal.shares(unlabelled_posts, auto_model, always=True).caveats == []


def test_own_mix_favours_the_topic_of_the_file(auto_model, labelled_posts):
    health = [text for text, label in zip(*labelled_posts, strict=True) if label == "health"]
    place, doubtful = auto_model.topics.index("health"), ["أسعار الدواء في السوق"]
    adapted = under_own_mix(auto_model, [health[:9], health[9:], [""] * 100])
    assert adapted.priors[place] > 0.8
    assert adapted.posteriors(doubtful)[0, place] > auto_model.posteriors(doubtful)[0, place]
    assert under_own_mix(auto_model, []) is auto_model


def test_tables_and_notebooks(auto_model):
    result = ghirbal.shares(["هدف في المباراة", "سعر النفط"], auto_model, ["<b>", "x"])
    assert result.to_polars().to_dicts() == result.records()
    assert list(result.to_pandas()) == ["group", "topic", "share", "low", "high", "posts"]
    assert "&lt;b&gt;" in result._repr_html_()


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([], {}, "no posts"),
        ("نص", {}, "one value"),
        (["نص"], {"by": "day"}, "needs each text's date"),
        (["نص"], {"by": "city"}, 'Cannot group by "city"'),
        (["نص"], {"by": ["a", "b"]}, "1 texts and 2 groups"),
        (["نص"], {"dates": ["soon"]}, "soon"),
    ],
)
def test_bad_input_names_its_cause(auto_model, texts, options, message):
    with pytest.raises(InputError, match=message):
        ghirbal.shares(texts, auto_model, **options)


def test_too_many_groups_are_refused(auto_model, monkeypatch):
    monkeypatch.setattr(groups, "MAX_GROUPS", 2)
    with pytest.raises(LimitError, match="fewer values"):
        ghirbal.shares(["نص"] * 3, auto_model, ["a", "b", "c"])


def test_posts_that_a_model_is_certain_of_are_not_taken_for_copies(auto_model):
    model = replace(World(auto_model).model, held_out=None)
    _, low, high = shares_of_posteriors(model, np.eye(4)[[0, 1] * 200]).overall
    # Wilson's interval for 200 of 400.
    assert (low[0], high[0]) == pytest.approx((0.459, 0.541), abs=0.002)


def test_a_rare_topic_of_a_large_stream_stays_rare(auto_model):
    model = replace(World(auto_model).model, priors=np.array([0.1, 0.1, 0.1, 0.7]), held_out=None)
    posteriors = np.repeat([[0.97, 0.01, 0.01, 0.01], [0.01, 0.01, 0.01, 0.97]], [250, 49_750], axis=0)
    posteriors *= np.random.default_rng(0).uniform(0.9, 1, posteriors.shape)
    share, low, high = shares_of_posteriors(model, posteriors).overall
    assert 0.003 < low[0] <= share[0] <= high[0] < 0.007


def test_several_topics_each_get_their_share(labelled_posts):
    texts, labels = labelled_posts
    pairs = np.random.default_rng(0).integers(len(texts), size=(120, 2))
    model = ghirbal.train(
        [*texts, *(f"{texts[one]} {texts[other]}" for one, other in pairs)],
        [*labels, *(f"{labels[one]}|{labels[other]}" for one, other in pairs)],
    )
    health, sports = (
        [t for t, label in zip(texts, labels, strict=True) if label == n] for n in ("health", "sports")
    )
    both = [f"{one} {other}" for one, other in zip(health, sports, strict=True)]
    result = ghirbal.shares(
        [*sports, *both, None], model, ["one"] * len(sports) + ["two"] * len(both) + [None]
    )
    shares = [dict(zip(result.topics, row, strict=True)) for row in result.share]
    assert shares[0]["health"] < 0.15
    assert min(shares[0]["sports"], shares[1]["sports"], shares[1]["health"]) > 0.6
    assert shares[2][None] == 1
    assert (result.changes[0].topic, result.changes[0].after.first) == ("health", "two")
    assert "several" in result.caveats


def test_a_weak_model_stays_near_counting_when_the_wording_drifts(auto_model):
    world = World(auto_model, gap=1.0)
    posteriors, _ = world.draw(EVEN, 3000)
    drifted = posteriors * [1.5, 1, 1, 1]
    share, low, high = shares_of_posteriors(world.model, drifted / drifted.sum(axis=1, keepdims=True)).overall
    assert share[0] < np.mean(drifted.argmax(axis=1) == 0) + 0.05
    assert low[0] < 1 / 3 < high[0]


def test_copies_count_once_in_the_own_mix(auto_model):
    once, often = (under_own_mix(auto_model, [["أسعار الدواء في السوق"] * count]) for count in (1, 300))
    assert often.priors == pytest.approx(once.priors)


@pytest.mark.parametrize("always", [False, True])
def test_a_model_without_labels_is_not_made_sure_by_its_own_guess(labelled_posts, always):
    health = [text for text, label in zip(*labelled_posts, strict=True) if label == "health"]
    assert (
        "sure" not in under_own_mix(ghirbal.load(), [health], always).predict(health, always=always).certainty
    )


def test_half_an_emoji_is_read(auto_model):
    assert ghirbal.shares(["كهرباء \ud83d"] * 3, auto_model, ["\ud83d"] * 3).posts.tolist() == [3]


@pytest.mark.parametrize("form", [pd.Series, np.array, pl.Series])
def test_whole_numbers_name_groups_beside_a_missing_one(auto_model, form):
    groups = ghirbal.shares(["سعر النفط"] * 3, auto_model, form([1.0, 2.0, np.nan])).groups
    assert list(map(str, groups)) == ["1", "2", "None"]


def test_one_text_does_not_settle_its_own_topic():
    model, copies = ghirbal.load(), ["أسعار الدواء في السوق"] * 300
    before, after = (one.predict(copies[:1]).confidence[0] for one in (model, under_own_mix(model, [copies])))
    assert after == pytest.approx(before, abs=0.1)
