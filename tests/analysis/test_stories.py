import json
import random
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import ghirbal
from ghirbal.analysis.stories import briefing, linking
from ghirbal.analysis.stories.sections import details
from ghirbal.errors import InputError, LimitError
from ghirbal.features.lexicon import packaged_lexicon

START = datetime(2025, 3, 1, 9)
OUTLETS = ["alif", "ba", "jim", "dal", "ha"]
FLOOD = "سيول {0} تغرق الشوارع|أمطار غزيرة وسيول في {0}|إنقاذ عالقين من سيول {0}|ضحايا في سيول {0}"
LEAD = "أعلنت وزارة الداخلية مقتل رجال أمن حين فجر انتحاري حزاما ناسفا أثناء صلاة الظهر"
BLAST = "تفجير مسجد الفرقان يقتل مصلين|تشييع شهداء تفجير مسجد الفرقان|إدانات لتفجير مسجد الفرقان"


@pytest.fixture(scope="module")
def noise():
    """Gives a few words that have nothing to do with one another."""
    words = packaged_lexicon().words.take(np.arange(3_000, 30_000))
    words, chance = words.take(words.is_arabic()).tolist(), random.Random(0)
    return lambda count: " ".join(chance.sample(words, count))


@pytest.fixture(scope="module")
def happening(noise):
    def posts(wordings, day, count=12, hours=1.0, source=None):
        wordings = wordings.split("|")
        return [
            (
                f"{wordings[post * len(wordings) // count]} {noise(2)}",
                START + timedelta(days=day, hours=post * hours),
                source or OUTLETS[post % len(OUTLETS)],
            )
            for post in range(count)
        ]

    return posts


@pytest.fixture(scope="module")
def background(noise):
    """Forty days of posts on nothing."""
    return [(noise(8), START + timedelta(hours=post * 0.8), OUTLETS[post % 5]) for post in range(1_200)]


def stories(posts, **options):
    return ghirbal.stories(*zip(*posts, strict=True), **options)


def test_a_happening_is_one_story_though_its_wording_moves(happening, background):
    posts = happening(BLAST, 10, 30, hours=2)
    (story,) = found = stories(posts + background)
    assert story.rows.tolist() == list(range(30)) and story.broke_out
    assert found.labels == [story.id] * 30 + [None] * len(background)
    assert story.title in [text for text, _, _ in posts[:15]]
    assert (story.began, story.last_seen) == (posts[0][1], posts[-1][1])
    assert story.counts == {"2025-03-11": 8, "2025-03-12": 12, "2025-03-13": 10}
    assert story.peaked == datetime(2025, 3, 12)
    assert story.first_source == "alif" and story.sources[0] == ("alif", 6)
    assert {"مسجد", "الفرقان"} <= set(story.words)


def test_floods_in_two_countries_in_one_week_are_two_stories(happening, background):
    found = stories(
        happening(FLOOD.format("الأردن"), 10) + happening(FLOOD.format("الكويت"), 13) + background
    )
    assert sorted(story.rows.tolist() for story in found) == [list(range(12)), list(range(12, 24))]


def test_the_same_words_a_month_later_are_another_story(happening, background):
    found = stories(happening(BLAST, 3) + happening(BLAST, 36) + background)
    assert sorted(story.began.day for story in found) == [4, 6]


def test_a_long_post_with_the_keys_joins_while_the_story_runs(happening, background, noise):
    long = [(f"{noise(30)} سيول الأردن", START + timedelta(days=day, hours=5), "ba") for day in (10, 30)]
    found = stories(long + happening(FLOOD.format("الأردن"), 10) + background)
    assert found.labels[:2] == [found[0].id, None]


def test_unrelated_posts_and_small_talk_make_no_story(background):
    talk = [(f"صباح الخير يا {name}", START, "ba") for name in ["حبيبي", "حلو", "قلبي", "جميل"] * 4]
    found = stories(background + talk)
    assert not found and set(found.labels) == {None}
    assert found.summary.startswith("No stories")


def test_shuffled_dates_give_no_outbreak(happening, background):
    texts, dates, sources = map(list, zip(*happening(BLAST, 10, 90, 0.2), *background, strict=True))
    random.Random(0).shuffle(dates)
    found = ghirbal.stories(texts, dates, sources)
    assert found and not any(story.broke_out for story in found)


def test_a_day_of_heavy_collection_makes_no_news(happening, background, noise):
    batch = [(noise(8), START + timedelta(days=10), OUTLETS[post % 5]) for post in range(3_000)]
    assert stories(happening(BLAST, 10) + background)[0].broke_out
    assert not stories(happening(BLAST, 10) + background + batch)[0].broke_out


def test_routine_series_and_one_sources_batch_come_after_a_small_outbreak(happening, background):
    market = happening("مؤشر سوق الأسهم يغلق عند نقطة", 0, 160, hours=6)
    batch = happening("وظائف شاغرة في جامعة نجران", 20, 40, hours=0.01, source="dal")
    first, *others = stories(happening(BLAST, 10, 9) + market + batch + background)
    assert first.rows[0] == 0 and first.broke_out
    assert len(others) >= 2 and not any(story.broke_out for story in others)


def test_a_large_story_that_runs_through_a_short_file_leads_it(happening, background):
    posts = happening(BLAST, 0, 60, hours=0.6) + happening(FLOOD.format("الأردن"), 1, 6)
    assert "الفرقان" in stories(posts + background[:48])[0].title


def test_a_much_retweeted_post_is_a_story_of_one_post(background):
    post = "الصيدلية رفضت صرف الأنسولين لوالدي"
    copies = [(f"RT @a: {post}", START + timedelta(days=5, seconds=n), f"user{n}") for n in range(1_000)]
    (story,) = stories(copies + background)
    assert (story.posts, story.distinct_posts, story.size) == (1_000, 1, "one post, 1,000 times")
    assert story.headline == post and story.broke_out


def test_footers_join_nothing(background):
    footer = "\nتابعونا على قناة الميدان الإخبارية عبر تيليجرام ليصلكم كل جديد"
    found = stories(
        [(text + footer * (200 < row < 230), *rest) for row, (text, *rest) in enumerate(background)]
    )
    assert not found and any("قناة الميدان" in note for note in found.notes)


def test_a_signature_of_one_word_joins_nothing(background, noise):
    batch = [(f"{noise(4)} #الميدان", START + timedelta(days=20, minutes=post), None) for post in range(60)]
    found = stories(background + batch)
    assert not found and "“#الميدان” in 60 posts" in found.notes[-1]


def test_a_footer_does_not_decide_a_storys_topic(happening, background):
    posts = happening(FLOOD.format("الأردن"), 10) + background
    footed = [(f"{text} | تابعوا مباريات الدوري وأهداف كرة القدم", *rest) for text, *rest in posts]
    assert stories(footed)[0].topic == stories(posts)[0].topic == "environment"


def test_a_file_that_is_all_on_one_happening_has_its_story(noise):
    posts = [
        (f"{noise(3)} سيول الأردن {noise(3)}", START + timedelta(minutes=9 * post), None)
        for post in range(40)
    ]
    assert stories(posts)[0].posts > 30


def test_an_advert_that_is_left_out_is_quoted(background):
    advert = "عرض خاص على العطور توصيل مجاني اطلب الآن عبر واتساب"
    found = stories([(advert, START, None)] * 50 + background)
    assert not found and f"50, such as «{advert}»" in found.notes[-1]


def test_a_headline_has_no_signature_or_footer(happening, background):
    posts = happening(BLAST, 10) + background
    framed = "شبكة الميدان | {}\nتابعونا على قناة الميدان الإخبارية عبر تيليجرام"
    (story,) = stories([(framed.format(text), *rest) for text, *rest in posts])
    assert story.title == framed.format(story.headline)


def test_ids_hold_when_days_are_added_and_rows_are_reordered(happening, background):
    posts = happening(BLAST, 10, 30, hours=4) + happening(FLOOD.format("الأردن"), 20) + background
    earlier, later = stories([post for post in posts if post[1].day < 13]), stories(posts[::-1])
    assert earlier[0].posts < 30 and {story.id: story.posts for story in later}[earlier[0].id] == 30


def test_parts_and_a_full_ring_change_nothing(happening, background, monkeypatch):
    posts = happening(BLAST, 10, 30) + happening(FLOOD.format("الأردن"), 30) + background
    whole = stories(posts).records()
    monkeypatch.setattr(linking, "POSTS_AT_ONCE", 37)
    monkeypatch.setattr(linking, "OPEN_POSTS", 100)
    assert stories(posts).records() == whole


def test_since_tells_what_is_new_what_grew_and_what_faded(happening, background):
    truce = "بدء الهدنة الإنسانية في اليمن"
    posts = happening(BLAST, 38) + happening(FLOOD.format("الأردن"), 36) + happening("غرق مركب في النيل", 5)
    posts += happening(truce, 36, 2) + happening(truce, 38, 20, hours=0.5)
    found = stories(posts + background, since=date(2025, 4, 8))
    told = {int(story.rows[0]): (story.status, story.posts_since) for story in found}
    assert told == {0: ("new", 12), 12: ("faded", 0), 24: ("quiet", 0), 36: ("grew", 20)}


def test_since_says_when_nothing_came_before(happening):
    found = stories(happening(BLAST, 10), since="2025-03-11")
    assert "There are no posts before 11 Mar 2025, so every story counts as new" in found.notes[0]
    assert "12 since 11 Mar 2025" in details(found[0], found)


def test_since_may_be_in_the_posts_own_zone_alone(happening):
    posts = [(text, f"{time}+03:00", source) for text, time, source in happening(BLAST, 10)]
    assert stories(posts, since="2025-03-11 12:00+03:00")[0].posts_since == 9
    with pytest.raises(InputError, match="is in UTC"):
        stories(posts, since="2025-03-11T09:00Z")


def test_days_with_no_times_cannot_tell_who_was_first(happening):
    found = stories([(text, time.date(), source) for text, time, source in happening(BLAST, 10)])
    assert found[0].first_source is None and found.notes[0].startswith("The posts all fall in 11 Mar 2025")


def test_a_story_of_one_source_says_so(happening):
    found = stories(happening(BLAST, 10, source="dal"))
    assert details(found[0], found)[-1] == "only in dal"


def test_stop_words_in_one_string_are_words(happening):
    posts = happening(BLAST, 10)
    assert "الفرقان" in stories(posts)[0].words
    assert "الفرقان" not in stories(posts, stop_words="عاجل الفرقان")[0].words


def test_missing_days_are_named(happening, background):
    found = stories(
        [post for post in background if post[1].date() not in (date(2025, 3, 7), date(2025, 3, 8))]
    )
    assert found.notes == ["There are no posts for: 7 to 8 Mar 2025."]


def test_undated_posts_give_stories_by_size(happening, background):
    posts = happening(FLOOD.format("الأردن"), 0) + happening(BLAST, 0, 21) + background
    found = ghirbal.stories([text for text, _, _ in posts])
    assert [story.posts for story in found] == [21, 12]
    assert found[0].began is None and not found[0].broke_out and "order of size" in found.notes[0]


def test_posts_with_no_date_or_a_stray_one_stay_in_their_story(happening, background):
    posts = happening(BLAST, 10)
    posts += [(posts[0][0] + " اليوم", None, None), (posts[3][0], datetime(1970, 1, 1), "ba")]
    (story,) = stories(posts + background)
    assert story.posts == 14 and sum(story.counts.values()) == 12 and story.began == posts[0][1]


def test_articles_are_read_by_their_openings_and_shown_by_their_titles(happening, background, noise):
    titles, dates, _ = zip(*happening(BLAST, 10), *background[:400], strict=True)
    lead = ghirbal.arabic.tokenize(LEAD)
    leads = [
        " ".join(random.Random(row).sample(lead, 9)) if row < 12 else noise(9) for row in range(len(titles))
    ]
    bodies = [f"{opening} {noise(300)}" for opening in leads]
    found = ghirbal.stories(bodies, dates, titles=titles)
    assert found[0].rows.tolist() == list(range(12))
    assert {found[0].title, *found[0].examples} <= set(titles)


def test_the_example_export_from_pandas():
    posts = pd.read_csv(Path(__file__).parents[2] / "examples/export.csv", parse_dates=["created_at"])
    found = ghirbal.stories(posts["text"], dates=posts["created_at"], sources=posts["source"])
    assert {story.topic for story in found if "المونديال" in story.words} == {"sports"}
    assert sum(story.broke_out for story in found) >= 4 and not any("اربح" in story.title for story in found)
    assert found.to_pandas()["id"].tolist() == [
        record["id"] for record in json.loads(json.dumps(found.records()))
    ]
    assert found[0].headline in found._repr_html_()


@pytest.mark.parametrize("texts", [[], [None, ""], ["في"] * 9, ["😂"] * 9, ["نص واحد"]])
def test_next_to_nothing_gives_no_story(texts):
    found = ghirbal.stories(texts, [START] * len(texts), [None] * len(texts))
    assert found.records() == [] and found.labels == [None] * len(texts) and found.to_polars().is_empty()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dates": [START]}, "2 texts and 1 dates"),
        ({"sources": "alif"}, "got one value"),
        ({"since": "2025-03-01"}, "No post has a date"),
        ({"dates": [START] * 2, "since": "last week"}, 'Cannot read "last week"'),
        ({"dates": [START] * 2, "since": "2025-03-02"}, "no posts since 2 Mar 2025"),
        ({"model": "topics.ghirbal"}, "Expected a model"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        ghirbal.stories(pl.Series(["نص", "نص آخر"]), **options)


def test_too_many_posts_are_refused(monkeypatch):
    monkeypatch.setattr(briefing, "MAX_STORY_POSTS", 2)
    with pytest.raises(LimitError, match="more than 2 posts"):
        ghirbal.stories(["نص"] * 3)
