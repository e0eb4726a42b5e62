from ghirbal.arabic import tokenize
from ghirbal.arabic.stop_words import default_stop_words


def test_stop_words_are_normalised():
    assert tokenize(" ".join(default_stop_words())) == default_stop_words()


def test_standard_dialect_and_clitic_forms_are_stop_words():
    assert set(tokenize("إلى التي وعليهم فإنها لأنه عشان مش هيك شلون ديال")) <= set(default_stop_words())


def test_words_that_look_like_stop_words_are_kept():
    topic_words = tokenize("آية إمام أم أذن فن فلك فهم ولي والي فرح فيلا كرة كلية دين ولدي وفاة فك")
    assert not set(topic_words) & set(default_stop_words())
