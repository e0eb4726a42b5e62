import json
import random
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import ghirbal
from ghirbal.analysis.discover.discovery import _unused_name
from ghirbal.arabic import tokenize
from ghirbal.corpus.descriptions import Description
from ghirbal.errors import InputError

SMALL_TALK = "والله حبيبي ههههه صباح الخير بجد حلو كتير يلا خلاص تسلم زهقان اوي مره عادي 😂 ليش كده وحشتني"
WISHES = "اللهم ربنا يحفظكم ويسعدكم ويرزقكم ارحمنا واغفر لنا آمين يارب الجنة العافية بارك جزاكم خيرا"
ADVERT = "عرض خاص خصم كبير على العطور الأصلية توصيل مجاني اطلب الآن عبر واتساب"


def small_talk(count):
    draw = random.Random(0)
    return [" ".join(draw.sample(SMALL_TALK.split(), 6)) for _ in range(count)]


@pytest.fixture(scope="module")
def found(labelled_posts):
    return ghirbal.discover(labelled_posts[0])


def test_the_topics_are_those_of_the_labels(found, labelled_posts):
    assert 4 <= len(found.topics) <= 10
    assert adjusted_mutual_info_score(labelled_posts[1], list(map(str, found.labels))) > 0.7


def test_the_saved_model_gives_the_discovery_s_own_answers(found, labelled_posts, tmp_path):
    found.model.save(tmp_path / "model")
    labels = ghirbal.load(tmp_path / "model").predict(labelled_posts[0]).labels
    assert labels == found.labels
    assert Counter(filter(None, labels)) == {topic.name: topic.posts for topic in found.topics}
    assert sum(topic.share for topic in found.topics) + found.no_topic_share == pytest.approx(1)
    assert [topic.posts for topic in found.topics] == sorted((t.posts for t in found.topics), reverse=True)
    assert found.model.topics == [topic.name for topic in found.topics]
    assert found.model.promise is None


def test_words_are_as_typed_and_examples_are_the_topic_s_own(found, labelled_posts):
    everything = " ".join(labelled_posts[0])
    for topic in found.topics:
        assert topic.words
        assert all(word in everything for word in topic.words)
        assert set(found.model.predict(topic.examples).labels) == {topic.name}
    assert any(tokenize(word) != [word] for topic in found.topics for word in topic.words)


@pytest.mark.parametrize("column", [lambda texts: texts[::-1], pl.Series, pd.Series, np.array, iter])
def test_the_same_posts_give_the_same_topics_in_any_order_or_container(found, labelled_posts, column):
    assert ghirbal.discover(column(labelled_posts[0])).to_dict() == found.to_dict()


@pytest.mark.parametrize("count", [2, 12])
def test_a_number_of_topics_can_be_asked_for(labelled_posts, count):
    assert len(ghirbal.discover(labelled_posts[0], topics=count).topics) == count


def test_asking_for_more_topics_than_the_posts_bear_is_noted(labelled_posts):
    result = ghirbal.discover(labelled_posts[0][:30], topics=50)
    assert result.notes == [f"50 topics were asked for, and the posts bear only {len(result.topics)}."]


def test_small_talk_and_spam_get_no_topic(labelled_posts):
    draw = random.Random(0)
    shuffled = [" ".join(draw.sample(ADVERT.split(), 12)) + f" {number}" for number in range(60)]
    noise = [*small_talk(80), *[ADVERT] * 100, *shuffled]
    result = ghirbal.discover([*labelled_posts[0], *noise])
    assert result.labels[150:].count(None) > 0.95 * len(noise)
    assert result.notes[0].startswith("Most posts have no topic")
    assert result.labels[:150].count(None) < 15
    shown = {word for topic in result.topics for word in topic.words}
    assert not shown & {*SMALL_TALK.split(), "العطور", "واتساب"}


def test_talk_that_only_mentions_a_subject_is_not_put_in_its_topic(labelled_posts):
    mentions = [
        f"{talk} {word}" for talk, word in zip(small_talk(3), ["الملعب", "البنك", "الدكتور"], strict=True)
    ]
    assert ghirbal.discover([*labelled_posts[0], *mentions]).labels[150:] == [None] * 3


def test_retweets_count_in_the_shares_and_change_no_words(found, labelled_posts):
    post = found.topics[-1].examples[0]
    result = ghirbal.discover([*labelled_posts[0], *[post] * 150])
    assert result.topics[0].name == found.topics[-1].name
    assert result.topics[0].posts == found.topics[-1].posts + 150
    assert "50% of the posts repeat" in result.notes[0]


def test_a_viral_post_that_reads_like_talk_keeps_its_topic_among_many_posts(labelled_posts):
    draw, complaint = random.Random(0), "النت مقطوع من الصبح وما حد يرد علينا"
    rows = list(zip(*labelled_posts, strict=True))
    words = [
        " ".join(text for text, own in rows if own == label).split()
        for label in ("economy", "politics", "sports")
    ]
    nouns = [[word for word in own if word.startswith("ال")] for own in words]
    posts = [" ".join(draw.sample(own, 8)) for own in nouns for _ in range(700)]
    assert ghirbal.discover([*posts, *[complaint] * 500]).labels[-1] is not None


def test_a_viral_post_on_another_subject_is_a_topic_and_is_quoted(labelled_posts):
    complaint = "حسبي الله ونعم الوكيل، الزبالة مكومة قدام بيتنا والريحة تقتل والبلدية نايمة"
    result = ghirbal.discover([*labelled_posts[0], *[f"RT @user: {complaint}"] * 100])
    assert result.labels[-1] == result.topics[0].name
    assert 100 <= result.topics[0].posts <= 103
    assert complaint in result.notes[-1]
    assert "40%" in result.notes[-1]


def test_prayers_and_good_wishes_get_no_topic(labelled_posts):
    draw = random.Random(0)
    wishes = [" ".join(draw.sample(WISHES.split(), 6)) for _ in range(60)]
    assert ghirbal.discover([*labelled_posts[0], *wishes]).labels[150:].count(None) > 55


def test_words_that_the_lexicon_lacks_can_make_a_topic(labelled_posts):
    draw, slang = random.Random(0), "زغبرتوش قرنفشلو طحمرجات شنظوخ بلغمطاش عفرنقاس ضبشلون خنفرزو"
    posts = [" ".join(draw.sample(slang.split(), 4)) for _ in range(30)]
    labels = ghirbal.discover([*labelled_posts[0], *posts]).labels
    assert not {None, *labels[:150]} & set(labels[150:])


def test_talk_that_keeps_naming_one_thing_is_a_topic(labelled_posts):
    result = ghirbal.discover([*labelled_posts[0], *[f"المطر {text}" for text in small_talk(40)]])
    assert result.labels[150:].count("المطر") > 30


def test_topics_that_share_their_first_words_get_names_that_tell_them_apart():
    first = Description("تمكين المرأة", ["المرأة", "تمكين", "التنمية", "رؤية"], [], [], [])
    assert _unused_name(first, ["رياضة"]) == "تمكين المرأة"
    assert _unused_name(first, ["المرأة، تمكين"]) == "تمكين المرأة، التنمية"
    assert _unused_name(Description("", [], [], [], []), ["موضوع 2"]) == "موضوع 3"


def test_footers_are_quoted_and_sway_neither_the_topics_nor_the_model(found, labelled_posts):
    texts, labels = labelled_posts
    footers = [" | تابعوا قناة الدوري والملاعب وكرة القدم", " | نشرة البورصة والأسهم والبنوك والاستثمار"]
    result = ghirbal.discover([text + footers[row % 2] for row, text in enumerate(texts)])
    assert all(footer.strip(" |") in result.notes[0] for footer in footers)
    clean = adjusted_mutual_info_score(labels, list(map(str, found.labels)))
    assert adjusted_mutual_info_score(labels, list(map(str, result.labels))) > clean - 0.05
    plain = np.array(result.model.predict(texts).labels)
    for footer in footers:
        assert (result.model.predict([text + footer for text in texts]).labels == plain).mean() > 0.95


def test_stop_words_are_neither_shown_nor_scored(found, labelled_posts):
    word = found.topics[0].words[0]
    result = ghirbal.discover(labelled_posts[0], stop_words=[word])
    assert not any(word in topic.words or word in topic.name.split() for topic in result.topics)
    assert result.model.predict([word]).labels == [None]


@pytest.mark.parametrize("kind", ["discovered", "trained", "paper", "several", "built in"])
def test_a_model_keeps_its_topics_and_gains_the_one_that_it_lacks(labelled_posts, kind):
    texts, labels = map(np.array, labelled_posts)
    is_sport = labels == "sports"
    known = texts[~is_sport], labels[~is_sport]
    old = {
        "discovered": lambda: ghirbal.discover(known[0]).model,
        "trained": lambda: ghirbal.train(*known),
        "paper": lambda: ghirbal.train(*known, method="tfidf"),
        "several": lambda: ghirbal.train(
            known[0], [["culture", "economy"]] * 5 + [[one] for one in known[1][5:]]
        ),
        "built in": lambda: ghirbal.load().without(["sports"]),
    }[kind]()
    assert old.several == (kind == "several")
    result = ghirbal.discover(texts, model=old)
    assert [topic.name for topic in result.topics] == result.model.topics
    assert [topic.name for topic in result.topics if not topic.is_new] == old.topics
    in_new = result.model.predict(texts).chosen[:, len(old.topics) :].any(axis=1)
    assert in_new[is_sport].mean() > 0.7
    assert in_new[~is_sport].mean() < 0.05
    assert str(result.topics[-1].name) in result.notes[0]


def test_a_model_of_one_topic_does_not_gain_it_again(labelled_posts):
    texts, labels = map(np.array, labelled_posts)
    old = ghirbal.train(texts[labels == "sports"], labels[labels == "sports"])
    found = np.array(ghirbal.discover(texts, model=old).labels)
    assert (found[labels == "sports"] == "sports").mean() > 0.9
    assert len(set(found[labels != "sports"]) - {"sports", None}) >= 3


def test_a_file_that_is_all_on_a_new_subject_adds_it(labelled_posts):
    texts, labels = map(np.array, labelled_posts)
    old = ghirbal.train(texts[labels != "sports"], labels[labels != "sports"])
    found = ghirbal.discover(texts[labels == "sports"], topics=2, model=old)
    assert sum(topic.share for topic in found.topics if topic.is_new) > 0.7


def test_a_model_that_lacks_nothing_comes_back_unchanged(auto_model, labelled_posts):
    for texts in (labelled_posts[0], labelled_posts[0][:25], small_talk(50)):
        result = ghirbal.discover(texts, model=auto_model)
        assert result.model is auto_model
        assert result.notes[0].kind == "no_new_topics"
        assert all(str(topic) in result._repr_html_() for topic in auto_model.topics)


def test_a_hashtag_goes_to_the_topic_that_uses_it(labelled_posts):
    rows = zip(*labelled_posts, strict=True)
    texts = [f"{text} #عاجل" + " #دوري_الأبطال" * (label == "sports") for text, label in rows]
    tags = [topic.hashtags for topic in ghirbal.discover(texts).topics]
    assert [found for found in tags if found] == [["#دوري_الأبطال"]]


def test_looking_inside_a_topic_splits_only_its_posts(labelled_posts):
    whole = ghirbal.discover(labelled_posts[0], topics=2)
    finer = whole.inside(1)
    assert finer.posts == whole.topics[0].posts
    assert len(finer.topics) > 1
    assert whole.inside(whole.topics[0].name).to_dict() == finer.to_dict()
    with pytest.raises(InputError, match='no topic "3"'):
        whole.inside(3)


def test_the_model_can_be_merged_and_refined(found):
    first, second = found.topics[:2]
    merged = found.model.merged([first.name, second.name], into="both")
    assert set(merged.predict(first.examples + second.examples).labels) == {"both"}
    refined = ghirbal.refine(found.model, first.examples[-1:], [second.name])
    assert set(refined.topics) == set(found.model.topics)


@pytest.mark.parametrize(
    ("texts", "topics", "reason"),
    [
        ([], None, "no_posts"),
        ([None, "", "https://example.com/a"], None, "no_posts"),
        ([ADVERT] * 500, None, "too_few_posts"),
        (ADVERT.split()[:10], None, "too_few_posts"),
        (small_talk(200), None, "no_topics"),
        ([str(number) for number in range(100)], None, "no_topics"),
        ([ADVERT], 1, "topic_count"),
        ([ADVERT], 10**6, "topic_count"),
    ],
)
def test_a_refusal_names_its_cause(texts, topics, reason):
    with pytest.raises(InputError) as refused:
        ghirbal.discover(texts, topics)
    assert refused.value.args[0].kind == reason


def test_tables_and_notebooks_show_every_topic(labelled_posts):
    result = ghirbal.discover([f"<b>{text}" for text in labelled_posts[0]])
    names = [topic.name for topic in result.topics]
    assert result.to_polars()["name"].to_list() == result.to_pandas()["name"].tolist() == names
    assert json.loads(json.dumps(result.to_dict()))["posts"] == 150
    assert all(name in result._repr_html_() and name in repr(result) for name in names)
    assert "<b>" not in result._repr_html_()
