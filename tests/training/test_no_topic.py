import pickle
from pathlib import Path

import numpy as np
import pytest

import ghirbal
from ghirbal import NO_TOPIC

# Model-written, and unlike the phrases of the packaged background.
CHATTER = [
    "يا ناس والله مشتاق لكم كلكم",
    "هههههههه موتني ضحك",
    "صباحكم ورد وياسمين",
    "ما عندي نفس لأي شي اليوم 😔",
    "حبيبتي الله يخليك لي",
    "ليش ما ترد علي يا أخي",
    "قلبي معك يا صديقي",
    "تعالوا نسهر الليلة",
]


@pytest.fixture(scope="module")
def two_topics(labelled_posts):
    rows = [row for row in zip(*labelled_posts, strict=True) if row[1] in ("sports", "health")]
    return tuple(map(list, zip(*rows, strict=True)))


@pytest.fixture(scope="module")
def stream(labelled_posts):
    """Distinct posts: each joins the halves of two posts of one subject. A fifth are on the two topics."""
    random = np.random.default_rng(0)
    by_label = {label: [] for label in labelled_posts[1]} | {"chatter": CHATTER}
    for text, label in zip(*labelled_posts, strict=True):
        by_label[label].append(text)
    labels = random.choice([*by_label, "chatter", "chatter", "chatter"], 800).tolist()
    pairs = [" ".join(random.choice(by_label[label], 2)).split() for label in labels]
    texts = [" ".join(random.permutation(words)[:9]) for words in pairs]
    return texts, np.array([label if label in ("sports", "health") else None for label in labels])


def test_everyday_talk_gets_no_topic_and_always_gives_it_one(auto_model):
    result = auto_model.predict([*CHATTER, "", "فاز المنتخب في المباراة"])
    assert result.labels == [None] * 9 + ["sports"]
    assert result.certainty[:9] == ["unknown"] * 9
    assert result.no_topic.tolist() == [True] * 8 + [False, False]
    assert not auto_model.probabilities(CHATTER).any()
    assert None not in auto_model.predict(CHATTER, always=True).labels
    assert auto_model.probabilities(CHATTER, always=True).sum(axis=1) == pytest.approx(1)


def test_explain_tells_no_topic_from_no_known_word(auto_model):
    refused, unread = auto_model.explain(CHATTER[0]), auto_model.explain("ظضغثقض")
    assert (refused.predicted, refused.no_topic, refused.explained) == (None, True, refused.runner_up)
    assert refused.no_topic_probability > 0.5
    assert (unread.predicted, unread.no_topic, unread.explained) == (None, False, None)
    assert auto_model.explain(CHATTER[0], always=True).predicted in auto_model.topics


def test_a_few_stray_labels_do_not_let_talk_in(two_topics):
    model = ghirbal.train(two_topics[0] + CHATTER[:3], two_topics[1] + ["sports", "health", "sports"])
    assert model.predict(CHATTER[3:]).no_topic.mean() >= 0.8


def test_one_word_of_a_topic_does_not_let_talk_in(auto_model):
    assert auto_model.predict([f"{talk} المباراة" for talk in CHATTER]).no_topic.mean() > 0.6


def test_a_model_of_few_topics_refuses_the_other_subjects(two_topics, labelled_posts):
    others = [text for text in labelled_posts[0] if text not in two_topics[0]]
    assert ghirbal.train(*two_topics).predict(others).no_topic.mean() > 0.85


def test_the_built_in_topics_and_keywords_refuse_too(keyword_rows):
    for model in (ghirbal.load(), ghirbal.train(*keyword_rows)):
        assert model.predict(["صباح الخير", "ههههههه", "سجل المهاجم هدفين في الدوري"]).labels == [
            None,
            None,
            "sports",
        ]


@pytest.mark.parametrize("method", ["tfidf", "trsm"])
def test_the_papers_methods_keep_their_decisions_and_are_not_sure_of_talk(labelled_posts, method):
    model = pickle.loads(pickle.dumps(ghirbal.train(*labelled_posts, method, stemmer="light")))
    texts = [f"{text} اليوم" for text in CHATTER] + labelled_posts[0]
    result = model.predict(texts)
    assert result.labels == model.predict(texts, always=True).labels
    assert result.confidence[:8].max() < 0.5 < np.median(result.confidence[8:])


def test_a_stream_teaches_which_subjects_are_not_the_topics(two_topics, stream):
    texts, truth = stream
    model = ghirbal.train(*two_topics, unlabelled=texts[:500])
    result = model.predict(texts[500:])
    answers, sure = np.array(result.labels), np.array(result.certainty) == "sure"
    assert np.mean(answers == truth[500:]) > 0.9
    assert np.mean((answers == truth[500:])[sure]) >= 0.9
    assert sure.sum() > 0.5 * np.count_nonzero(truth[500:])
    assert model.promise.covers == "stream"
    assert model.priors[-1] == pytest.approx(1 - np.count_nonzero(truth) / len(truth), abs=0.08)


def test_a_stream_that_is_all_on_topic_teaches_the_topics(labelled_posts):
    texts, labels = map(np.array, labelled_posts)
    codes, few = np.unique(labels, return_inverse=True)[1], np.arange(len(texts)) % 5 == 0
    alone, taught = (ghirbal.train(texts[few], codes[few], unlabelled=more) for more in (None, texts[~few]))
    before, after = (
        np.mean(model.predict(texts[~few]).topic_ids == codes[~few]) for model in (alone, taught)
    )
    assert taught.summary["chosen"]["self-training"]
    assert after > max(before, 0.82)


def test_with_no_stream_a_neighbouring_subject_is_seldom_sure(labelled_posts):
    texts, labels = map(np.array, labelled_posts)
    known = np.isin(labels, ["politics", "technology", "culture"])
    model = ghirbal.train(texts[known], labels[known])
    assert model.predict(texts[labels == "economy"]).certainty.count("sure") <= 2


def test_keywords_keep_their_own_topics_in_dialect(keyword_rows, labelled_posts):
    fragments = [f"والله يا جماعة {' '.join(text.split()[:5])}" for text in labelled_posts[0]]
    for unlabelled in (None, fragments):
        assert ghirbal.train(*keyword_rows, unlabelled=unlabelled).predict(fragments).no_topic.mean() < 0.15


def test_keywords_ask_less_of_a_stream_whose_texts_say_little(keyword_rows, labelled_posts):
    fragments = [
        f"{' '.join(text.split()[start : start + 2])} {filler}"
        for text in labelled_posts[0]
        for start, filler in ((0, "بزاف ديال"), (3, "واخا هكاك"))
    ]
    assert ghirbal.train(*keyword_rows, unlabelled=fragments).predict(fragments).no_topic.mean() < 0.05


def test_keywords_still_refuse_talk_after_a_stream_that_had_none(keyword_rows, labelled_posts):
    assert ghirbal.train(*keyword_rows, unlabelled=labelled_posts[0]).predict(CHATTER).no_topic.all()


def test_a_single_topic_is_enough(two_topics, stream):
    sports = [text for text, label in zip(*two_topics, strict=True) if label == "sports"]
    for texts in (sports, ["مباراة دوري لاعب منتخب"]):
        for unlabelled in (None, stream[0]):
            model = ghirbal.train(texts, ["sports"] * len(texts), unlabelled=unlabelled)
            assert model.predict(["فاز الفريق في مباراة الدوري", CHATTER[0]]).labels == ["sports", None]
            assert model.telling_words(2)["sports"]
    assert model.explain("فاز الفريق في مباراة الدوري").runner_up is None


def test_a_keyword_that_the_lexicon_lacks_takes_only_the_texts_that_have_it(labelled_posts):
    model = ghirbal.train(["ظغثفخكو", "مباراة دوري"], ["brand", "sports"])
    assert model.predict(["جربت ظغثفخكو اليوم"]).labels == ["brand"]
    assert "brand" not in model.predict(labelled_posts[0]).labels


def test_a_rare_keyword_topic_stays_rare(stream):
    outages = ["انقطاع الكهرباء عن الحي منذ الصباح", "الكهربا مقطوعة والتقنين زاد"]
    keywords = ["كهرباء انقطاع الكهربا تقنين", "صباح الخير حب ناس يوم"], ["electricity", "other"]
    labels = ghirbal.train(*keywords, unlabelled=outages + stream[0]).predict(outages + stream[0]).labels
    assert labels[:2] == ["electricity"] * 2
    assert labels.count("electricity") < 0.08 * len(labels)


def test_rows_of_no_topic_teach_it_and_take_little_else(auto_model, labelled_posts):
    texts, labels = labelled_posts
    adverts = [
        f"اشترك في قناة {what} واربح جوائز فورية" for what in ("المباريات", "الأهداف", "الدوري", "الكرة")
    ]
    new = "اشترك في قناة المنتخب واربح جوائز"
    assert auto_model.predict([new]).labels == ["sports"]
    for model in (
        ghirbal.refine(auto_model, adverts, [NO_TOPIC] * 4),
        ghirbal.train(texts + adverts, labels + ["No topic"] * 4),
    ):
        assert model.topics == auto_model.topics
        assert model.predict([new, "صباح الخير", "وينكم يا جماعة", "شكرا لكم"]).labels == [None] * 4
        assert np.mean(np.array(model.predict(texts).labels) == labels) > 0.95


def test_a_model_of_format_1_can_be_taught_no_topic(labelled_posts):
    old = ghirbal.load(Path(__file__).parents[1] / "fixtures/models-v1/auto.ghirbal")
    assert None not in old.predict(CHATTER).labels
    taught = pickle.loads(pickle.dumps(ghirbal.refine(old, CHATTER, [NO_TOPIC] * len(CHATTER))))
    assert taught.predict(CHATTER).labels == [None] * len(CHATTER)
    assert taught.predict(labelled_posts[0]).no_topic.mean() < 0.1


def test_right_corrections_keep_the_promise_and_the_sure_rows(labelled_posts):
    texts, labels = labelled_posts
    model = ghirbal.train(texts[::2], labels[::2])
    refined = ghirbal.refine(model, texts[1::4], labels[1::4])
    before, after = (one.predict(texts[3::4]).certainty.count("sure") for one in (model, refined))
    assert refined.promise == model.promise is not None
    assert after >= before > 0


def test_short_texts_on_topic_are_not_refused_by_a_model_of_long_ones(two_topics):
    formal = [
        f"أفاد مراسل الصحيفة في تقرير نشر أمس بأن {text} وفق ما ذكرته المصادر الرسمية"
        for text in two_topics[0]
    ]
    short = [" ".join(text.split()[:5]) for text in two_topics[0]]
    assert ghirbal.train(formal, two_topics[1]).predict(short).no_topic.mean() < 0.15


def test_a_stream_unlike_the_labels_is_not_refused_whole(two_topics, stream):
    texts, truth = stream
    formal = [f"أفاد مراسل الصحيفة أمس بأن {text} وفق ما ذكرته المصادر الرسمية" for text in two_topics[0]]
    model = ghirbal.train(formal, two_topics[1], unlabelled=texts)
    on_topic = np.flatnonzero(truth)
    assert np.mean(np.array(model.predict(texts).labels)[on_topic] == truth[on_topic]) > 0.6
    assert "does not cover the unlabelled texts" in model.summary["notes"][-1]


def test_a_keyword_that_posts_seldom_say_keeps_its_topic(stream):
    texts, truth = stream
    labels = np.array(ghirbal.train(["football"], ["sports"], unlabelled=texts).predict(texts).labels)
    assert np.mean(labels[truth == "sports"] == "sports") > 0.5


ADVERTS = [
    "اشتراك لمشاهدة مباريات الدوري بأرخص سعر، للطلب تواصل واتساب",
    "جوالات وتطبيقات بخصم كبير وتوصيل مجاني اطلب الآن عبر الواتساب",
    "علاج مضمون للمفاصل، الكمية محدودة، احجز الآن واتس",
    "شاليه للإيجار اليومي مع مسبح 0533344455",
]


def test_adverts_get_no_topic_and_news_of_whatsapp_keeps_its_own(auto_model, keyword_rows):
    for model in (ghirbal.load(), auto_model, ghirbal.train(*keyword_rows)):
        assert model.predict([*ADVERTS, "تطبيق واتساب يضيف تشفيرا للنسخ الاحتياطية"]).labels == [None] * 4 + [
            "technology"
        ]


def test_labels_can_teach_adverts(two_topics):
    adverts = [
        f"{goods} {pitch}"
        for goods in ("عطور", "ساعات", "أثاث")
        for pitch in ("خصم كبير للطلب واتساب", "توصيل مجاني اطلب الآن")
    ]
    model = ghirbal.train(two_topics[0] + adverts, two_topics[1] + ["x"] * len(adverts))
    assert model.predict(["حقائب بخصم وتوصيل مجاني، للطلب واتساب"]).labels == ["x"]


def test_english_and_french_keep_their_topics_and_their_small_talk_gets_none(auto_model):
    answers = {
        "The team won the final of the cup in the last minute of the match": "sports",
        "Doctors in the hospital are testing a vaccine for the disease": "health",
        "Le gouvernement et le parlement se préparent pour les élections": "politics",
        "La hausse des prix du pétrole inquiète les marchés": "economy",
        "hahaha I miss you so much my dear": None,
        "coucou les amis, merci beaucoup": None,
    }
    for model in (ghirbal.load(), auto_model):
        assert model.predict(list(answers)).labels == list(answers.values())


def test_their_function_words_dilute_nothing(auto_model):
    plain, padded = auto_model.posteriors(["prix pétrole", "le prix du pétrole et de la"])
    assert padded.tolist() == plain.tolist()


def test_numbers_count_beside_words_and_never_alone():
    rows = [
        (f"{words} {code}", code)
        for code in ("404", "500")
        for words in ("ظهر خطأ", "عندي مشكلة", "الصفحة فيها رمز", "وصلتني رسالة", "ما معنى")
    ]
    model = ghirbal.train(*zip(*rows, strict=True))
    assert model.predict(["خطأ 500", "خطأ 404", "404", "4040"], always=True).labels == [
        "500",
        "404",
        None,
        None,
    ]
    assert ghirbal.load().predict(["2", "٣", "2019", "1 - 0"]).certainty == ["unknown"] * 4


def test_the_answer_is_the_likeliest_be_it_a_topic_or_none(labelled_posts, stream):
    texts, labels = labelled_posts
    skewed = [row for row, label in enumerate(labels) if label == "politics" or row % 4 == 0]
    for model in (ghirbal.load(), ghirbal.train(np.take(texts, skewed), np.take(labels, skewed))):
        likeliest = model.posteriors(stream[0]).argmax(axis=1)
        assert model.predict(stream[0]).labels == [[*model.topics, None][place] for place in likeliest]


def test_too_few_unlabelled_texts_are_noted_in_both_languages(two_topics, stream):
    model = pickle.loads(pickle.dumps(ghirbal.train(*two_topics, unlabelled=stream[0][:90] * 3)))
    note = model.summary["notes"][-1]
    assert (note.kind, model.promise.covers) == ("few_unlabelled", "training texts")
    assert "غير المصنفة" in note.arabic
