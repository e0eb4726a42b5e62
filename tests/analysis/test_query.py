import random
from contextlib import suppress

import pytest

import ghirbal
from ghirbal.errors import InputError

POSTS = [
    "الهلال يفوز بالكأس",
    "الهلال الأحمر يسعف المصابين",
    "تعادل النصر أمس",
    "النصر يخسر الكأس",
    "محمد بن سلمان يستقبل نايف",
    "رسالة لمحمد بن نايف @ali",
    "لقاح كوفيد-19 متوفر",
]


@pytest.mark.parametrize("words", [True, False], ids=["by words", "by meaning"])
@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("الهلال -الأحمر", [0]),
        ("\u200f-الأحمر \u200fالهلال", [0]),
        ("الهلال AND NOT الأحمر", [0]),
        ('الهلال -"الهلال الأحمر"', [0]),
        ("الهلال OR النصر", [0, 1, 2, 3]),
        ("(الهلال OR النصر) أمس", [2]),
        ("(الهلال OR النصر) -(الأحمر OR أمس)", [0, 3]),
        ('"الهلال" "يفوز" OR "تعادل"', [0, 2]),
        ('"محمد بن نايف"', [5]),
        ("«محمد بن» -@ali", [4]),
        ("-الهلال -النصر -محمد", [6]),
        ("لقاح - كوفيد-19", [6]),
    ],
)
def test_the_signs_are_obeyed(query, rows, words):
    assert sorted(ghirbal.find(query, POSTS, words=words).rows) == rows


def test_the_nearest_rows_still_obey_the_signs():
    assert sorted(ghirbal.find('رياضة "الهلال" -الأحمر', POSTS, top=5).rows) == [0]


def test_plain_words_beside_a_sign_go_by_meaning(labelled_posts):
    texts = labelled_posts[0]
    plain, narrowed = (ghirbal.find(query, texts).texts for query in ("رياضة", "رياضة -المنتخب"))
    assert any("منتخب" in text for text in plain)
    assert narrowed == [text for text in plain if "منتخب" not in text]


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ('"وزير الصحة', "open_quote"),
        ("(الهلال OR النصر", "open_bracket"),
        ("الهلال)", "unopened_bracket"),
        ("الهلال OR", "lone_or"),
        ("OR الهلال", "lone_or"),
        ("الهلال OR OR النصر", "lone_or"),
        ("الهلال ()", "empty_part"),
        ('الهلال ""', "empty_part"),
        ("الهلال NOT", "lone_minus"),
        ("(" * 5000, "too_deep"),
        ("  ", "empty_query"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_query_is_refused_with_its_cause(query, kind):
    with pytest.raises(InputError) as refused:
        ghirbal.find(query, POSTS)
    assert refused.value.args[0].kind == kind


def test_any_query_is_answered_or_refused_and_its_negation_finds_the_rest():
    pieces, draw, answered = ["الهلال", "في", "@ali", "؟", "😀", "OR", "NOT", *'-()" « '], random.Random(0), 0
    for _ in range(400):
        query = "".join(draw.choice(pieces) + draw.choice([" ", ""]) for _ in range(draw.randint(1, 6)))
        with suppress(InputError):
            found = ghirbal.find(query, POSTS, words=True).rows
            rest = ghirbal.find(f"-({query})", POSTS, words=True).rows
            assert sorted([*found, *rest]) == list(range(len(POSTS))), query
            answered += 1
    assert answered > 50
