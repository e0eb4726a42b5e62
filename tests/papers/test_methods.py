import itertools

import numpy as np
import pytest

import ghirbal
from ghirbal.errors import InputError
from ghirbal.model.model import from_bytes
from ghirbal.training.examples import gather_examples
from ghirbal.training.options import CLASSIFIERS, PAPER_METHODS, Options
from ghirbal.training.papers.fit import fit_paper_method, predict_with_each

PAIRS = list(itertools.product(PAPER_METHODS, CLASSIFIERS))


def two_topics(n_rows):
    random = np.random.default_rng(0)
    words = {"sport": "فريق ملعب هدف مدرب حكم بطولة", "money": "سعر بنك سوق نفط ذهب ضريبة"}
    labels = list(words) * (n_rows // 2)
    return [" ".join(random.choice(words[label].split(), 4)) for label in labels], labels


@pytest.mark.parametrize(("method", "classifier"), PAIRS)
def test_each_method_learns_two_topics(method, classifier):
    texts, labels = two_topics(60)
    model = ghirbal.train(texts[:40], labels[:40], method=method, classifier=classifier)
    predicted = model.predict([*texts[40:], "في من على", "hello 42", "", None])
    # One topic's words are a reduct here, and multinomial Naive Bayes cannot count their absence.
    least = 0.7 if (method, classifier) == ("rsar", "nb") else 0.9
    assert np.mean(np.array(predicted.labels[:20]) == labels[40:]) >= least
    assert predicted.certainty[20:] == ["unknown"] * 4


def test_comparing_gives_the_answers_that_training_does(labelled):
    examples = gather_examples(*labelled)
    train, test = examples.take(np.arange(30, len(examples))), examples.batch.take(np.arange(30))
    choices = [*(Options(*pair) for pair in PAIRS), Options("trsm", theta=2), Options("lsa", stemmer="light")]
    answers = predict_with_each(train, test, choices)
    assert list(answers) == choices
    for choice, (topic_ids, chosen) in answers.items():
        fit = fit_paper_method(train, choice)
        scores, known = fit.scorer.score(test)
        assert topic_ids.tolist() == np.where(known, scores.argmax(axis=1), -1).tolist()
        assert chosen == fit.chosen


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_held_out_scores_of_shuffled_labels_are_at_chance(method, labelled):
    examples = gather_examples(labelled[0], np.random.default_rng(0).permutation(labelled[1]))
    fit = fit_paper_method(examples, Options(method))
    assert sorted(fit.held_out_rows) == list(range(len(examples)))
    right = fit.held_out_scores.argmax(axis=1) == examples.targets[fit.held_out_rows]
    assert right.mean() < 1 / len(examples.topics) + 0.1


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_training_twice_gives_the_same_file(method, labelled, trained):
    assert ghirbal.train(*labelled, method=method).to_bytes() == trained(method).to_bytes()


def test_given_settings_are_used_and_others_are_chosen(trained):
    assert trained("trsm", theta=7).summary["chosen"]["theta"] == 7
    assert trained("lsa", rank=5).summary["chosen"]["rank"] == 5
    assert trained("lsa", rank=10**6).summary["chosen"]["rank"] <= trained("lsa").summary["rows"]
    assert trained("trsm").summary["chosen"]["theta"] >= 2
    assert trained("rsar").summary["chosen"]["terms"] < trained("tfidf").summary["chosen"]["terms"] / 2


def test_the_rank_that_the_data_needs_is_chosen():
    words = ["".join(letters) for letters in itertools.product("بتثجح", "دذرزس", "ق")][:24]
    model = ghirbal.train(
        [f"{word} {number}" for word in words for number in range(5)],
        np.repeat(words, 5),
        method="lsa",
        stemmer="none",
    )
    assert model.predict(words).labels == words


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("method", "classifier"), PAIRS)
@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["فريق", "بنك"], "ab"),
        (["فريق ملعب", "فريق هدف", "ملعب هدف", "بنك"], "aaab"),
        (["فريق", "فريق", "في", "hello"], "aabc"),
        (["فريق", "فريق", "فريق بنك", "فريق بنك", "فريق"], "aabbb"),
    ],
)
def test_tiny_sets_give_a_model(method, classifier, texts, labels):
    model = ghirbal.train(texts, list(labels), method=method, classifier=classifier)
    model = from_bytes(model.to_bytes())
    assert model.probabilities(texts[:2], always=True).sum(axis=1) == pytest.approx(1)
    assert np.isfinite(model.explain(texts[0]).words[0].share)


@pytest.mark.parametrize("method", PAPER_METHODS)
@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        ([], "", "nothing to learn"),
        (["فريق", "بنك"], "aa", "two classes"),
        (["في من", "على hello 7"], "ab", "nothing but stop words"),
        (["فريق", "الفريق"], "ab", "same terms"),
    ],
)
def test_a_set_with_nothing_to_learn_is_refused(method, texts, labels, cause):
    with pytest.raises(InputError, match=cause):
        ghirbal.train(texts, list(labels), method=method)
