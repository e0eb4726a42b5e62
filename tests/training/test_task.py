import pickle
from pathlib import Path

import numpy as np
import pytest

import ghirbal
from ghirbal.errors import InputError
from ghirbal.model.task import Task

ROOT = Path(__file__).parents[2]
TALK = ["يا ناس والله مشتاق لكم كلكم", "هههههههه موتني ضحك", "ليش ما ترد علي يا أخي"]
NAMES = [(0, 1), (1, 2), ("no", "yes"), ("spam", "ham"), ("dialect", "other"), ("negative", "positive")]


@pytest.fixture(scope="module")
def two_topics(labelled_posts):
    texts, labels = np.array(labelled_posts)
    kept = np.isin(labels, ["sports", "health"])
    return texts[kept].tolist(), (labels[kept] == "sports").tolist()


@pytest.mark.parametrize("names", NAMES)
def test_topics_are_open_whatever_their_names(two_topics, names):
    model = ghirbal.train(two_topics[0], [names[is_sports] for is_sports in two_topics[1]])
    assert model.task == Task(open=True)
    assert model.predict(TALK).no_topic.all()


@pytest.mark.parametrize("names", [("a", "b"), ("sports", "health")])
def test_opinions_are_closed_whatever_their_names(names):
    things = ["الفندق", "المطعم", "الخدمة", "الغرفة", "التوصيل", "المنتج"]
    verdicts = zip((["ممتاز", "رائع", "جميل جدا"], ["سيء", "رديء", "مقرف جدا"]), names, strict=True)
    rows = [(f"كان {thing} {word}", name) for words, name in verdicts for word in words for thing in things]
    model = ghirbal.train(*zip(*rows, strict=True))
    assert model.task == Task(open=False, opinions=True)
    assert None not in model.predict([*TALK, "اجتمع البرلمان لمناقشة الميزانية"]).labels


def test_a_label_with_no_subject_of_its_own_takes_in_any_text(two_topics):
    talk = (ROOT / "scripts/everyday_talk.txt").read_text("utf-8").splitlines()[:80]
    model = ghirbal.train(two_topics[0] + talk, [*map(str, two_topics[1]), *["x"] * len(talk)])
    assert not model.task.open
    assert model.predict(TALK).labels == ["x"] * len(TALK)


def test_keywords_for_opinions_heed_negation():
    model = ghirbal.train(["ممتاز رائع حلو جميل", "سيء فاشل رديء زفت"], ["positive", "negative"])
    assert model.task == Task(open=False, opinions=True, keywords=True)
    assert model.predict(["حلو", "غير ممتاز", "مش حلو", "مش سيء"]).labels == [
        "positive",
        "negative",
        "negative",
        "positive",
    ]


def test_the_option_overrules_and_the_file_remembers(two_topics):
    model = pickle.loads(pickle.dumps(ghirbal.train(*two_topics, task="closed", precision=0.8)))
    assert model.task == Task(open=False, precision=0.8)
    assert None not in model.predict(TALK).labels
    assert ghirbal.train(*two_topics, **model.task.options()).task == model.task


@pytest.mark.parametrize(
    ("task", "message"),
    [("shut", "not understood"), ("open,closed", "not understood"), ("closed", "cannot be closed")],
)
def test_a_task_that_cannot_be_is_refused(task, message):
    with pytest.raises(InputError, match=message):
        ghirbal.train(["مباراة دوري"], ["sports"], task=task)


@pytest.mark.parametrize(("precision", "promised"), [(0.95, 0.95), (0.99, None)])
def test_refining_keeps_the_precision_asked_for(keyword_rows, labelled_posts, precision, promised):
    refined = ghirbal.refine(ghirbal.train(*keyword_rows, precision=precision), *labelled_posts)
    assert (refined.task.precision, refined.summary["promised_precision"]) == (precision, promised)


def test_a_correction_to_no_topic_opens_a_closed_task(two_topics):
    refined = ghirbal.refine(ghirbal.train(*two_topics, task="closed"), TALK, [ghirbal.NO_TOPIC] * len(TALK))
    assert refined.task.open
    assert refined.predict(TALK).no_topic.all()


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("v1/auto", Task(open=False)),
        ("v2/auto", Task(open=True)),
        ("v2/several", Task(open=True, several=True)),
        ("v2/opinions", Task(open=False, keywords=True)),
    ],
)
def test_older_files_show_their_task(name, task):
    assert ghirbal.load(ROOT / f"tests/fixtures/models-{name}.ghirbal").task == task
