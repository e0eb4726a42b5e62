from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import ghirbal
from ghirbal.corpus.periods import Calendar
from ghirbal.errors import InputError
from ghirbal.report.briefing import render_briefing
from ghirbal.report.matches import write_matches
from ghirbal.report.time_charts import TimeAxis
from ghirbal.report.trend_data import gather_trends
from ghirbal.report.trends import render_trends

MARKUP = "<img src=x>{0}"


def test_users_text_stays_text(auto_model, labelled_posts):
    texts, labels = labelled_posts
    groups = [MARKUP if label == "health" else "other" for label in labels]
    result = ghirbal.shares([MARKUP + text for text in texts], auto_model.renamed({"health": MARKUP}), groups)
    page = render_trends(result, MARKUP)
    assert "<img" not in page
    assert "<bdi>&lt;img src=x&gt;{0}</bdi>" in page
    assert "Where the groups differ" in page
    with pytest.raises(InputError, match="en or ar"):
        render_trends(result, language="fr")


def test_quoted_posts_lose_their_numbers_and_addresses(auto_model, labelled_posts):
    texts, labels = labelled_posts
    contact = "<LF>0501234567 name@mail.com #واتس_0501234567"
    posts = [text + contact * (label == "health") for text, label in zip(texts, labels, strict=True)]
    page = render_trends(ghirbal.shares(posts, auto_model))
    assert "••• •••" in page
    assert not any(private in page for private in ("1234567", "mail.com", "LF&gt;"))


def test_so_does_an_advert_that_a_briefing_quotes(labelled_posts):
    posts = [*labelled_posts[0], *["عرض خاص على العطور توصيل مجاني للطلب واتساب 0501234567"] * 20]
    page = render_briefing(ghirbal.stories(posts), ghirbal.shares(posts))
    assert "العطور" in page and "1234567" not in page


def test_groups_that_are_phone_numbers_are_masked(auto_model, labelled_posts, tmp_path):
    texts, labels = labelled_posts
    senders = ["+966 55 123 4501" if label == "health" else "+966 55 123 4502" for label in labels]
    write_matches(ghirbal.find(texts[:3], texts, by=senders), tmp_path / "found.html")
    trends = render_trends(ghirbal.shares(texts, auto_model, senders))
    for page in (trends, (tmp_path / "found.html").read_text()):
        assert "•••501" in page and "•••502" in page and "55 123" not in page


def test_the_report_on_added_topics_names_them():
    texts = pl.read_csv(Path(__file__).parents[2] / "examples/export.csv")["text"]
    found = ghirbal.discover(texts, model=ghirbal.load())
    notes = gather_trends(ghirbal.shares(texts, found.model), found).notes
    assert "they were added" in notes[0] and found.topics[-1].name in notes[0]


def test_only_a_topic_of_the_model_is_described(auto_model, labelled_posts):
    with pytest.raises(InputError, match='no topic "weather"'):
        ghirbal.shares(labelled_posts[0], auto_model).describe("weather")


def test_a_gap_in_time_breaks_the_line():
    axis = TimeAxis(Calendar.of(pl.Series([datetime(2025, month, 1) for month in (1, 5)]), "month"))
    share = np.array([0.1, 0.2, 0.3])
    chart = axis.steps(np.array([[0, 0], [1, 2], [4, 4]]), share, share - 0.05, share + 0.05)
    assert chart.top == 0.4
    assert chart.line == "M0.00,75.0 20.00,75.0 20.00,50.0 60.00,50.0M80.00,25.0 100.00,25.0"


def test_thin_periods_are_drawn_together_and_a_stray_sets_no_axis(auto_model, labelled_posts):
    texts = labelled_posts[0]
    days = [f"2025-03-{1 + place % 30:02}" for place in range(len(texts))]
    trends = gather_trends(ghirbal.shares([*texts, texts[0]], auto_model, "day", [*days, "2014-01-01"]))
    assert trends.span == "1 to 30 Mar 2025"
    assert trends.cards[0].chart.line.count(",") == 2 * 5
    assert {"strays", "pooled"} <= {note.kind for note in [*trends.notes, *trends.chart_notes]}


def test_a_rise_names_its_story_and_the_missing_days_are_told(auto_model, labelled_posts):
    texts, labels = labelled_posts
    words = " ".join(text for text, label in zip(texts, labels, strict=True) if label == "health").split()
    random, story = np.random.default_rng(0), ["وباء", "الكوليرا", "مستشفيات", "تعز"]
    news = [" ".join(random.permutation([*story, *random.choice(words, 4)])) for _ in range(90)]
    days = ["2025-01-01"] * len(texts) + ["2025-01-04"] * (len(texts) + len(news))
    result = ghirbal.shares([*texts, *texts, *news], auto_model, "day", days)
    assert "الكوليرا" in result.changes[0].stories[0].story.headline
    page = render_trends(result)
    assert "Stories behind it" in page
    assert "no posts for: 2 to 3 Jan 2025" in page
