"""Choose the text and label columns: as asked, by their usual names, or by their contents."""

import polars as pl

from ghirbal.errors import InputError
from ghirbal.files.cells import as_text
from ghirbal.files.column_names import LABEL_NAMES, TEXT_NAMES, name_key, rank_name
from ghirbal.files.contents import Contents, likeliest_texts
from ghirbal.files.table import Request

_SAMPLE_ROWS = 200
_LISTED_COLUMNS = 40


class ColumnChooser:
    def __init__(self, frame: pl.DataFrame, request: Request, has_header: bool) -> None:
        # Rows from all over the batch, since files are often sorted by label.
        sample = frame.gather_every(len(frame) // _SAMPLE_ROWS + 1)
        self._columns = {column.name: Contents.of(as_text(column)) for column in sample}
        self._nested = {
            column.name
            for column in sample
            if column.dtype.is_nested() and any(cell[0] in "[{" for cell in self._columns[column.name].cells)
        }
        self._request = request
        self._has_header = has_header

    def choose(self) -> tuple[str, str | None]:
        request = self._request
        text = None if request.text is None else self._asked(request.text, "--text")
        label = None if request.label is None else self._asked(request.label, "--label")
        text = text or self._find_text(label)
        label = label or self._find_label(text)
        if text == label:
            raise InputError(f'The column "{text}" cannot be both the text and the label. {self._found()}')
        for name, option in [(text, "--text"), (label if request.need_label else None, "--label")]:
            if name in self._nested:
                raise InputError(
                    f'The column "{name}" of {request.name} holds lists or objects, where a row needs one '
                    f"value. Choose another with {option}, or a field inside it, as in {option} {name}.field."
                )
        return text, label

    def _asked(self, asked: str, option: str) -> str:
        names = list(self._columns)
        if asked in names:
            return asked
        alike = [name for name in names if name_key(name) == name_key(asked)]
        if len(alike) == 1:
            return alike[0]
        if asked.isdecimal() and 1 <= int(asked) <= len(names):
            return names[int(asked) - 1]
        if not self._has_header and asked == option.removeprefix("--"):
            return ""  # The name that the column gets once it is found by its contents.
        raise self._refusal(f'has no column "{asked}"', option)

    def _find_text(self, label: str | None) -> str:
        others = {
            name: column
            for name, column in self._columns.items()
            if name not in {label, *self._nested} and name_key(name) not in LABEL_NAMES
        }
        # A count of comments is not a text, whatever its name.
        usual = [name for name in others if name_key(name) in TEXT_NAMES]
        usual = [name for name in usual if not others[name].numeric or name_key(name) == "text"]
        if usual:
            found = _best_named(usual, TEXT_NAMES)
            found = [name for name in found if others[name].words > 1.5] or found
        elif len(self._columns) == len(others) == 1:
            found = list(others)
        else:
            found = [
                name for name in likeliest_texts(others) if others[name].arabic or others[name].words >= 3
            ]
            found = _best_named(found, TEXT_NAMES) or found
        if len(found) == 1:
            return found[0]
        if found:
            raise self._refusal(f"has several columns that could be the text: {', '.join(found)}", "--text")
        raise self._refusal('has no column "text"', "--text")

    def _find_label(self, text: str) -> str | None:
        others = {name: column for name, column in self._columns.items() if name != text}
        if self._has_header:
            named = [name for name in others if name_key(name) in LABEL_NAMES or others[name].like_labels]
            found = _best_named(named, LABEL_NAMES)
        else:
            found = [name for name, column in others.items() if column.like_labels]
            found = [name for name in found if others[name].repeats] or found
            if not found and len(others) == 1:
                found = [
                    name for name, column in others.items() if not column.numeric and 0 < column.words <= 4
                ]
        if len(found) == 1:
            return found[0]
        if not self._request.need_label:
            return None
        if found:
            raise self._refusal(f"has several columns that could be the label: {', '.join(found)}", "--label")
        if not others:
            raise InputError(f'{self._request.name} has texts but no labels. Add a column "label".')
        raise self._refusal('has no column "label"', "--label")

    def _refusal(self, problem: str, option: str) -> InputError:
        return InputError(f"{self._request.name} {problem}. {self._found()} Choose one with {option}.")

    def _found(self) -> str:
        shown = [
            name[:60] if self._has_header or not column.cells else f'{name} ("{column.cells[0][:25]}")'
            for name, column in self._columns.items()
        ]
        more = f" and {len(shown) - _LISTED_COLUMNS:,} more" if len(shown) > _LISTED_COLUMNS else ""
        return f"Found: {', '.join(shown[:_LISTED_COLUMNS])}{more}."


def _best_named(names: list[str], ranks: dict[str, int]) -> list[str]:
    ranked = {name: rank for name in names if (rank := rank_name(name, ranks)) is not None}
    return [name for name, rank in ranked.items() if rank == min(ranked.values())]
