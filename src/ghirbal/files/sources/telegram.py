"""Read the pages of Telegram Desktop's HTML export."""

import re
from collections.abc import Iterator

import polars as pl

from ghirbal.files.containers.markup import TextCollector
from ghirbal.files.table import Request, Table

_COLUMNS = ("id", "date", "author", "text")
_TEXT_CLASSES = {"text", "question", "rich_message"}
_DAY_FIRST = re.compile(r"^(\d\d)\.(\d\d)\.(\d{4})")


def is_telegram_page(head: bytes) -> bool:
    return re.search(rb'<div class="message (?:default|service)[ "]', head) is not None


def read_telegram_page(chunks: Iterator[bytes], request: Request) -> Table:
    return Table(_frames(chunks, request), platform="Telegram")


def _frames(chunks: Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    page = _Page()
    for chunk in chunks:
        page.feed(chunk.decode())
        done, page.messages = page.messages[:-1], page.messages[-1:]
        yield _frame(done, request)
    yield _frame(page.messages, request)


def _frame(messages: list[dict[str, str | None]], request: Request) -> pl.DataFrame:
    rows = [message for message in messages if message.get("text")]
    request.notes.count("not_posts", len(messages) - len(rows))
    return pl.DataFrame(rows, dict.fromkeys(_COLUMNS, pl.String))


class _Page(TextCollector):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[dict[str, str | None]] = []
        self._open: list[list[str]] = []
        """The classes of each open `div`."""
        self._text_depth = 0
        """How many were open when a message's text began, or 0 outside one."""
        self._author: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "div":
            return super().handle_starttag(tag, attrs)
        attributes = dict(attrs)
        self._open.append(classes := (attributes.get("class") or "").split())
        if self._text_depth:
            return super().handle_starttag(tag, attrs)
        self._text_depth = 0 if _TEXT_CLASSES.isdisjoint(classes) else len(self._open)
        self.pieces.clear()
        if "message" in classes:
            # A message that follows one from the same sender does not name the sender again.
            number = (attributes.get("id") or "").removeprefix("message")
            self.messages.append({"id": number, "author": self._author})
        elif "date" in classes and self.messages:
            self.messages[-1].setdefault("date", _DAY_FIRST.sub(r"\3-\2-\1", attributes.get("title") or ""))
        return None

    def handle_endtag(self, tag: str) -> None:
        super().handle_endtag(tag)
        classes = self._open.pop() if tag == "div" and self._open else []
        if len(self._open) < self._text_depth:
            self._text_depth = 0
            for message in self.messages[-1:]:
                message["text"] = "\n".join(filter(None, [message.get("text"), self.take()]))
        elif self.messages and classes == ["from_name"] and not any("forwarded" in one for one in self._open):
            self.messages[-1]["author"] = self._author = re.sub(r"\s+via @\w+$", "", self.take())
