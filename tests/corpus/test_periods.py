import re
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from ghirbal.corpus.periods import Calendar, span_label

START = datetime(2025, 3, 5, 9)


def spaced(count, **step):
    return [START + timedelta(**step) * place for place in range(count)]


@pytest.mark.parametrize(
    ("times", "period"),
    [
        (spaced(2400, minutes=1), "hour"),
        (spaced(2400, minutes=30), "day"),
        (spaced(2400, hours=3), "week"),
        (spaced(2400, hours=12), "month"),
        (spaced(30_000, minutes=1), "day"),
        (spaced(20, days=1), "week"),
        (spaced(1, days=1), "hour"),
        ([datetime(2025, 3, 5)] * 50, "day"),
    ],
)
def test_the_period_is_the_shortest_that_the_posts_can_bear(times, period):
    calendar = Calendar.of(pl.Series(times))
    assert (calendar.period, calendar.posts.sum(), calendar.outside) == (period, len(times), 0)


def test_batches_are_not_cut_at_the_hours_of_their_collection():
    batches = spaced(12, hours=8)
    assert Calendar.of(pl.Series(batches), posts=np.full(12, 500)).period == "day"


def test_a_stray_sets_no_scale_and_is_counted():
    times = pl.Series([datetime(2014, 4, 1), None, *spaced(480, minutes=30)])
    calendar = Calendar.of(times)
    assert (calendar.period, calendar.first, calendar.outside) == ("day", START, 1)
    assert calendar.places(times)[:3].tolist() == [-1, -1, 0]
    assert calendar.notes()[0].values == {"count": 1}
    assert Calendar.of(times, since=datetime(2014, 1, 1)).outside == 0


def test_missing_days_are_named_but_not_the_quiet_days_of_a_thin_file():
    days = pl.Series([day for day in spaced(10, days=1) if day.day not in (8, 9, 12)])
    busy = Calendar.of(days, posts=np.full(7, 100))
    assert busy.gaps() == [(3, 4), (7, 7)]
    assert busy.notes() == ["There are no posts for: 8 to 9 Mar 2025, 12 Mar 2025."]
    assert Calendar.of(days, "day").notes() == []


def test_a_week_is_labelled_by_its_days_and_starts_with_the_first_post():
    calendar = Calendar.of(pl.Series(spaced(30, days=1)), "week")
    assert (calendar.keys()[0], calendar.label(0)) == ("2025-03-03", "5 to 9 Mar 2025")
    assert re.sub("[\u2068\u2069]", "", calendar.label(4).arabic) == "31 مارس إلى 3 أبريل 2025"
    assert span_label(datetime(2024, 3, 5), datetime(2025, 3, 5)) == "5 Mar 2024 to 5 Mar 2025"


def test_limits_hold_even_with_no_post_inside():
    times = pl.Series(spaced(100, days=1))
    assert len(Calendar.of(times, "hour", until=datetime(8000, 1, 1), most=400)) <= 400
    assert Calendar.of(times, since=datetime(2030, 1, 1)).outside == 100
