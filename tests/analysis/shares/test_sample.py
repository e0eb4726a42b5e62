import numpy as np
import pandas as pd
import polars as pl
import pytest

import ghirbal
from ghirbal.analysis.shares import kept_posts
from ghirbal.analysis.shares.drawing import draw_at_random
from ghirbal.errors import InputError
from ghirbal.files import read_labelled
from ghirbal.model.model import Model

GROUPS, POSTS = 6, 500


def simulated(world, monkeypatch, posteriors, truth, rows, **options):
    monkeypatch.setattr(
        Model, "posteriors", lambda _, texts, always: posteriors[[int(text[5:]) for text in texts]]
    )
    return world.shares(posteriors, sample={world.text(row): "abc"[truth[row]] for row in rows}, **options)


@pytest.fixture
def survey(monkeypatch):
    """The shares of groups that each have a mix and a bias of the model, and the true ones."""

    def run(world, mixes, biases, labels=400):
        drawn = [world.draw(mix, POSTS) for mix in mixes]
        posteriors = np.vstack(
            [one * np.exp([*bias, 0]) for (one, _), bias in zip(drawn, biases, strict=True)]
        )
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        truth = np.concatenate([one for _, one in drawn])
        rows = world.random.choice(len(truth), labels, replace=False)
        result = simulated(
            world, monkeypatch, posteriors, truth, rows, by=np.arange(len(mixes)).repeat(POSTS)
        )
        return result, np.eye(4)[truth].reshape(len(mixes), POSTS, 4).mean(axis=1)

    return run


@pytest.mark.parametrize(("concentration", "bias"), [(100, 0.1), (1, 1.5)])
def test_intervals_hold_whether_groups_differ_a_little_or_a_lot(make_world, survey, concentration, bias):
    held, errors = [], []
    for seed in range(12):
        world = make_world(gap=1.2, seed=seed)
        mixes, biases = (
            world.random.dirichlet([concentration] * 3, GROUPS),
            world.random.normal(0, bias, (GROUPS, 3)),
        )
        result, truth = survey(world, mixes, biases)
        held.append(((result.low <= truth) & (truth <= result.high))[:, :3])
        errors.append(abs(result.share - truth)[:, :3])
    assert np.mean(held) > 0.85
    # Counting each group's 67 labels would be off by 4.3 points.
    assert np.mean(errors) < 0.036


def test_a_groups_own_labels_undo_the_models_bias_there(make_world, survey):
    result, truth = survey(
        make_world(gap=1.2), [[0.2, 0.4, 0.4]] * GROUPS, [[4, 0, 0]] + [[0, 0, 0]] * (GROUPS - 1)
    )
    assert result.share[0, 0] == pytest.approx(truth[0, 0], abs=0.1)
    assert result.changes == []


def test_an_answer_that_the_model_is_blind_to_is_not_overcounted(make_world, monkeypatch):
    errors = []
    for seed in range(5):
        world = make_world(gap=4, seed=seed)
        posteriors, truth = world.draw([0.4, 0.3, 0.3], 3_000)
        # To the model, the first answer's posts are a toss-up between the others.
        posteriors[truth == 0] = np.insert(
            world.random.dirichlet([0.3] * 2, (truth == 0).sum()), [0, 2], 0, 1
        )
        posteriors[:, 0] = 0
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        monkeypatch.setattr(Model, "posteriors", lambda *_, known=posteriors: known[:600])
        result = world.shares(posteriors, sample={world.text(row): "abc"[truth[row]] for row in range(600)})
        errors.append(result.overall.share[0] - np.mean(truth[:600] == 0))
    assert abs(np.mean(errors)) < 0.01


def test_the_labels_that_it_asks_for_give_about_the_margin(make_world, survey):
    def surveyed(labels, seed=0):
        return survey(
            make_world(gap=1.2, seed=seed), [[0.2, 0.4, 0.4]] * GROUPS, np.zeros((GROUPS, 3)), labels
        )[0]

    first = surveyed(200)
    reached = [surveyed(200 + surveyed(200, seed).labels_needed(2), seed).overall for seed in range(5)]
    assert np.mean([(high - low).max() / 2 for _, low, high in reached]) == pytest.approx(0.02, abs=0.003)
    assert first.labels_needed(10) == 0
    assert first.labels_needed(2, by_group=True) > first.labels_needed(2)


def test_a_file_that_is_all_labelled_gets_its_exact_shares(labelled_posts, monkeypatch):
    monkeypatch.setattr(kept_posts, "MOST_POSTS", 200)
    texts, labels = labelled_posts
    labels = [label if label != "health" else "no topic" for label in labels]
    result = ghirbal.shares([*texts, *[f"RT @a: {texts[0]}"] * 50], sample=(texts, labels))
    truth = [([*labels, *[labels[0]] * 50].count(topic or "no topic")) / 200 for topic in result.topics]
    assert np.array(result.overall) == pytest.approx(np.array([truth] * 3))


def test_sampled_posts_are_found_however_long_the_stream(make_world, survey, monkeypatch):
    monkeypatch.setattr(kept_posts, "MOST_POSTS", 500)
    assert survey(make_world(), [[0.2, 0.4, 0.4]] * GROUPS, np.zeros((GROUPS, 3)))[0].labels == 400


@pytest.mark.parametrize(
    "form",
    [
        lambda texts, labels: [pl.Series(texts), np.array(labels)],
        lambda texts, labels: dict(zip(texts, labels, strict=True)),
        lambda texts, labels: zip(texts, labels, strict=True),
        lambda texts, labels: {"text": texts, "label": labels},
        lambda texts, labels: pl.DataFrame({"id": range(len(texts)), "Text": texts, "label": labels}),
        lambda texts, labels: pd.DataFrame({"stance": labels, "tweet": texts}),
        lambda texts, labels: pd.Series([one for label in labels for one in (label, None)]),
        lambda texts, labels: "sample.csv",
        lambda texts, labels: read_labelled("sample.csv"),
    ],
)
def test_a_sample_may_come_in_any_usual_form(labelled_posts, keyword_rows, tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    texts, labels = (column[::2] for column in labelled_posts)
    pl.DataFrame({"text": texts, "label": labels}).write_csv("sample.csv")
    model = ghirbal.train(*keyword_rows)
    plain, other = (
        ghirbal.shares(labelled_posts[0], model, sample=one) for one in ((texts, labels), form(texts, labels))
    )
    assert (other.labels, other.model) == (len(texts), model)
    assert other.share == pytest.approx(plain.share)


def test_texts_that_are_not_in_the_file_are_counted_and_named(labelled_posts):
    texts, labels = labelled_posts
    result = ghirbal.shares(texts[2:], sample=(texts[::2], labels[::2]))
    (note,) = (note for note in result.notes if note.kind == "not_in_file")
    assert (note.values["count"], result.labels) == (1, 74)
    assert texts[0][:30] in note


def test_blank_labels_are_counted_or_if_they_may_mean_no_topic_refused(labelled_posts):
    texts, labels = (np.random.default_rng(0).permutation(column)[:100].tolist() for column in labelled_posts)
    unfinished = ghirbal.shares(labelled_posts[0], sample=(texts, labels[:70] + [None] * 30))
    assert any("no label, and were left out: 30" in note for note in unfinished.notes)
    scattered = [label if label in ("sports", "health") else "" for label in labels]
    with pytest.raises(InputError, match="write “no topic” in them"):
        ghirbal.shares(labelled_posts[0], sample=(texts, scattered))


def test_much_copied_posts_do_not_speak_for_those_that_were_not_drawn(make_world, monkeypatch):
    errors = []
    for seed in range(10):
        world = make_world(gap=0.7, seed=seed)
        posteriors, truth = world.draw([0.2, 0.4, 0.4], 2_000)
        copies = np.where((truth == 0) & (np.arange(len(truth)) < 400), 100, 1)
        drawn = world.random.permutation(np.arange(len(truth)).repeat(copies))
        result = simulated(
            world, monkeypatch, posteriors, truth, list(dict.fromkeys(drawn))[:300], copies=copies
        )
        errors.append(result.overall.share[0] - copies[truth == 0].sum() / copies.sum())
    assert abs(np.mean(errors)) < 0.01


def test_uneven_weights_take_more_labels_than_even_ones_would(make_world, monkeypatch):
    world = make_world(gap=1.0)
    posteriors, truth = world.draw([1 / 3] * 3, 4_000)
    weights = np.where(np.arange(len(truth)) % 100 == 99, 1_000, 1)
    first = simulated(world, monkeypatch, posteriors, truth, range(400), weights=weights)
    more = simulated(
        world, monkeypatch, posteriors, truth, range(400 + first.labels_needed(4)), weights=weights
    )
    assert (more.overall.high - more.overall.low).max() / 2 < 0.055


def test_a_change_that_only_the_model_sees_is_seldom_told(make_world, monkeypatch):
    alarms = 0
    for seed in range(20):
        world = make_world(gap=1.0, seed=seed)
        posteriors, truth = world.draw([1 / 3] * 3, 3_000)
        posteriors *= np.exp(np.eye(3, 4)).repeat(1_000, axis=0)
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        months = np.repeat(["2025-01-05", "2025-02-05", "2025-03-05"], 1_000)
        alarms += bool(
            simulated(
                world, monkeypatch, posteriors, truth, range(0, 3_000, 10), by="month", dates=months
            ).changes
        )
    assert alarms <= 3


@pytest.mark.parametrize(("prefix", "kind"), [("", "seen_sample"), ("my ", "other_topics")])
def test_a_model_that_cannot_judge_the_sample_gives_way(labelled_posts, prefix, kind):
    texts = labelled_posts[0]
    labels = np.random.default_rng(0).choice(["x", "y"], len(texts)).tolist()
    model = ghirbal.train(texts[:90], labels[:90])
    result = ghirbal.shares(texts, model, sample=(texts[:90], [prefix + label for label in labels[:90]]))
    assert result.model is not model
    assert kind in [note.kind for note in result.notes]


def test_several_topics_a_post(labelled_posts):
    texts, labels = labelled_posts
    pairs = np.random.default_rng(0).integers(len(texts), size=(600, 2))
    posts, topics = (
        [f"{texts[a]} {texts[b]}" for a, b in pairs],
        [sorted({labels[a], labels[b]}) for a, b in pairs],
    )
    result = ghirbal.shares(posts, sample=(posts[:200], topics[:200]))
    truth = [np.mean([topic in row for row in topics]) for topic in result.topics]
    assert result.overall.share == pytest.approx(truth, abs=0.04)


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        ({"نص": "a"}, "at least 20"),
        ({"نص": None}, "no post"),
        (3, "from this int"),
        ((["نص"], ["a", "b"]), "1 texts and 2 labels"),
        (pl.DataFrame({"a": [1], "b": [2], "c": [3]}), "columns a, b, c"),
        ({f"خبر {number}": "ab"[number % 2] for number in range(30)}, "None of the sample's posts"),
    ],
)
def test_a_bad_sample_names_its_fault(sample, message):
    with pytest.raises(InputError, match=message):
        ghirbal.shares(["نص"], sample=sample)


def test_a_draw_is_even_has_no_copies_and_can_be_extended():
    frame = pl.DataFrame({"text": ["نسخة"] * 500 + ["@a"] * 500 + [f"نص{row}" for row in range(4000)]})
    small, large = (
        draw_at_random(frame.with_row_index().iter_slices(step), "text", size)
        for step, size in ((70, 50), (900, 400))
    )
    assert large.head(50).equals(small)
    assert (large["index"] < 1000).sum() == 1
    assert large["index"].mean() == pytest.approx(3000, abs=150)


def test_groups_with_few_labels_still_follow_what_the_model_sees_in_them(make_world, survey):
    world = make_world(gap=1.2)
    result, truth = survey(world, world.random.dirichlet([1] * 3, 40), np.zeros((40, 3)), labels=200)
    assert abs(result.share - truth)[:, :3].mean() < 0.06


def test_groups_that_seem_alike_keep_some_doubt(make_world, survey):
    result = survey(make_world(gap=1.2), [[0.2, 0.4, 0.4]] * 20, np.zeros((20, 3)), labels=1000)[0]
    assert np.mean((result.high - result.low)[:, 1]) > 0.125
