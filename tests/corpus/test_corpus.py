import random

import numpy as np
import polars as pl
import pytest

from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.sampling import draw_sample
from ghirbal.features.lexicon import packaged_lexicon

FOOTER = "تابعونا على قناة الأخبار"


@pytest.fixture(scope="module")
def posts():
    """Unrelated posts of eight words."""
    words = packaged_lexicon().words.take(np.arange(1_000, 6_000))
    words, chance = words.take(words.is_arabic()).tolist(), random.Random(0)
    return [" ".join(chance.sample(words, 8)) for _ in range(2_000)]


def set_aside(texts):
    return [phrase.text for phrase in Corpus(texts).boilerplate.phrases]


@pytest.mark.parametrize("frame", ["{}\n" + FOOTER, "{} | " + FOOTER, "{} 👇 " + FOOTER, FOOTER + ": {}"])
def test_a_small_channels_boilerplate_is_set_aside(posts, frame):
    corpus = Corpus([*map(frame.format, posts[:12]), *posts[12:]])
    (phrase,) = corpus.boilerplate.phrases
    assert FOOTER in phrase.text and phrase.posts == 12
    assert corpus.bodies.lengths().tolist() == Corpus(posts).words.lengths().tolist()


def test_a_footer_that_only_a_space_sets_off_must_be_common(posts):
    def with_footer(count):
        return [f"{post} {FOOTER}" for post in posts[:count]] + posts[count:]

    assert set_aside(with_footer(12)) == []
    assert set_aside(with_footer(200)) == [FOOTER]


def test_footers_that_end_alike_are_each_set_aside_whole(posts):
    footers = [f"\nاشترك في قناة {name} عبر تيليجرام" for name in ("الرياض", "الشرق", "الوطن")]
    corpus = Corpus([post + footers[row % 3] for row, post in enumerate(posts)])
    assert set(corpus.bodies.lengths()) == {8}


def test_a_phrase_that_posts_also_use_inside_is_content(posts):
    texts = [f"{post}، كأس العالم" for post in posts[:20]] + [
        f"{post} كأس العالم {post}" for post in posts[20:30]
    ]
    assert set_aside(texts + posts[30:]) == []


def test_the_hashtag_of_a_happening_is_content(posts):
    texts = [f"أمطار غزيرة تغرق {post} #سيول_الساحل" for post in posts[:20]]
    assert set_aside(texts + posts[20:]) == []


def test_a_quoted_post_is_no_footer_to_the_remarks_on_it(posts):
    texts = [f"{post.split()[0]}: {posts[0]}" for post in posts[:30]]
    assert set_aside(texts + posts[30:]) == []


def test_a_part_keeps_the_boilerplate_of_the_whole(posts):
    part = Corpus([f"{post}\n{FOOTER}" for post in posts]).take([3, 5])
    assert part.bodies.lengths().tolist() == [8, 8]


def test_copies_do_not_make_a_stem_common(posts):
    once, often = (Corpus(["زلزال قوي"] * copies + posts).stems for copies in (1, 500))
    assert once.idf[0] == often.idf[0]


def test_users_stop_words_go_in_all_their_forms():
    stems = Corpus(["قال الوزير كلمة", "والوزير غائب"], stop_words=["وزير"]).stems
    assert stems.spellings.tolist() == ["قال", "كلم", "غائب"]


def test_a_sample_depends_on_the_words_alone(posts):
    corpus, retweeted = Corpus(posts), Corpus([f"RT @a: {post}" for post in reversed(posts)])
    assert (len(posts) - 1 - retweeted.sample(50)).tolist() == corpus.sample(50).tolist()
    streamed = draw_sample(pl.Series(posts + posts).reshape((40, 100)), 50)
    assert streamed.texts.to_list() == corpus.texts[corpus.sample(50)].to_list()
    assert set(streamed.copies) == {2}


def test_posts_of_one_subject_have_like_vectors():
    corpus = Corpus(["فاز المنتخب بالمباراة", "سجل اللاعب هدفا", "ارتفاع أسعار النفط", "في من"])
    football, goal, oil, nothing = corpus.vectors(np.arange(4))
    assert football @ goal > football @ oil and not nothing.any()
