from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ghirbal
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordList
from ghirbal.errors import InputError, LimitError
from ghirbal.training.default.svm import SvmSettings, fit_svm
from ghirbal.training.default.training_set import lay_out
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import gather_examples


def accuracy(model, texts, labels):
    return np.mean(np.array(model.predict(texts).labels) == labels)


def test_it_learns_from_few_labels_and_numbers_stay_numbers(labelled_posts):
    texts, labels = labelled_posts
    numbers = np.unique(labels, return_inverse=True)[1]
    model = ghirbal.train(texts[::3], numbers[::3])
    assert np.mean(model.predict(texts[1::3], always=True).labels == numbers[1::3]) > 0.9
    assert type(model.predict(texts[:1]).labels[0]) is int


def test_the_lexicon_places_words_that_training_never_saw():
    model = ghirbal.train(["مباراة", "مستشفى"], [0, 1])
    assert model.predict(["الدوري", "طبيب", "وبالمدربين", "football"], always=True).labels == [0, 1, 0, 0]


def test_a_country_is_not_the_word_inside_it(auto_model):
    scores, _ = auto_model.scorer.score(read_words(["لبنان", "لبن"]))
    assert not np.allclose(*scores, atol=0.02)


def test_training_is_repeatable(auto_model, labelled_posts):
    assert ghirbal.train(*labelled_posts).to_bytes() == auto_model.to_bytes()


def test_the_table_scores_as_the_fitted_model_does(labelled_posts, unlabelled_posts):
    examples = gather_examples(labelled_posts[0][::4], labelled_posts[1][::4])
    data = lay_out(examples, read_words(unlabelled_posts + labelled_posts[0]))
    data = replace(data, private=WordList.of([]))
    linear = fit_svm(data.rows, np.arange(len(examples)), examples.targets, 6, SvmSettings(ridge=1))
    fitted = linear.score(data.rows)
    folded = fold_into_words(data, linear).score(data.space.texts)[0]
    np.testing.assert_allclose(folded, fitted, atol=0.01)


def test_the_solver_agrees_with_liblinear(labelled_posts):
    from scipy import sparse
    from sklearn.svm import LinearSVC

    examples = gather_examples(*labelled_posts)
    rows = lay_out(examples, None).rows
    ours = fit_svm(
        rows,
        np.arange(150),
        examples.targets,
        6,
        SvmSettings(ridge=2, bias_weight=1, rest_balance=0, epochs=60),
    )
    matrix = sparse.csr_matrix(sparse.hstack([rows.ngrams, rows.vectors]).toarray())
    theirs = LinearSVC(C=1 / (2 * 2), tol=1e-6).fit(matrix, examples.targets)
    np.testing.assert_allclose(ours.score(rows), theirs.decision_function(matrix), atol=1e-3)


@pytest.mark.parametrize(
    "text",
    ["", None, float("nan"), " ؟! ", "https://example.com/a", "@someone", "ظضغثقض qzxjv", "2", "٢٠٢٤ 15"],
)
def test_a_text_with_nothing_known_gets_no_topic(auto_model, text):
    result = auto_model.predict([text])
    assert (result.labels, result.certainty, result.confidence.tolist()) == ([None], ["unknown"], [0])


def test_an_answer_does_not_depend_on_its_batch_or_on_threads(auto_model, unlabelled_posts):
    alone = [auto_model.predict([text]).confidence[0] for text in unlabelled_posts]
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda threads: auto_model.predict(unlabelled_posts * 80, threads), (1, 2, 4))
    assert all(result.confidence.tolist() == alone * 80 for result in results)


def test_no_texts_get_no_answers(auto_model):
    assert auto_model.predict([]).labels == []


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text(st.characters()) | st.text(st.characters(min_codepoint=0x600, max_codepoint=0x6FF))))
def test_any_unicode_goes_through_prediction(auto_model, texts):
    result = auto_model.predict(texts)
    assert [label is None for label in result.labels] == [mark == "unknown" for mark in result.certainty]
    assert len(result) == len(texts)
    assert ((result.confidence >= 0) & (result.confidence <= 1)).all()


def test_shares_add_up_to_the_score_and_words_are_as_typed(auto_model):
    text = "فَازَ المنتخب في #المباراة، فاز ﷺ"
    why = auto_model.explain(text)
    assert [part.word for part in why.words] == ["فَازَ", "المنتخب", "في", "المباراة", "فاز", "ﷺ"]
    assert why.baseline + sum(part.share for part in why.words + why.related) == pytest.approx(
        why.score, abs=1e-5
    )
    assert (why.predicted, why.confidence) == ("sports", auto_model.predict([text]).confidence[0])
    assert max(why.words, key=lambda part: part.share).word in ("المنتخب", "المباراة")


def test_unlabelled_texts_teach_made_up_words_and_explain_says_through_which(labelled_posts):
    company = {"ظغثفخ": ["مباراة", "ملعب", "مدرب", "هداف"], "ضقثخظ": ["مستشفى", "طبيب", "دواء", "مريض"]}
    unlabelled = [f"{new} {a} {b}" for new, known in company.items() for a in known for b in known]
    assert ghirbal.train(*labelled_posts).predict(list(company)).labels == [None, None]
    model = ghirbal.train(*labelled_posts, unlabelled=unlabelled)
    assert model.predict(list(company)).labels == ["sports", "health"]
    related = model.explain("ظغثفخ").related
    assert {part.source for part in related} == {"ظغثفخ"}
    assert "ملعب" in [part.word for part in related if part.share > 0]
    assert "ملعب" not in [part.word for part in model.explain("ظغثفخ الملعب ملعب").related]


def test_a_word_that_the_lexicon_knows_well_keeps_its_meaning_in_any_company(labelled_posts):
    texts, labels = labelled_posts
    sports = " ".join(np.array(texts)[np.array(labels) == "sports"]).split()
    random = np.random.default_rng(0)
    sponsored = [" ".join(["البنك", "المباراة", *random.choice(sports, 6)]) for _ in range(90)]
    model = ghirbal.train(texts, labels, unlabelled=sponsored)
    assert model.posteriors(["البنك"], always=True)[0, model.topics.index("economy")] > 0.995


def test_a_filler_of_arabizi_weighs_less_where_it_is_common():
    def length(count):
        texts = [f"{'wallah ' * (row < count)}match{row}" for row in range(400)]
        space = lay_out(gather_examples(texts, ["a", "b"] * 200), related_words=False).space
        return np.linalg.norm(space.vectors[space.texts.words.tolist().index("wallah")]) / space.lexicon_scale

    assert length(200) < length(1) / 2


def test_what_a_topics_name_means_helps_to_place_it(labelled_posts):
    texts, labels = map(np.array, labelled_posts)
    codes = np.unique(labels, return_inverse=True)[1]
    few = np.arange(len(texts)) % 5 == 0
    named, coded = (ghirbal.train(texts[few], column[few]) for column in (labels, codes))
    chances = [
        model.probabilities(texts[~few], always=True)[range(120), codes[~few]] for model in (named, coded)
    ]
    assert chances[0].mean() > chances[1].mean() + 0.03


def test_keywords_make_topics_but_no_promise(keyword_rows, labelled_posts):
    for unlabelled in (None, labelled_posts[0]):
        model = ghirbal.train(*keyword_rows, unlabelled=unlabelled)
        assert accuracy(model, *labelled_posts) > 0.8
        assert model.summary["promised_precision"] is None
        assert "No precision is promised" in model.summary["notes"][0]


def test_built_in_topics(labelled_posts):
    model = ghirbal.load()
    assert model.arabic_names["sports"] == "رياضة"
    assert set(model.arabic_names) == set(model.topics) > set(labelled_posts[1])
    assert model.predict(["سجل المهاجم هدفين في الشوط الثاني"]).labels == ["sports"]
    assert model.summary["promised_precision"] is None


def test_stop_words_count_for_nothing(labelled_posts):
    model = ghirbal.train(*labelled_posts, stop_words=iter(["المنتخب", "طائرة"]))
    assert model.predict(["المُنتخب طائره"]).certainty == ["unknown"]
    assert len(set(model.predict(["سعر النفط", "سعر النفط المنتخب"]).confidence)) == 1


def test_a_topic_of_one_row_is_kept(labelled_posts):
    texts, labels = labelled_posts
    model = ghirbal.train([*texts, "وصفة كعكة بالشوكولاتة والزبدة"], [*labels, "cooking"])
    assert model.predict(["وصفة كعكة بالشوكولاتة والزبدة"]).labels == ["cooking"]


@pytest.mark.parametrize(
    "texts",
    [
        ["في من", "على عن"] * 30,
        ["نص واحد"] * 60,
        ["😀", "⚽"] * 30,
    ],
)
def test_odd_texts_still_train(texts):
    model = ghirbal.train(texts, ["a", "b"] * 30, unlabelled=["", None, *texts])
    assert set(model.predict(texts).labels) <= {"a", "b"}


def test_a_model_of_nothing_but_numbers_answers_nothing():
    texts = [f"{n} {n + 1} {n + 2}" for n in range(60)]
    assert set(ghirbal.train(texts, ["a", "b"] * 30, unlabelled=texts).predict(texts).labels) == {None}


@pytest.mark.parametrize("labels", [["a", "other"] * 30, ["a", "a|b"] * 30])
def test_a_model_of_nothing_but_long_numbers_can_still_be_refined(labels):
    model = ghirbal.train([f"{n + 10**6} {n + 10**7} {n + 10**8}" for n in range(60)], labels)
    assert ghirbal.refine(model, ["نص جديد"], ["new"]).topics == [*model.topics, "new"]


@pytest.mark.parametrize(
    ("texts", "labels", "error", "message"),
    [
        ([], [], InputError, "nothing to learn"),
        (["", "!"], ["a", "b"], InputError, "nothing to learn"),
        (["نص", "آخر"], ["no topic", None], InputError, "nothing to learn"),
        (["نص", "آخر"], ["a"], InputError, "2 texts and 1 labels"),
        (["نص", "آخر"], [{"a": 1}, b"b"], InputError, "not a string or a number"),
        (["نص", "آخر"], {0: "a", 1: "b"}, InputError, "one column of labels"),
        (["نص"] * 300, range(300), LimitError, "look like IDs"),
    ],
)
def test_what_cannot_be_learnt_is_named(texts, labels, error, message):
    with pytest.raises(error, match=message):
        ghirbal.train(texts, labels)
