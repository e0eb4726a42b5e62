"""Take the posts of a known platform out of JSON values, wherever they stand."""

from typing import Any

from ghirbal.files.notes import Notes
from ghirbal.files.paths import first, follow, is_collection, items_of, split_paths
from ghirbal.files.sources.platforms import PLATFORMS, Platform, X, from_meta
from ghirbal.files.sources.x import posts_of_page, retweeted
from ghirbal.files.table import Record

_MAX_WRAPPER_KEYS = 50
_SIGNATURES = [
    ({keys[0] for keys in paths}, paths, platform)
    for platform in PLATFORMS
    for paths in (split_paths(one.replace("+", " ")) for one in platform.signature.split())
]
_FIRST_KEYS = {paths[0][0] for _, paths, _ in _SIGNATURES}


def platform_in(value: Any) -> str | None:
    """The name of the platform whose post comes first in a value, at any depth."""
    if isinstance(value, dict):
        if platform := X if posts_of_page(value) is not None else _platform_of(value):
            return platform.name
        value = [] if _has_own_text(value) else list(value.values())
    return next(filter(None, map(platform_in, value)), None) if isinstance(value, list) else None


class PostFinder:
    def __init__(self, notes: Notes) -> None:
        self._notes = notes

    def posts(self, values: list[Any]) -> list[Record]:
        return self._merged(values, [self._inside(value, {}) for value in values])

    def _merged(self, items: list[Any], found: list[list[Record] | None]) -> list[Record]:
        """Among posts, another record with a text is a row too. Anything else is counted."""
        rows: list[Record] = []
        for item, posts in zip(items, found, strict=True):
            if posts is None and _has_own_text(item):
                rows.append(item | {"text": item.get("full_text") or item.get("text")})
            elif posts is None:
                self._notes.count("not_posts", 1)
            else:
                rows += posts
        return rows

    def _inside(self, value: Any, wrapper: Record, chat: Any = None) -> list[Record] | None:
        """The posts in a value, or None if it has none. A post keeps the fields of what wraps it alone."""
        if not isinstance(value, list | dict):
            return None
        if isinstance(value, dict) and (page := posts_of_page(value)) is not None:
            return [row for post in page for row in self._rows(post, X, {}, None)]
        if isinstance(value, dict) and (platform := _platform_of(value)):
            return self._rows(value, platform, wrapper, chat)
        if isinstance(value, list) or is_collection(value):
            items = list(items_of(value))
            found = [self._inside(item, {}, chat) for item in items]
            return self._merged(items, found) if found.count(None) < len(found) else None
        if _has_own_text(value):
            return None
        found = []
        for key, inner in value.items():
            wraps = isinstance(inner, dict) and len(value) < _MAX_WRAPPER_KEYS
            others = wrapper | {name: one for name, one in value.items() if name != key} if wraps else {}
            found.append(self._inside(inner, others, value.get("name", value.get("title"))))
        return [row for rows in found for row in rows or []] if found.count(None) < len(found) else None

    def _rows(self, post: Record, platform: Platform, wrapper: Record, chat: Any) -> list[Record]:
        original = first(post, platform.original) or (retweeted(post) if platform is X else None)
        text = (original and _text(original, platform)) or _text(post, platform)
        if (platform.is_chat and not text) or first(post, platform.notice) is not None:
            self._notes.count("not_posts", 1)
            return []
        revisions = first(post, platform.revisions)
        if isinstance(revisions, list) and first(post, platform.id) in revisions[:-1]:
            self._notes.count("old_revisions", 1)
            return []
        found = {
            "id": first(post, platform.id),
            "text": text,
            "date": first(post, platform.date),
            "author_name" if "author" in post else "author": first(post, platform.author),
            "chat": chat if platform.is_chat else None,
        }
        found = {name: one for name, one in found.items() if one is not None or name == "text"}
        row = found | post | {key: one for key, one in wrapper.items() if key not in post} | found
        row.pop("full_text", None)
        thread: list[Record] = []
        for key in platform.thread.split():
            if others := self._inside(post.get(key), {}):
                thread += others
                del row[key]
        if platform.decode is from_meta:  # Names too.
            row = {key: platform.decode(one) if isinstance(one, str) else one for key, one in row.items()}
        return [row, *thread]


def _platform_of(value: Record) -> Platform | None:
    for top_keys, paths, platform in [] if _FIRST_KEYS.isdisjoint(value) else _SIGNATURES:
        if top_keys <= value.keys() and all(follow(value, keys) for keys in paths if keys[1:]):
            return platform
    return None


def _has_own_text(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("full_text") or value.get("text"), str)


def _text(post: Any, platform: Platform) -> str | None:
    text = first(post, platform.text)
    if isinstance(text, list | dict):
        text = _joined_runs(text).strip()
    parts = (one for one in (first(post, platform.title), text) if isinstance(one, str))
    return platform.decode("\n".join(one for one in parts if one not in platform.removed)) or None


def _joined_runs(value: Any, inline: bool = True) -> str:
    """Telegram's formatted text: runs under the key "text" are one line, and other parts are blocks.

    >>> _joined_runs(["قال", {"type": "blockquote", "text": "نعم"}, "ثم ", {"type": "bold", "text": "سكت"}])
    'قال\\nنعم\\nثم سكت'
    """
    if isinstance(value, str):
        return value if inline else ""
    if isinstance(value, list):
        return ("" if inline else "\n").join(_joined_runs(one, inline) for one in value)
    if not isinstance(value, dict):
        return ""
    text = "\n".join(filter(None, (_joined_runs(one, key == "text") for key, one in value.items())))
    return f"\n{text}\n" if inline and value.get("type") in ("blockquote", "pre") else text
