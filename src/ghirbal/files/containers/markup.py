"""Read XML as records, and HTML as the text that it shows."""

from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from ghirbal.files.table import Request
from ghirbal.limits import MAX_JSON_VALUE_LENGTH

_BLOCKS = {"p", "div", "li", "tr", "td", "th", "dt", "dd", "blockquote", "pre", "figcaption", "hr"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}


class TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self.pieces.append("\n")
        self._end_line_at(tag)

    def handle_endtag(self, tag: str) -> None:
        self._end_line_at(tag)

    def _end_line_at(self, tag: str) -> None:
        if tag in _BLOCKS and self.pieces and not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:  # A script or a style.
            self.pieces.append(data)

    def take(self) -> str:
        pieces, self.pieces = self.pieces, []
        return "".join(pieces).strip()


def html_text(markup: str) -> str:
    """
    >>> html_text("<p>هدف &amp; <a href='/tags/1'>#<span>فوز</span></a></p><p>اليوم</p>")
    'هدف & #فوز\\nاليوم'
    """
    collector = TextCollector()
    collector.feed(markup)
    collector.close()
    return collector.take()


def read_xml(chunks: Iterator[bytes], request: Request) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import XMLParser

    parser, size = XMLParser(encoding=request.encoding), 0
    try:
        for chunk in chunks:
            parser.feed(chunk if size else chunk.lstrip())
            if (size := size + len(chunk)) > MAX_JSON_VALUE_LENGTH:
                raise request.refusal("large_value", limit=MAX_JSON_VALUE_LENGTH)
        return parser.close()
    except DefusedXmlException as error:
        raise request.refusal("xml_entities") from error
    except (ParseError, LookupError) as error:
        raise request.refusal("damaged", format="XML", reason=str(error)) from error


def as_records(root: Element, request: Request) -> Any:
    """The document as JSON would hold it."""
    with request.limited_depth():
        return {_name(root.tag): _value(root)}


def _value(element: Element) -> Any:
    """An element is its text, or an object of its attributes and children. A repeated child is a list."""
    attributes = {_name(key): value for key, value in element.attrib.items()}
    own_text = any(text and text.strip() for text in [element.text, *(child.tail for child in element)])
    if own_text or attributes.get("type") == "xhtml":
        text = " ".join(element.itertext()).strip()
        return attributes | {"value": text} if attributes else text
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(_name(child.tag), []).append(_value(child))
    fields = {name: found if len(found) > 1 else found[0] for name, found in children.items()}
    return attributes | fields or None


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]
