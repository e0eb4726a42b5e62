"""What X keeps apart from a post: a retweet's original in the API's pages, and a long text in the archive."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from ghirbal.files.containers.decoding import as_utf8
from ghirbal.files.containers.json_values import read_values
from ghirbal.files.containers.streams import Stream
from ghirbal.files.paths import first, follow, objects_in
from ghirbal.files.table import Record

_PAGE_KEYS = {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}
_NEAR_SECONDS = sorted(range(-120, 121), key=abs)

LongTexts = dict[int, list[str]]


def posts_of_page(page: Record) -> list[Record] | None:
    """The posts in a page or a stream's message of API v2, joined to what it includes; or None."""
    if "meta" in page and first(page, "meta.result_count") == 0 and not page.get("data"):
        return []
    if "data" not in page or not ("includes" in page or page.keys() <= _PAGE_KEYS):
        return None
    posts = page["data"] if isinstance(page["data"], list) else [page["data"]]
    if not posts or not all(_is_post(post) for post in posts):
        return None
    originals = _by_id(first(page, "includes.tweets includes.posts"))
    users = _by_id(first(page, "includes.users"))
    for post in posts:
        if (reference := retweeted(post)) and (original := originals.get(str(reference.get("id")))):
            post["retweeted_status"] = original
        if user := users.get(str(post.get("author_id"))):
            post.setdefault("author", user.get("username"))
    return posts


def retweeted(post: Record) -> Record | None:
    for reference in objects_in(post.get("referenced_tweets") or post.get("referenced_posts")):
        if reference.get("type") in ("retweeted", "reposted"):
            return reference
    return None


def archive_files(files: list[Stream], kind: str = "tweets?|community-tweet") -> list[Stream]:
    found = [file for file in files if re.search(rf"(^|/)({kind})(-part\d+)?\.js$", file.name)]
    return sorted(found, key=lambda file: (len(file.name), file.name))


def archive_posts(files: list[Stream]) -> Iterator[list[Any]]:
    """The archive cuts a long post short, and keeps its whole text under another ID but the same time."""
    notes: LongTexts = defaultdict(list)
    for batch in _values(archive_files(files, "note-tweet")):
        for note in follow(batch, ["noteTweet"]):
            notes[_second(note.get("createdAt"))].append(str(first(note, "core.text") or ""))
    author = first(next(_values(archive_files(files, "account")), []), "account.username")
    for batch in _values(archive_files(files)):
        posts = [entry.get("tweet", entry) for entry in objects_in(batch)]
        for post in posts:
            if author:
                post.setdefault("author", author)
            if notes and (whole := _take_note(notes, post)):
                post["full_text"] = whole
        yield posts


def _take_note(notes: LongTexts, post: Record) -> str | None:
    """The nearest in time that starts as the post does. Two posts may start alike, so each is used once."""
    text, second = html.unescape(str(post.get("full_text"))), _second(post.get("created_at"))
    # With no ellipsis to show that it was cut, a post must be of the note's own moment.
    for offset in _NEAR_SECONDS if "…" in text else _NEAR_SECONDS[:3]:
        for whole in (near := notes.get(second + offset, [])):
            if _letters(whole).startswith(_letters(text.rsplit("…", 1)[0])):
                near.remove(whole)
                return whole
    return None


def _values(files: list[Stream]) -> Iterator[list[Any]]:
    for file in files:
        yield from read_values(as_utf8(file.chunks(), file.name, "utf-8"), file.name)


def _second(written: Any) -> int:
    for format in ("%a %b %d %H:%M:%S %z %Y", "%Y-%m-%dT%H:%M:%S.%f%z"):
        with suppress(ValueError):
            return int(datetime.strptime(str(written), format).timestamp())
    return 0


def _letters(text: str) -> str:
    """A reply's cut text starts with mentions that its whole text lacks, and links are spelt otherwise."""
    return re.sub(r"@\w+|https?://\S*|\W", "", text)


def _is_post(item: Any) -> bool:
    has_id = isinstance(item, dict) and isinstance(item.get("id"), str) and item["id"].isdecimal()
    return has_id and isinstance(item.get("text"), str)


def _by_id(items: Any) -> dict[str, Record]:
    return {str(item.get("id")): item for item in objects_in(items)}
