"""The items of an RSS or Atom feed."""

from typing import Any

from ghirbal.files.containers.markup import html_text
from ghirbal.files.paths import first
from ghirbal.files.table import Record

_FIELDS = {
    "id": "guid id",
    "date": "pubDate published date updated",
    "author": "creator author.name author",
    "title": "title",
    "description": "description summary group.description",
    "content": "encoded content",
    "link": "link.href link",
}


def feed_items(document: Any) -> list[Record] | None:
    """None if the document is other XML."""
    if not document.keys() & {"rss", "RDF", "feed"}:
        return None
    items = first(document, "rss.channel.item RDF.item feed.entry")
    return [_record(item) for item in _listed(items) if isinstance(item, dict)]


def _record(item: Record) -> Record:
    record: Record = {}
    for name, paths in _FIELDS.items():
        values = _strings(first(item, paths))
        if values:
            record[name] = html_text(values[0]) if name in ("title", "description", "content") else values[0]
    if categories := _strings(first(item, "category subject")):
        record["category"] = categories if len(categories) > 1 else categories[0]
    return record


def _strings(value: Any) -> list[str]:
    """An element with attributes keeps its text under "value", and Atom names a category in "term"."""
    found = (first(one, "value term") if isinstance(one, dict) else one for one in _listed(value))
    return [one for one in found if isinstance(one, str)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
