import tomllib
from datetime import datetime
from importlib.resources import files

import numpy as np
import pytest

import ghirbal
from ghirbal.analysis.shares.result import CAVEATS
from ghirbal.errors import InputError
from ghirbal.report.trend_charts import TimeAxis
from ghirbal.report.trends import render_trends

MARKUP = "<img src=x>{0}"


def test_both_languages_have_every_phrase():
    phrases = tomllib.loads((files("ghirbal.report") / "templates/trends/phrases.toml").read_text("utf-8"))
    assert phrases["ar"].keys() == phrases["en"].keys() >= CAVEATS.keys()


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


def test_a_gap_in_time_breaks_the_line_and_thin_periods_are_left_out():
    axis = TimeAxis([datetime(2025, month, 1) for month in (1, 2, 3, 5)], "month", np.array([50, 50, 2, 50]))
    share = np.array([0.1, 0.2, 0.9, 0.3])
    chart = axis.chart(share, share - 0.05, share + 0.05)
    assert (chart.top, axis.left_out) == (0.4, 1)
    assert chart.line == "M10.00,75.0 30.00,50.0M90.00,25.0"
