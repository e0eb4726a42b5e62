import numpy as np
import pytest

import ghirbal
from ghirbal.analysis.shares import kept_posts

EVEN = [1 / 3] * 3
DAYS = np.repeat([f"2025-01-0{day}" for day in range(1, 7)], 200)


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


def test_a_change_of_a_point_is_not_told_however_certain(make_world):
    before, after = [0.485, 0.5, 0.015], [0.485, 0.495, 0.02]
    assert not make_world(gap=6).over_days([before, after], 40_000).changes


def test_a_group_unlike_the_rest_is_named(world):
    posteriors = np.vstack([world.draw(mix, 500)[0] for mix in (EVEN, EVEN, [0.8, 0.1, 0.1])])
    top = world.shares(posteriors, np.repeat(["x", "y", "z"], 500)).changes[0]
    assert (top.topic, top.after.first, top.before.first) == ("a", "z", None)


def test_a_weak_model_alone_compares_no_groups(make_world):
    world = make_world(gap=1.0)
    posteriors = world.draw(EVEN, 4_000)[0] * np.exp([[4, 0, 0, 0], [0, 0, 0, 0]]).repeat(2_000, axis=0)
    result = world.shares(posteriors / posteriors.sum(axis=1, keepdims=True), np.repeat(["x", "y"], 2_000))
    assert not result.changes and "no difference is told" in result.notes[-1]


def test_a_rise_comes_with_its_own_words_and_hashtags(auto_model, labelled_posts):
    texts = labelled_posts[0]
    health = [text for text, label in zip(*labelled_posts, strict=True) if label == "health"]
    words, random = " ".join(health).split(), np.random.default_rng(0)
    news = [
        f"{' '.join(random.choice(words, 8))} جائحة {random.choice(words)} #خليك_بالبيت" for _ in range(90)
    ]
    days = ["2025-01-01"] * len(texts) + ["2025-02-01"] * (len(texts) + len(news))
    rise = ghirbal.shares([*texts, *texts, *news], auto_model, "month", days).changes[0]
    assert (rise.topic, rise.hashtags) == ("health", ["#خليك_بالبيت"])
    assert "جائحة" in rise.words
    assert "جائحة" in rise.examples[0]


def test_changes_come_in_order_of_time_each_with_the_days_that_it_took(world):
    calm = [0.05, 0.05, 0.9]
    mixes = [calm] * 3 + [[0.05, 0.25, 0.7]] * 2 + [[0.3, 0.25, 0.45], [0.7, 0.25, 0.05]]
    rises = [change for change in world.over_days(mixes, 1500).changes if change.rose]
    assert [(rise.topic, rise.when, rise.after.label) for rise in rises] == [
        ("b", "4 Jan 2025", "4 to 7 Jan 2025"),
        ("a", "6 to 7 Jan 2025", "7 Jan 2025"),
    ]
    assert rises[1].after.posts == 1500


def test_ten_posts_make_no_rise(world):
    posteriors = np.vstack([world.draw([0.03, 0.5, 0.47], 300)[0], np.eye(4)[[0] * 10]])
    result = world.shares(posteriors, "day", ["2025-01-01"] * 300 + ["2025-01-02"] * 10)
    assert all(change.after.posts >= 30 for change in result.changes)


def test_a_mix_that_jitters_from_day_to_day_has_no_changes(world):
    assert len(world.over_days(world.random.dirichlet([30] * 3, 40), 1000).changes) <= 1


@pytest.mark.parametrize("kept", [100_000, 100])
def test_a_much_retweeted_post_is_told_as_that_post_and_not_as_a_rise(world, monkeypatch, kept):
    monkeypatch.setattr(kept_posts, "MOST_POSTS", kept)
    posteriors, copies = world.draw(EVEN, len(DAYS))[0], np.ones(len(DAYS), int)
    posteriors[500], copies[500] = [1, 0, 0, 0], 300
    result = world.shares(posteriors, "day", DAYS, copies)
    (jump,) = result.jumps
    assert result.changes == []
    assert (jump.topic, jump.group, jump.copies, jump.text) == ("a", "2025-01-03", 300, world.text(500))
    assert result.share[2, 0] > 0.65


def test_a_real_rise_is_told_though_a_retweeted_post_blurs_the_shares(world):
    posteriors = np.vstack([world.draw(mix, 600)[0] for mix in ([0.1, 0.45, 0.45], [0.35, 0.3, 0.35])])
    copies = np.ones(len(DAYS), int)
    posteriors[900], copies[900] = [0.2, 0.7, 0.1, 0], 300
    assert world.shares(posteriors, "day", DAYS, copies).changes[0].topic == "a"


def test_posts_with_no_words_are_not_one_post(auto_model, labelled_posts):
    assert ghirbal.shares([*labelled_posts[0], *["https://t.co/a", None] * 100], auto_model).jumps == []


def test_a_heavy_post_is_a_jump_too(world):
    posteriors, likes = world.draw(EVEN, len(DAYS))[0], np.ones(len(DAYS))
    posteriors[500], likes[500] = [1, 0, 0, 0], 5000
    for result in (
        world.shares(posteriors, "day", DAYS, weights=likes),
        world.shares(posteriors, DAYS, weights=likes),
    ):
        assert (result.changes, [jump.group for jump in result.jumps]) == ([], ["2025-01-03"])


def test_near_repeats_are_no_evidence_either(auto_model, labelled_posts):
    texts = labelled_posts[0]
    campaign = [f"{texts[0]} #وسم{number % 40}" for number in range(200)]
    days = ["2025-01-01"] * len(texts) + ["2025-02-01"] * (len(texts) + len(campaign))
    result = ghirbal.shares([*texts, *texts, *campaign], auto_model, "month", days)
    assert (result.changes, [jump.copies for jump in result.jumps]) == ([], [201])


def test_a_models_bias_in_one_group_is_not_called_a_difference(make_world):
    world = make_world(labels=5000)
    posteriors = world.draw(EVEN, 20_000)[0]
    posteriors[:10_000, 0] *= 1.7
    result = world.shares(posteriors / posteriors.sum(axis=1, keepdims=True), np.repeat(["x", "y"], 10_000))
    assert result.share[0, 0] > result.share[1, 0] + 0.05
    assert result.changes == []


def test_each_value_of_a_column_is_followed_over_time(world):
    mixes = [EVEN, EVEN, EVEN, [0.8, 0.1, 0.1]]
    posteriors = np.vstack([world.draw(mix, 400)[0] for mix in mixes])
    months, cities = np.repeat(["2025-01-09", "2025-02-09"] * 2, 400), np.repeat(["x", "y"], 800)
    result = world.shares(posteriors, ("month", cities), months)
    assert {change.within for change in result.changes} == {"y"}
    assert (result.changes[0].topic, result.changes[0].when) == ("a", "Feb 2025")
    assert result.to_polars().select("group", "value", "period").row(-1) == ("y, 2025-02", "y", "2025-02")


def test_a_topic_does_not_change_just_because_it_is_mistaken_for_one_that_does(world):
    changes = world.over_days([[0.45, 0.1, 0.45], [0.88, 0.1, 0.02]], 20_000).changes
    assert {change.topic for change in changes} == {"a", "c"}
