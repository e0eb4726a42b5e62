"""What the names of columns say about them."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(4096)
def name_key(name: str) -> str:
    """What is left of a name without its letter case, punctuation and definite articles.

    >>> name_key(" Tweet_Text "), name_key("fullText"), name_key("نص التغريدة")
    ('tweet text', 'full text', 'نص تغريده')
    """
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:80]))
    bare = "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Mn", "Cf", "Lm"))
    words = re.findall(r"[^\W_]+", bare.casefold().replace("ة", "ه").replace("ى", "ي"))
    return " ".join(word.removeprefix("ال") for word in words)


def _ranks(*groups: str) -> dict[str, int]:
    return {name_key(name): rank for rank, group in enumerate(groups) for name in group.split()}


# Earlier groups win.
TEXT_NAMES = _ranks(
    "full_text النص_الكامل",
    "text النص",
    """texts selftext tweet tweets tweet_text content raw_content body post posts message msg comment comments
    comment_text review reviews sentence feed article document caption utterance question النصوص التغريدة
    التغريدات نص_التغريدة المحتوى المنشور نص_المنشور الرسالة التعليق التعليقات الجملة الخبر المقال السؤال""",
    "description summary snippet الوصف الملخص",
    "title headline titre العنوان",
)
TEXT_RANK, POST_RANK, TITLE_RANK = (TEXT_NAMES[name] for name in ("text", "post", "title"))
LABEL_NAMES = _ranks(
    "label",
    """labels class classes cats category categories topic topics target sentiment polarity intent
    classification التصنيف الصنف الفئة الموضوع المشاعر""",
    "section tag genre theme subject stance emotion annotation choice القسم المجال الوسم النوع",
)
ID_NAMES = _ranks(
    """id id_str tweet_id post_id comment_id message_id status_id review_id article_id response_id guid uuid
    uri url link permalink tweet_url post_url الرقم المعرف الرابط"""
)
SOURCE_NAMES = _ranks(
    """source outlet publisher publication newspaper paper journal site website domain feed_name page_name
    المصدر الصحيفة الجريدة الناشر""",
    """author screen_name screenname username user_name handle sender from user account byline writer auteur
    الكاتب المرسل المستخدم الحساب""",
    "channel page chat القناة الصفحة",
)
USUAL_NAMES = TEXT_NAMES | LABEL_NAMES | _ranks("id tweet_id date الرقم المعرف التاريخ")
# Words in the names of fields that are about someone or something other than the post.
_OF_PEOPLE = _ranks(
    """user username author account owner channel profile sender from name nickname bio about signature
    location agent الاسم المستخدم الكاتب المرسل الحساب النبذة"""
)
REPOST_WORDS = _ranks("retweet retweeted reblog repost reposted")
OF_OTHER_POSTS = REPOST_WORDS | _ranks("quote quoted parent reply replied developer")
# Words in the names of columns that look like labels and are not.
OTHERS_LABELS = _ranks("predicted source user author account")
_DETAILS = _ranks("id lang language source file sheet key predicted certainty اللغة")
FLAGS = OF_OTHER_POSTS | _ranks(
    """id is has verified favorited truncated sensitive count likes retweets replies shares views reviewed
    random"""
)
# Keys that only wrap a value, as in the App Store's {"content": {"label": "..."}}.
_WRAPPERS = ("label", "value", "rendered")


def is_usual_name(key: str) -> bool:
    return key in USUAL_NAMES


def text_rank(name: str) -> float:
    """The rank of a text's usual name, which may end a dotted path."""
    *outer, last = name.split(".")
    return TEXT_NAMES.get(name_key(outer[-1] if outer and last in _WRAPPERS else last), float("inf"))


def rank_name(name: str, ranks: dict[str, int]) -> int | None:
    """The rank of a usual name, or the best of those that a name such as `clean_text` holds."""
    key = name_key(name)
    return ranks.get(key, min((ranks[word] for word in key.split() if word in ranks), default=None))


def names_a_person(name: str) -> bool:
    return name_key(name) in _OF_PEOPLE


def has_word(name: str, words: dict[str, int]) -> bool:
    return rank_name(name, words) is not None


def is_about_others(name: str) -> bool:
    """Say whether a field is about the author or another post. A form's long question is neither.

    >>> [is_about_others(name) for name in ["user_description", "replyContent", "user_comment"]]
    [True, True, False]
    """
    of_the_post = rank_name(name.rpartition(".")[2], TEXT_NAMES) in range(POST_RANK + 1)
    of_others = has_word(name, OF_OTHER_POSTS) or (has_word(name, _OF_PEOPLE) and not of_the_post)
    return of_others and name.count(" ") < 4


def could_name_labels(name: str) -> bool:
    return not (is_about_others(name) or has_word(name, _DETAILS) or has_word(name, FLAGS))
