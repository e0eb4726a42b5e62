from itertools import product

import numpy as np
import pytest

from ghirbal.arabic.texts import read_words
from ghirbal.corpus.repeats import repeat_groups

NEWS = [
    "وزير الصحة يفتتح مستشفى جديدا للأطفال في شمال العاصمة",
    "المنتخب الوطني يتأهل إلى نهائي البطولة بعد فوز صعب",
    "البنك المركزي يرفع سعر الفائدة لمواجهة التضخم المتصاعد",
    "أمطار غزيرة تغلق الطرق الجبلية وتعطل الدراسة غدا",
]
GOODS = ["الذهب", "الفضة", "الدولار", "اليورو", "القمح", "السكر", "الأرز", "الحديد"]
CITIES = ["القاهرة", "عمان", "بغداد", "الرياض", "تونس", "الرباط", "بيروت", "الدوحة", "مسقط", "الكويت"]
OPENING = (
    "نشرة الأسعار اليومية الصادرة عن غرفة التجارة والصناعة بالتعاون مع وزارة التموين وجمعية حماية المستهلك"
)


def groups(texts):
    return repeat_groups(read_words(texts)).tolist()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: f"RT @someone: {text} https://t.co/x",
        lambda text: f"عاجل: {text}",
        lambda text: f"{text} | تابعونا على قناة الأخبار الرسمية",
        lambda text: f"{text} #أخبار_اليوم",
        lambda text: text[:37] + "…",
        lambda text: f"عاجل {text[:42]}…",
        lambda text: text.replace(" ", " 🔴 ", 3),
        lambda text: text.replace(" ", " اليوم ", 1),
    ],
    ids=["retweet", "prefix", "signature", "hashtag", "cut", "prefix and cut", "emoji", "inserted word"],
)
def test_a_near_repeat_joins_its_original_and_no_other(change):
    assert groups([*map(change, NEWS), *NEWS]) == [0, 1, 2, 3] * 2


def test_two_versions_meet_without_their_original():
    assert groups([f"{text} {tag}" for tag in ("#عاجل", "#متابعة") for text in NEWS]) == [0, 1, 2, 3] * 2


def test_a_post_copied_by_many_is_one_group():
    copies = [f"{NEWS[0]} #{city}" for city in CITIES]
    assert groups([*NEWS, *copies]) == [0, 1, 2, 3] + [0] * len(copies)


def test_a_long_post_joins_its_cut_retweet():
    post = " ".join([*NEWS, OPENING, *GOODS])
    assert groups([post, post[:140] + "…"]) == [0, 0]


@pytest.mark.parametrize(
    "template",
    [
        "سعر {good} اليوم في أسواق {city} يسجل ارتفاعا جديدا",
        "تعرف على آخر تحديث لسعر {good} اليوم في أسواق {city}",
        OPENING + " {good} في {city} {price}",
        "{good} في {city} {price} " + OPENING,
        OPENING + " والسعر اليوم {price}",
    ],
)
def test_posts_written_to_one_template_stay_apart(template):
    slots = enumerate(product(GOODS, CITIES), 100)
    posts = [template.format(good=good, city=city, price=price) for price, (good, city) in slots]
    assert groups(posts) == list(range(len(posts)))


def test_a_stock_phrase_does_not_gather_the_posts_that_use_it():
    posts = ["صباح الخير يا جماعة", *(f"صباح الخير يا جماعة من {city}" for city in CITIES)]
    assert groups(posts) == list(range(len(posts)))


def test_texts_with_few_or_no_words():
    assert groups([]) == []
    assert groups(["", "نعم", "https://t.co/x", "نعم", "نعم جدا"]) == [0, 1, 0, 1, 2]
    assert groups(["👍", "😡", "نعم 👍", "نعم", "👍"]) == [0, 1, 2, 2, 0]


def test_order_does_not_change_the_groups():
    posts = np.array([form.format(text) for text in NEWS for form in ("{}", "عاجل {}", "{} #خبر")])
    order = np.random.default_rng(0).permutation(len(posts))
    found = np.array(groups(posts[order].tolist()))
    assert ((found[:, None] == found) == (order[:, None] // 3 == order // 3)).all()
