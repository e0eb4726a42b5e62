"""The words that open and close the scope of a negation, in normalised spelling. They are model-written."""

from itertools import product

from ghirbal.arabic.stop_words import default_stop_words

_NEGATORS = "ليس ليست لست لسنا ليسوا لم لن مش مو موش مب ماشي مهو مافي مفيش مافيش ماكو بدون بلا عدم"

# After these, ما is "that which" and غير is "other than".
_BEFORE_RELATIVES = "كل بعد قبل زي مثل اول يا قد شو ايش مع علي الي في من عن او ب ل بدون دون اللهم"

# ما أجمله is "how lovely it is", and ما في أحلى "nothing is lovelier".
_ELATIVES = "اجمل احلي احلا اروع اعظم احسن افضل اكرم ارحم اطيب اصعب اسوا اقبح اكثر ابشع اسعد اغلي اقوي"
_CONJUNCTIONS = "الا لكن لكنه لكنها بل بس سوي حتي اذا لو لان"
# As in ما شاء الله, لا إله إلا الله, لا حول ولا قوة, ما زال and لا بد.
_IDIOMS = "شاء شا الله اللهم يا يارب اله حول زال زالت يزال تزال بد شك"

# These only look like م and ش around a verb.
_NOT_CIRCUMFIXED = """
مراكش متوحش مفروش مناقش مندهش مدهوش متعطش منكمش مغشوش منقوش مخدوش منفوش متحرش منتعش مرتعش متعايش ماتش
"""


def negation_rules() -> dict[str, str]:
    """The words of each role in `negation.ROLES`."""
    elatives = " ".join(map("".join, product(_ELATIVES.split(), ["", "ك", "ه", "ها", "هم", "كم"])))
    return {
        "negator": _with_and(_NEGATORS),
        "before_verb": _with_and("لا") + " فلا",
        "also_relative": _with_and("ما غير"),
        "before_relative": _BEFORE_RELATIVES,
        "closing": _with_and(f"{_CONJUNCTIONS} {_IDIOMS} {elatives}"),
        "skipped": " ".join(default_stop_words()),
        "not_circumfixed": _with_and(_NOT_CIRCUMFIXED),
    }


def _with_and(words: str) -> str:
    return " ".join(map("".join, product(("", "و"), words.split())))
