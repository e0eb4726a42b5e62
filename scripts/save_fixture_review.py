"""Save a review database with every kind of change: `python scripts/save_fixture_review.py`.

Run it once for each new format version. The tests open every version's file, and none is ever remade.
"""

import tempfile
from pathlib import Path
from typing import Any

from save_fixture_models import LEXICON_WORDS, ROOT, use_a_short_lexicon

from ghirbal.review.database import FORMAT_VERSION, Base, Retraining, ReviewDatabase
from ghirbal.review.log import Review
from ghirbal.review.retraining import retrain
from ghirbal.training.refining import anchors
from ghirbal.training.train import train_on_guesses

TOPICS = {
    "ball": "مباراة دوري فريق",
    "money": "بنك فائدة عملة",
    "shares": "أسهم بورصة تداول",
    "energy": "نفط غاز طاقة",
    "books": "رواية كتاب شعر",
}
OTHERS = {words: [] for words in TOPICS.values()}
STARTING_MODEL = "0" * 64
CHANGES: list[tuple[str, dict[str, Any]]] = [
    ("bind", {"model": STARTING_MODEL, "keys": ["health", "sports"]}),
    ("labels", {"labels": {"لقاح جديد": ["health"]}}),
    ("start", {"basis": "keywords", "names": {"ball": "ball"}, "keywords": {"ball": "هدف"}}),
    ("restore", {}),
    ("start", {"basis": "discovery", "names": {key: key for key in TOPICS}}),
    ("labels", {"labels": {"فاز الفريق في المباراة": ["ball"], "صباح الخير": [], "رواية جديدة": ["books"]}}),
    (
        "labels",
        {"labels": {"رفع البنك سعر الفائدة": ["shares"], "سعر برميل النفط": ["energy"]}, "imported": True},
    ),
    ("rename", {"names": {"ball": "كرة"}}),
    ("merge", {"topics": ["shares"], "into": "money"}),
    ("remove", {"topic": "books"}),
    (
        "search",
        {"names": {"coffee": "coffee"}, "guesses": OTHERS | {"فنجان قهوة": ["coffee"]}},
    ),
    (
        "split",
        {
            "topic": "energy",
            "names": {"oil": "oil", "gas": "gas"},
            "heir": "oil",
            "words": {"oil": ["نفط"]},
            "guesses": OTHERS | {"برميل النفط": [], "أنبوب الغاز": ["gas"]},
        },
    ),
    ("retrain", {}),
    ("skip", {"text": "خبر عابر"}),
    ("add", {"names": {"mine": "mine"}}),
    ("labels", {"labels": {"خبري أنا": ["mine"]}, "passed": ["خبر آخر"]}),
    ("undo", {"step": 15, "retrain": False, "orphans": [16]}),
    ("labels", {"labels": {"مقهى النادي": ["ball", "coffee"]}}),
    ("undo", {"step": 18, "retrain": False, "orphans": []}),
    ("redo", {"step": 19, "retrain": False, "orphans": []}),
]


def main() -> None:
    (path := ROOT / f"tests/fixtures/review-v{FORMAT_VERSION}.db").touch(exist_ok=False)
    database = ReviewDatabase(path)
    with tempfile.TemporaryDirectory() as scratch:
        use_a_short_lexicon(Path(scratch))
        anchors.COMMON_WORDS = LEXICON_WORDS
        discovered = train_on_guesses(list(TOPICS.values()), list(TOPICS))
        for step, (kind, details) in enumerate(CHANGES, 1):
            is_discovery = details.get("basis") == "discovery"
            database.add_change("first", kind, details, discovered.to_bytes() if is_discovery else None)
            if kind == "retrain":
                model, quality = retrain(Base(discovered), Review.replay(database.changes_after(0), []), [])
                database.add_retraining(Retraining(step, STARTING_MODEL, quality, model.to_bytes()))
    database.close()


if __name__ == "__main__":
    main()
