"""The items of an RSS or Atom feed."""

from xml.etree.ElementTree import Element

from ghirbal.files.containers.markup import html_text
from ghirbal.files.table import Record

# `own` is the feed's own namespace. Others reuse its names: `media:description` is a photo's credit.
_NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "content": "http://purl.org/rss/1.0/modules/content/",
    "atom": "http://www.w3.org/2005/Atom",
}
_FIELDS = {
    "id": "own:guid own:id",
    "date": "own:pubDate own:published dc:date own:updated atom:updated",
    "source": "own:source/own:title own:source",
    "author": "dc:creator own:author/own:name own:author",
    "title": "own:title dc:title",
    "description": "own:description own:summary dc:description {*}group/{*}description",
    "content": "content:encoded own:content",
    "link": "own:link",
    "category": "own:category dc:subject",
}


def feed_items(root: Element) -> list[Record] | None:
    """None if the document is other XML."""
    if root.tag.rpartition("}")[2] not in ("rss", "RDF", "feed"):
        return None
    outlet = root.findtext("{*}channel/{*}title") or root.findtext("{*}title")
    items = [*root.iterfind("{*}channel/{*}item"), *root.iterfind("{*}item"), *root.iterfind("{*}entry")]
    return [_record(item, outlet) for item in items]


def _record(item: Element, outlet: str | None) -> Record:
    namespaces = _NAMESPACES | {"own": item.tag.rpartition("}")[0][1:]}
    record: Record = {}
    for name, paths in _FIELDS.items():
        found = ([*filter(None, map(_value, item.iterfind(path, namespaces)))] for path in paths.split())
        if values := next(filter(None, found), None):
            first = html_text(values[0]) if name in ("title", "description", "content") else values[0]
            record[name] = values if name == "category" and values[1:] else first
    return record | {"source": outlet.strip()} if outlet and "source" not in record else record


def _value(element: Element) -> str | None:
    """Atom keeps a link and a category in attributes."""
    return " ".join(element.itertext()).strip() or element.get("href") or element.get("term")
