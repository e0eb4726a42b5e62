"""The usual names of text and label columns."""

import re
import unicodedata


def name_key(name: str) -> str:
    """What is left of a name without its letter case, punctuation and definite articles.

    >>> name_key(" Tweet_Text "), name_key("fullText"), name_key("نص التغريدة")
    ('tweet text', 'full text', 'نص تغريده')
    """
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:80]))
    bare = "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Mn", "Cf", "Lm"))
    words = re.findall(r"[^\W_]+", bare.casefold().replace("ة", "ه").replace("ى", "ي"))
    return " ".join(word.removeprefix("ال") for word in words)


def _ranks(*tiers: str) -> dict[str, int]:
    return {name_key(name): rank for rank, tier in enumerate(tiers) for name in tier.split()}


# Earlier tiers win. Two names of one tier are ambiguous.
TEXT_NAMES = _ranks(
    "full_text النص_الكامل",
    "text النص",
    """texts tweet tweets tweet_text content raw_content body post posts message comment comments comment_text
    review reviews sentence feed article document caption utterance question النصوص التغريدة التغريدات
    نص_التغريدة المحتوى المنشور نص_المنشور الرسالة التعليق التعليقات الجملة الخبر المقال السؤال""",
    "title headline description summary snippet العنوان الوصف الملخص",
)
TITLE_RANK = TEXT_NAMES["title"]
LABEL_NAMES = _ranks(
    "label",
    """labels class classes category categories topic topics target sentiment polarity intent
    classification التصنيف الصنف الفئة الموضوع المشاعر""",
    "section tag genre theme subject stance emotion annotation القسم المجال الوسم النوع",
)
_ID_NAMES = _ranks("id tweet_id date الرقم المعرف التاريخ")


def is_usual_name(key: str) -> bool:
    return key in TEXT_NAMES or key in LABEL_NAMES or key in _ID_NAMES


def rank_name(name: str, ranks: dict[str, int]) -> int | None:
    """A name's tier. One that only holds a usual name, as `clean_text` does, comes after all of them."""
    key = name_key(name)
    if key in ranks:
        return ranks[key]
    words = key.split()
    held = [ranks[word] for word in words if word in ranks]
    return len(ranks) + min(held) if held and "predicted" not in words else None
