import pickle
from datetime import datetime
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest

import ghirbal
from ghirbal.analysis.find import finding, search
from ghirbal.analysis.find.counts import GroupColumns, count_matches
from ghirbal.analysis.find.keywords import Thesaurus
from ghirbal.analysis.find.search import Search
from ghirbal.errors import InputError

SPORT = "رياضة مباراة دوري"


def f1(found, labels, wanted):
    right = sum(labels[row] == wanted for row in found.rows)
    return 2 * right / (len(found) + labels.count(wanted))


@pytest.mark.parametrize(("query", "label"), [(SPORT, "sports"), ("صحة مرض علاج", "health")])
def test_it_finds_the_subject_in_other_words_too(labelled_posts, query, label):
    texts, labels = labelled_posts
    found = ghirbal.find(query, texts)
    assert f1(found, labels, label) > 0.75
    assert sum(not any(word in text for word in query.split()) for text in found.texts) > 8
    assert found.texts == [texts[row] for row in found.rows]
    assert (np.diff(found.confidence) <= 0).all()
    assert 0.5 <= found.confidence[-1] < found.confidence[0] <= 1
    assert found.words
    assert not found.notes


def test_example_posts_are_a_query(labelled_posts):
    texts, labels = labelled_posts
    examples = [text for text, label in zip(texts, labels, strict=True) if label == "sports"][:4]
    assert f1(ghirbal.find(examples, texts), labels, "sports") > 0.75


def test_examples_of_a_happening_find_it_and_not_its_whole_subject(labelled_posts):
    own = [
        f"{words} ميسي"
        for words in ("إصابة في الركبة تبعد", "هدفان في النهائي من", "جمهور الملعب يحيي", "غياب")
    ]
    assert found_among(own[:3], own, labelled_posts[0]) == [0, 1, 2, 3]


def test_a_footer_on_the_examples_does_not_find_its_channel(labelled_posts):
    texts, labels = labelled_posts
    footed = [f"{text} | تابعونا على قناة الأخبار العاجلة" for text in texts]
    examples = [text for text, label in zip(footed, labels, strict=True) if label == "sports"][:4]
    assert f1(ghirbal.find(examples, footed), labels, "sports") > 0.75


def test_a_word_of_like_meaning_stands_for_a_keyword_in_part():
    posts = ghirbal.Corpus(["مقتل", "مصرع", "تكريم"])
    (keyword,) = Thesaurus(posts).wording(ghirbal.Corpus(["مقتل"])).keywords
    assert keyword.like_words.tolist() == posts.words.words.hashes[:2].tolist()
    assert 0 < keyword.likenesses[1] < keyword.likenesses[0]


def test_an_absent_subject_returns_nothing_and_says_so(labelled_posts):
    others = [text for text, label in zip(*labelled_posts, strict=True) if label != "sports"]
    found = ghirbal.find("كرة السلة", others)
    assert (len(found), found.words, len(found.to_polars())) == (0, [], 0)
    assert "seems absent" in found.notes[0]

    nearest = ghirbal.find("كرة السلة", others, top=3)
    assert len(nearest) == 3
    assert nearest.confidence.max() < 0.5
    assert "only the nearest" in nearest.notes[1]


@pytest.mark.parametrize("top", [1, 7, 60])
def test_the_top_rows_begin_with_the_matches(labelled_posts, top):
    matches, best = (ghirbal.find(SPORT, labelled_posts[0], top=count) for count in (None, top))
    assert len(best) == top
    assert best.rows[: len(matches)].tolist() == matches.rows[:top].tolist()
    assert best.confidence[: len(matches)].tolist() == matches.confidence[:top].tolist()


def test_a_name_that_the_lexicon_lacks_is_found_in_its_forms(labelled_posts):
    texts = [*labelled_posts[0], "وصل زغبرتوش أمس", None, "تحية لزغبرتوش"]
    assert sorted(ghirbal.find("زغبرتوش", texts).rows) == [150, 152]


def test_a_name_does_not_spread_to_its_whole_subject(labelled_posts):
    texts = [*labelled_posts[0], "ميسي يسجل هدفين لبرشلونة", "إصابة ميسي تقلق الأرجنتين"]
    found = ghirbal.find("ميسي", texts)
    assert {150, 151} <= set(found.rows)
    assert len(found) < 8


def test_a_subject_that_fills_the_file_is_returned_whole(labelled_posts):
    health = [text for text, label in zip(*labelled_posts, strict=True) if label == "health"]
    assert len(ghirbal.find("صحة مرض علاج", health)) > 0.85 * len(health)


def test_a_large_subject_is_not_cut_down_to_its_clearest_rows(labelled_posts):
    rows = list(zip(*labelled_posts, strict=True))
    health, others = (
        [text for text, label in rows if (label == "health") == is_so] for is_so in (True, False)
    )
    own = [f"{one} {other}" for one in health for other in health]
    found = ghirbal.find(
        "صحة مرض علاج", own + [f"{one} {other}" for one in others[:32] for other in others[:32]]
    )
    assert len(found) == pytest.approx(len(own), rel=0.1)


def test_a_broad_word_finds_posts_that_never_use_it(labelled_posts):
    assert f1(ghirbal.find("رياضة", labelled_posts[0]), labelled_posts[1], "sports") > 0.6


def test_a_feeling_can_be_looked_for(labelled_posts):
    assert 150 in ghirbal.find("حزن", [*labelled_posts[0], "قلبي حزين والدموع لا تتوقف"]).rows


@pytest.mark.parametrize("top", [None, 5])
def test_batches_make_no_difference(labelled_posts, top):
    frame = pl.DataFrame({"text": labelled_posts[0] * 2})
    whole, parts = (Search(lambda n=n: frame.iter_slices(n), "text").find(SPORT, top=top) for n in (300, 17))
    assert parts.to_polars().equals(whole.to_polars())


@pytest.mark.parametrize("texts", [["فاز المنتخب في المباراة"], ["فاز المنتخب في المباراة"] * 50])
def test_one_post_can_match(texts):
    assert len(ghirbal.find(SPORT, texts)) == len(texts)


@pytest.mark.parametrize(
    ("query", "texts", "top", "reason"),
    [
        ("", ["نص"], None, "empty_query"),
        ("في من ؟", ["نص"], None, "no_subject"),
        ([], ["نص"], None, "no_subject"),
        (SPORT, [], None, "no_posts"),
        (SPORT, ["نص"], 0, "top_count"),
    ],
)
def test_a_refusal_names_its_cause(query, texts, top, reason):
    with pytest.raises(InputError) as refused:
        ghirbal.find(query, texts, top)
    assert refused.value.args[0].kind == reason


def test_tables_and_notebooks_show_the_rows(labelled_posts):
    found = ghirbal.find(SPORT, [f"<b>{text}" for text in labelled_posts[0]])
    assert found.to_pandas().to_dict("list") == found.to_polars().to_dict(as_series=False)
    assert "&lt;b&gt;" in found._repr_html_()


def test_a_handful_of_matches_is_called_rare_but_the_top_of_many_is_not(labelled_posts):
    texts = [*labelled_posts[0], "افتتاح ملعب جديد لكرة السلة"]
    others = [text for text, label in zip(texts, [*labelled_posts[1], ""], strict=True) if label != "sports"]
    assert "rare or absent" in ghirbal.find("ملعب كرة السلة المغطى", others).notes[0]
    assert not ghirbal.find("كرة السلة", others).notes
    assert not ghirbal.find("رياضة مباراة دوري", texts, top=1).notes


@pytest.mark.parametrize("others", [0, 150], ids=["the file is all vaccines", "it has other subjects"])
@pytest.mark.parametrize("query", ["فايزر", "الجرعة الثالثة"])
def test_a_narrow_subject_does_not_bring_the_broad_one_around_it(labelled_posts, query, others):
    posts = labelled_posts[0]
    broad = [f"تطعيم لقاح كورونا الجرعة {' '.join(post.split()[:4])}" for post in posts]
    narrow = [f"تطعيم لقاح {query} {' '.join(post.split()[-3:])}" for post in posts[:6]]
    texts = narrow + broad + posts[:others]
    found = ghirbal.find(query, texts)
    assert set(range(len(narrow))) <= set(found.rows)
    assert len(found) < len(broad) / 3
    assert len(ghirbal.find("لقاحات", texts)) > 0.85 * len(broad)


def test_a_query_must_be_text():
    with pytest.raises(ghirbal.GhirbalError, match="query None"):
        ghirbal.find(None, ["نص"])


def test_one_post_is_spoken_of_as_one():
    found = ghirbal.find(SPORT, ["ارتفع سعر النفط"])
    assert "posts" not in found.notes[0] + repr(found)


PRAISE = [
    " ".join(words)
    for words in product(
        ["البرنامج", "التطبيق"],
        ["ممتاز", "رائع", "جميل", "سهل", "مفيد"],
        ["", "جدا", "شكرا لكم", "وسريع", "أنصح به"],
    )
]


def found_among(query, own, others):
    return sorted(ghirbal.find(query, [*own, *others]).rows.tolist())


def test_a_negated_verb_is_not_its_opposite(labelled_posts):
    broken = ["التطبيق لا يعمل", "للأسف لم يعد يعمل التطبيق", "تطبيق سيء ولا يعمل"]
    working = ["التطبيق يعمل بشكل ممتاز", "يعمل التطبيق بسرعة"]
    others = [*PRAISE, *labelled_posts[0]]
    assert found_among("التطبيق لا يعمل", broken, [*working, *others]) == [0, 1, 2]
    found = found_among("التطبيق يعمل", [*broken, *working], others)
    assert found[:2] == [3, 4]


@pytest.mark.parametrize("query", ["التطبيق لا يعمل", "التطبيق لايعمل"])
def test_a_negator_may_be_written_onto_its_verb(labelled_posts, query):
    own, others = (
        ["التطبيق لا يعمل", "التطبيق لايعمل", "للأسف التطبيق لايعمل", "التطبيق يعمل"],
        [*PRAISE, *labelled_posts[0]],
    )
    assert found_among(query, own, others) == ghirbal.find(query, own, words=True).rows.tolist() == [0, 1, 2]
    assert found_among("التطبيق يعمل", own, others)[0] == 3


def test_a_footer_makes_no_match_unless_it_is_what_was_asked_for(labelled_posts):
    texts, labels = labelled_posts
    footed = [f"{text}\nتابعوا أخبار الرياضة على قناة الميدان" for text in texts]
    found = ghirbal.find("رياضة", footed)
    assert f1(found, labels, "sports") > 0.6
    assert "قناة الميدان" in found.notes[0]
    assert len(ghirbal.find("أخبار الرياضة على قناة الميدان", footed)) == len(footed)


def test_an_article_is_searched_with_its_title():
    frame = pl.DataFrame({"title": ["فاز الأهلي", None], "text": ["انتهت المباراة", "خسر الزمالك"]})
    search = Search(lambda: [frame], "text", title_column="title")
    assert search.find("الأهلي", words=True).texts == ["انتهت المباراة"]
    assert search.find("الزمالك", words=True).rows.tolist() == [1]


def test_the_arabic_for_or_joins_alternatives():
    texts = ["فاز الأهلي", "خسر الزمالك", "الشاي أو القهوة"]
    assert ghirbal.find("الأهلي أو الزمالك", texts, words=True).rows.tolist() == [0, 1]
    assert ghirbal.find("أو", texts, words=True).rows.tolist() == [2]


def test_without_is_no_denial_of_a_name(labelled_posts):
    assert found_among("ميسي", ["برشلونة يبدأ الموسم بدون ميسي"], labelled_posts[0])[:1] == [0]


def test_either_of_two_joined_verbs_will_do_in_any_form(labelled_posts):
    hangs = ["يعلق كثير", "البرنامج يطفي فجأة", "حلو بس يعلق", "البرنامج كله تعليق"]
    assert found_among("البرنامج يعلق ويطفي", hangs, [*PRAISE, *labelled_posts[0]]) == [0, 1, 2, 3]


def test_a_name_is_not_matched_by_its_parts(labelled_posts):
    own = ["محمد بن نايف يفتتح المؤتمر", "برقية للأمير محمد بن نايف"]
    others = ["محمد بن سلمان يستقبل نايف", "سعود بن نايف يزور الجبيل", *labelled_posts[0]]
    assert found_among("محمد بن نايف", own, others) == [0, 1]
    assert found_among("مقتل بن لادن", ["بن لادن قتل في باكستان"], others) == [0]


def test_a_word_that_no_post_uses_does_not_empty_the_result(labelled_posts):
    own = ["السيسي يتجول بدراجته", "بوتفليقة يهنئ السيسي", "السيسي يزور الخرطوم"]
    assert found_among("عبد الفتاح السيسي", own, labelled_posts[0]) == [0, 1, 2]


def test_a_specific_subject_is_found_though_the_sample_lacks_it(labelled_posts, monkeypatch):
    monkeypatch.setattr(search, "SAMPLE_SIZE", 30)
    own = ["غرق مركب في النيل", "انتشال ضحايا مركب النيل", "القبض على قائد مركب النيل"]
    frame = pl.DataFrame({"text": [*labelled_posts[0], *own]})
    found = Search(lambda: frame.iter_slices(40), "text").find("غرق مركب النيل")
    assert sorted(found.texts) == sorted(own)


def test_commas_change_nothing(labelled_posts):
    listed, plain = (ghirbal.find(query, labelled_posts[0]) for query in ("صحة، مرض، علاج", "صحة مرض علاج"))
    assert listed.to_polars().equals(plain.to_polars())


@pytest.mark.parametrize("column", [list, pl.Series, pd.Series, ghirbal.Corpus])
def test_a_second_query_does_not_read_the_posts_again(labelled_posts, monkeypatch, column):
    texts = column(labelled_posts[0])
    first = ghirbal.find(SPORT, texts)
    monkeypatch.setattr(finding, "CorpusSearch", None)
    monkeypatch.setattr(search, "draw_sample", None)
    assert len(ghirbal.find("صحة مرض علاج", texts)) > 10
    assert ghirbal.find(SPORT, texts).to_polars().equals(first.to_polars())


@pytest.mark.parametrize("column", [list, pl.Series])
def test_texts_that_were_changed_in_place_are_read_again(column):
    texts = column(["فاز الأهلي", "خسر الزمالك"])
    assert ghirbal.find("الأهلي", texts, words=True).rows.tolist() == [0]
    texts[1] = "تعادل الأهلي"
    assert ghirbal.find("الأهلي", texts, words=True).rows.tolist() == [0, 1]


@pytest.mark.parametrize("query", [SPORT, "وزير الصحة OR النفط"])
def test_a_stream_gives_what_a_kept_corpus_gives(labelled_posts, monkeypatch, query):
    kept = ghirbal.find(query, labelled_posts[0])
    monkeypatch.setattr(finding, "MOST_TEXTS_KEPT", 0)
    monkeypatch.setattr(finding, "BATCH_ROWS", 37)
    streamed = ghirbal.find(query, labelled_posts[0])
    assert streamed.rows.tolist() == kept.rows.tolist() != []
    assert streamed.confidence == pytest.approx(kept.confidence, abs=1e-5)


def test_matches_are_counted_by_period_or_by_group():
    texts = ["فاز الأهلي", "خبر آخر", "خسر الأهلي", None, "الأهلي بطل"]
    dates = ["2024-03-01 10:00", "2024-03-01 11:00", "2024-03-02 09:00", "2024-03-03 09:00", None]
    daily = ghirbal.find("الأهلي", texts, words=True, by="day", dates=dates).counts
    assert daily.rows() == [
        ("2024-03-01", 1, 2, 0.5),
        ("2024-03-02", 1, 1, 1),
        ("2024-03-03", 0, 1, 0),
        (None, 1, 1, 1),
    ]
    grouped = ghirbal.find("الأهلي", texts, words=True, by=list("abbba"))
    assert pickle.loads(pickle.dumps(grouped)).counts.rows() == [("a", 2, 2, 1), ("b", 1, 3, 1 / 3)]
    with pytest.raises(InputError, match="top 2"):
        ghirbal.find("الأهلي", texts, 2, by=list("abbba"))


def test_counts_do_not_depend_on_batches_though_hours_give_way_to_days():
    dates = pl.datetime_range(datetime(2024, 1, 1), datetime(2024, 4, 30), "30m", eager=True)
    rows = np.random.default_rng(0).choice(len(dates), 500, replace=False)
    whole, parts = (
        count_matches(
            rows,
            [GroupColumns(len(one), one["date"], None) for one in dates.to_frame("date").iter_slices(size)],
            "time",
        )
        for size in (len(dates), 700)
    )
    assert parts.to_polars().equals(whole.to_polars())
    by_day = dates[rows].dt.ordinal_day().to_numpy() - 1
    assert parts.matches.tolist() == np.bincount(by_day, minlength=121).tolist()
