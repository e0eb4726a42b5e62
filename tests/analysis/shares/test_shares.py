from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import softmax

import ghirbal
from ghirbal.analysis.shares import groups, kept_posts, under_own_mix
from ghirbal.analysis.shares.counter import ShareCounter
from ghirbal.analysis.shares.result import Shares
from ghirbal.errors import InputError, LimitError

EVEN = [1 / 3] * 3


def kinds(result):
    return [note.kind for note in result.notes if note.kind != "unread"]


def true_shares(truth):
    return np.bincount(truth, minlength=4) / len(truth)


def test_drawn_mixes_beat_counting_and_the_intervals_hold(make_world):
    errors, counted, held = [], [], []
    for seed in range(25):
        world = make_world(seed=seed)
        posteriors, truth = world.draw(world.random.dirichlet([1, 1, 1]), 2000)
        (share, low, high), true = world.shares(posteriors).overall, true_shares(truth)
        assert share.sum() == pytest.approx(1)
        errors.append(abs(share - true).sum())
        counted.append(abs(true_shares(posteriors.argmax(axis=1)) - true).sum())
        held.append(((low <= true) & (true <= high))[:3])
    assert np.mean(errors) < np.mean(counted) / 2
    assert 0.82 < np.mean(held) < 0.99


def test_fewer_labels_widen_the_interval_however_many_posts(make_world):
    def width(labels):
        world = make_world(labels=labels)
        _, low, high = world.shares(world.draw(EVEN, 50_000)[0]).overall
        return (high - low)[0]

    assert width(60) > 3 * width(5000)


def test_an_absent_topic_gets_next_to_nothing(world):
    posteriors = world.draw([0.5, 0.5, 0], 3000)[0]
    share, low, _ = world.shares(posteriors).overall
    assert share[2] < np.mean(posteriors.argmax(axis=1) == 2) / 2
    assert low[2] == 0


def test_copies_of_a_post_are_not_new_evidence(world):
    posteriors = world.draw(EVEN, 20)[0]
    once, copied = (world.shares(posteriors, copies=np.full(20, n)).overall for n in (1, 200))
    assert (copied.high - copied.low).mean() > 0.7 * (once.high - once.low).mean()


def test_batches_and_their_order_make_no_difference(auto_model, labelled_posts, monkeypatch):
    monkeypatch.setattr(kept_posts, "MOST_POSTS", 30)
    frame = pl.DataFrame({"text": labelled_posts[0]}).with_columns(by=pl.int_range(pl.len()) % 2)
    counter = ShareCounter(auto_model)
    for batch in frame.reverse().iter_slices(7):
        counter.add(batch["text"], values=batch["by"])
    streamed, whole = Shares(counter.finish()), ghirbal.shares(frame["text"], auto_model, frame["by"])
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
        (("month", ["b", "a", None]), ["2025-03-09"] * 3, ["a, 2025-03", "b, 2025-03", None]),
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
    assert world.shares(world.draw(EVEN, 2400)[0], dates=times).period == period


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
    assert kinds(ghirbal.shares(unlabelled_posts, ghirbal.train(*keyword_rows))) == ["no_labels"]
    assert kinds(ghirbal.shares(unlabelled_posts, auto_model, always=True)) == []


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
        (["نص"], {"weights": ["1.2K"]}, "1.2K"),
        (["نص"], {"weights": [-1]}, "from 0 up"),
    ],
)
def test_bad_input_names_its_cause(auto_model, texts, options, message):
    with pytest.raises(InputError, match=message):
        ghirbal.shares(texts, auto_model, **options)


def test_too_many_groups_are_refused(auto_model, monkeypatch):
    monkeypatch.setattr(groups, "MAX_GROUPS", 2)
    with pytest.raises(LimitError, match="fewer values"):
        ghirbal.shares(["نص"] * 3, auto_model, ["a", "b", "c"])


def test_posts_that_a_model_is_certain_of_are_not_taken_for_copies(make_world):
    world = make_world()
    world.model = replace(world.model, held_out=None)
    _, low, high = world.shares(np.eye(4)[[0, 1] * 200]).overall
    # Wilson's interval for 200 of 400.
    assert (low[0], high[0]) == pytest.approx((0.459, 0.541), abs=0.002)


def test_a_rare_topic_of_a_large_stream_stays_rare(make_world):
    world = make_world()
    world.model = replace(world.model, priors=np.array([0.1, 0.1, 0.1, 0.7]), held_out=None)
    posteriors = np.repeat([[0.97, 0.01, 0.01, 0.01], [0.01, 0.01, 0.01, 0.97]], [250, 49_750], axis=0)
    posteriors *= np.random.default_rng(0).uniform(0.9, 1, posteriors.shape)
    share, low, high = world.shares(posteriors).overall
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
    assert "several" in kinds(result)


def test_a_weak_model_is_counted_since_a_drift_in_wording_would_be_magnified(make_world):
    world = make_world(gap=1.0)
    posteriors, _ = world.draw(EVEN, 3000)
    drifted = posteriors * [1.5, 1, 1, 1]
    share, low, high = world.shares(drifted / drifted.sum(axis=1, keepdims=True)).overall
    assert share[0] == pytest.approx(np.mean(drifted.argmax(axis=1) == 0))
    assert low[0] < 1 / 3 < high[0]


def test_a_footer_that_moves_a_share_is_named(labelled_posts):
    plain = ghirbal.shares(labelled_posts[0])
    footed = ghirbal.shares([f"{text}\nتابعوا مباريات الدوري" for text in labelled_posts[0]])
    (note,) = set(footed.notes) - set(plain.notes)
    assert "“تابعوا مباريات الدوري” move a share" in note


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


def test_a_mix_like_that_of_the_labels_is_not_corrected_by_their_noise(make_world):
    errors = []
    for seed in range(20):
        world = make_world(seed=seed)
        posteriors, truth = world.draw(EVEN, 3000)
        errors.append(abs(world.shares(posteriors).overall.share - true_shares(truth)).sum() / 2)
    assert np.mean(errors) < 0.025


def test_weights_count_in_a_share_and_a_group_with_none_counts_its_posts_equally(world):
    posteriors, by = np.eye(4)[[0, 1] * 200], ["x"] * 200 + ["y"] * 200
    result = world.shares(posteriors, by, weights=["3,000", "1000"] * 100 + [0, None] * 100)
    assert result.share[:, 0] == pytest.approx([0.75, 0.5], abs=0.01)
    assert result.posts.tolist() == [200, 200]
    assert result.notes[0].values == {"count": 200}


def test_a_long_stream_is_counted_by_the_period_that_is_chosen_for_it(world, monkeypatch):
    monkeypatch.setattr(groups, "MAX_GROUPS", 20)
    times = pl.datetime_range(datetime(2025, 1, 1), datetime(2025, 3, 31), "1h", eager=True)
    result = world.shares(world.draw(EVEN, len(times))[0], dates=times)
    assert (result.groups, result.posts[1]) == (["2025-01", "2025-02", "2025-03"], 28 * 24)


def test_topics_that_the_model_mixes_up_are_set_apart_again(make_world):
    def mixed_up(posteriors):
        logs = np.log(posteriors[:, :3]) @ [[1, 0.6, 0], [0.6, 1, 0], [0, 0, 1]]
        return np.pad(softmax(logs, axis=1), ((0, 0), (0, 1)))

    world = make_world(gap=2.5, labels=3000)
    held = world.model.held_out
    world.model = replace(world.model, held_out=replace(held, posteriors=mixed_up(held.posteriors)))
    posteriors, truth = world.draw([0.1, 0.6, 0.3], 5000)
    assert world.shares(mixed_up(posteriors)).overall.share == pytest.approx(true_shares(truth), abs=0.012)


def test_posts_as_doubtful_as_the_worst_labels_may_be_of_other_subjects(world):
    def with_doubt(posteriors, low, high):
        doubts = world.random.uniform(low, high, (len(posteriors), 1))
        return np.hstack([posteriors[:, :3] * (1 - doubts), doubts])

    held = world.model.held_out
    held = replace(held, posteriors=with_doubt(held.posteriors, 0, 0.1))
    world.model = replace(world.model, held_out=held, priors=np.array([0.3, 0.3, 0.3, 0.1]))
    like_the_labels = with_doubt(world.draw(EVEN, 1000)[0], 0, 0.1)
    assert world.shares(like_the_labels).overall.share[-1] < 0.02
    share, low, high = world.shares(
        np.vstack([like_the_labels, with_doubt(world.draw(EVEN, 3000)[0], 0.09, 0.1)])
    ).overall
    assert share[-1] > 0.1
    # No label says where "no topic" starts.
    assert high[-1] - low[-1] > 0.5
