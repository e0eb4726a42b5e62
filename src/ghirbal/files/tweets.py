"""Posts from X's API (v1.1 and v2) and its archive, each with its whole text."""

import html
from typing import Any

Record = dict[str, Any]

_PAGE_KEYS = {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}
_NOTICE_KEYS = {"delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}
_POST_KEYS = {"id_str", "edit_history_tweet_ids", "referenced_tweets", "note_tweet", "retweeted_status"}
_POST_KEYS |= {"extended_tweet", "public_metrics"}
X_KEYS = _PAGE_KEYS | _NOTICE_KEYS | _POST_KEYS | {"tweet", "statuses", "author_id"}
"""An object with none of these is not from X."""


def posts_in(value: Record) -> list[Any] | None:
    """The posts in a page, a stream's message or an archive's entry; None if it is none of those."""
    keys = value.keys()
    if keys <= _NOTICE_KEYS and all(isinstance(notice, dict) for notice in value.values()):
        return []
    if keys <= _PAGE_KEYS and isinstance(data := value.get("data") or [], list | dict):
        included = {str(field(post, "id")): post for post in _list(field(value, "includes", "tweets"))}
        items = [data] if isinstance(data, dict) else data
        return [_whole(item, included) if _is_post(item, in_page=True) else item for item in items]
    if isinstance(value.get("statuses"), list):
        return [_whole(item, {}) if _is_post(item) else item for item in value["statuses"]]
    post = value["tweet"] if keys == {"tweet"} else value
    return [_whole(post, {})] if _is_post(post) else None


def _is_post(item: Any, in_page: bool = False) -> bool:
    if not isinstance(item, dict) or not isinstance(item.get("full_text", item.get("text")), str):
        return False
    has_post_id = isinstance(item.get("id"), str) and item["id"].isdecimal()
    return not _POST_KEYS.isdisjoint(item) or (has_post_id and (in_page or "author_id" in item))


def _whole(post: Record, included: dict[Any, Record]) -> Record:
    # A retweet's own text is cut short, whatever its `truncated` says.
    original = post.get("retweeted_status")
    for reference in _list(post.get("referenced_tweets")):
        if field(reference, "type") == "retweeted":
            original = included.get(str(reference.get("id")), reference)
    text = html.unescape(_longest_form(original) or _longest_form(post))
    # `id` may have been rounded on its way through JavaScript.
    first = {"id": post.get("id_str", post.get("id")), "text": text}
    return first | {key: value for key, value in post.items() if key not in ("id", "text", "full_text")}


def _longest_form(post: Any) -> str:
    if not isinstance(post, dict):
        return ""
    text = field(post.get("note_tweet"), "text") or field(post.get("extended_tweet"), "full_text")
    return str(text or post.get("full_text") or post.get("text") or "")


def field(value: Any, *keys: str) -> Any:
    """What a path of keys leads to, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
