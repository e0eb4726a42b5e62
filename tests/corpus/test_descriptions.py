import numpy as np
import pytest

from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.descriptions import Describer, Description

FOOTBALL = [
    "اتحاد كرة القدم يعاقب مدربا #دوري_روشن",
    "جماهير غفيرة تتابع نهائي كرة القدم #دوري_روشن",
    "افتتاح ملعب لكرة القدم في جدة",
    "ما أجمل كرة القدم حين تكون نظيفة",
]
PRINCE = ["محمد بن نايف يستقبل السفراء", "برقية شكر من محمد بن نايف", "وصول محمد بن نايف إلى مكة"]


def described(posts, others, **options):
    return Describer(Corpus([*posts, *others], **options)).subset(range(len(posts)))


@pytest.fixture
def others(labelled_posts):
    return [text for text, label in zip(*labelled_posts, strict=True) if label != "sports"]


def test_words_that_are_written_together_are_one_part_of_a_name(others):
    groups = np.repeat([0, 2, -1], [4, 3, len(others)])
    football, empty, prince = Describer(Corpus([*FOOTBALL, *PRINCE, *others])).groups(groups)
    assert football.name.startswith("كرة القدم")
    assert prince.name == "محمد بن نايف"
    assert (football.hashtags, prince.hashtags) == (["#دوري_روشن"], [])
    assert sorted(prince.example_rows) == [4, 5, 6]
    assert prince.examples == [PRINCE[row - 4] for row in prince.example_rows]
    assert empty == Description("", [], [], [], [])


@pytest.mark.parametrize(
    "extra",
    ["zaki.omar@mail.org", "akhbarna.net", "zaki_99", "@زكي_عمران", "2015", "قال أمس", "اللهم آمين", "😂"],
)
def test_no_address_handle_number_or_filler_is_shown(others, extra):
    posts = [f" {extra} ".join(text.split(" ", 1)) for text in others[:8]]
    description = described(posts, others[8:])
    assert not any(word in extra for word in [*description.words, *description.name.split()])


def test_a_name_leaves_out_a_word_of_few_posts(others):
    posts = [f"{text} الكهرباء" + " صفاقس" * (row < 4) for row, text in enumerate(others[::6])]
    description = described(posts, others)
    assert description.words[:2] == ["الكهرباء", "صفاقس"]
    assert description.name == "الكهرباء"


def test_stop_words_go_in_all_their_forms(others):
    assert "نايف" not in described(PRINCE, others, stop_words=["ونايف"]).name


def test_repeats_count_once(others):
    spam = [f"RT @user{number}: {others[0]}" for number in range(50)]
    description = described([*FOOTBALL, *spam], others[1:])
    assert description.words == described([*FOOTBALL, others[0]], others[1:]).words
    assert sum(others[0] in example for example in description.examples) == 1


def test_beside_earlier_posts_only_what_is_new_is_told(others):
    later = ["كرة القدم تودع مارادونا", "رحيل مارادونا أسطورة كرة القدم"]
    describer = Describer(Corpus([*later, *FOOTBALL, *others]))
    assert "القدم" in describer.subset([0, 1]).words
    assert describer.subset([0, 1], earlier=range(2, 6)).words == ["مارادونا"]


@pytest.mark.parametrize("texts", [["في من"], [None, ""], ["😂"]])
def test_posts_with_nothing_to_tell_have_no_name(texts):
    assert described(texts, [])[:3] == ("", [], [])


def test_a_name_that_is_also_a_dialect_word_is_shown(others):
    assert described(["سابك تبني مصنعا", "عقد بين سابك وأرامكو", "رئيس سابك يستقيل"], others).name == "سابك"
