"""The words that stand for each topic: the model's, and the user's own keywords."""

from ghirbal.arabic.stemming import light_stem
from ghirbal.arabic.texts import tokenize
from ghirbal.web.snapshot import Snapshot

TELLING_WORDS, SUGGESTED_KEYWORDS = 8, 3


def telling_words(now: Snapshot) -> dict[str, list[str]]:
    """Of the topics that the model has learnt."""
    learnt = now.model.telling_words(3 * TELLING_WORDS)
    return {str(key): _one_form_each(words)[:TELLING_WORDS] for key, words in learnt.items()}


def keyword_rows(now: Snapshot) -> list[tuple[str, str]]:
    """Names and words for the keyword form: the last that were typed, and the topics made since."""
    review, telling = now.review, telling_words(now)
    typed = next((step.details for step in review.steps[::-1] if step.details.get("keywords")), None)
    rows: dict[str, list[str]] = {}
    if typed is not None and review.basis != "keywords":
        rows = {typed["names"][key]: [words] for key, words in typed["keywords"].items()}
    since = (step for step in review.steps if step.id > review.basis_step and step.kind in ("add", "search"))
    added = {key for step in since for key in step.details["names"]}
    taken = {light_stem(word) for words in review.keywords.values() for word in tokenize(words)}
    for key in review.keys:
        if review.basis == "keywords" or key in added:
            merged = [words for old, words in review.keywords.items() if review.as_now((old,)) == (key,)]
            # A keyword of another row would leave the two topics hard to tell apart.
            free = [word for word in telling.get(key, []) if light_stem(word) not in taken]
            suggested = free[:SUGGESTED_KEYWORDS]
            rows[now.names[key]] = suggested if key in review.words else merged or suggested
    return [(name, " ".join(words)) for name, words in rows.items()]


def _one_form_each(words: list[str]) -> list[str]:
    """
    >>> _one_form_each(["لقاح", "اللقاحات", "جرعة"])
    ['لقاح', 'جرعة']
    """
    firsts: dict[str, str] = {}
    for word in words:
        firsts.setdefault(light_stem(word), word)
    return list(firsts.values())
