"""Read dates however they are written. A time keeps its own zone's clock, and so its day."""

import polars as pl

from ghirbal.files.cells import as_text
from ghirbal.files.hijri import hijri_days
from ghirbal.files.notes import Note, note

DAY_FIRST, MONTH_FIRST = "day_first", "month_first"

_TIME = pl.Datetime("ms")
_PLAIN = {digit: str(int(digit)) for digit in "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹"} | {"\u202f": " ", "\xa0": " "}
_PLAIN |= dict.fromkeys(
    "\u061c\u200e\u200f\u202a\u202b\u202c\N{ARABIC FATHATAN}\N{ARABIC SHADDA}\N{ARABIC TATWEEL}", ""
)
_PLAIN |= {"أ": "ا", "إ": "ا", "آ": "ا", "،": ","}
_CLOCK = r"T?(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?:[.,][0-9]+)?)?"
_HALF = r" *(?:(?<half>(?i:[ap]\.? ?m)|صباحا|مساءا?|ص|م)\b\.?)?"
_PM_AFTER = r"ظهرا|عصرا|nachm|abends|d[ae] (?:la )?(?:tarde|no[ic][th]e)|μ\.?μ"
# Rarer forms, as the usual ones: a day in a link, 9.29 or 9h29, and other languages' halves of the day.
_RESPELLINGS = {
    r"^\S*://\S*?[/_=-]((?:19|20)\d\d)[/-](\d\d?|[a-z]{3})[/-](\d\d?)\b.*": "$1/$2/$3",
    r"^\S*://\S*?[/_=-](20\d\d)([01]\d)([0-3]\d)[/-].*": "$1/$2/$3",
    r"^([^:]*\d[^:]*[ ,]\d\d?)(?:\.| ?h ?)(\d\d)(?:\.\d\d)?(\D*)$": "$1:$2$3",
    r"(?:ÖÖ|上午|午前|오전) ?([\d:]+)": "$1 AM",
    rf"(?:ÖS|下午|晚上|午後|오후) ?([\d:]+)|(:\d\d) ?(?:{_PM_AFTER})": "$1$2 PM",
}
_ZONE = (
    r" *(?:Z|[A-Z]{2,5}\b|[A-Z][a-z]+/\w+|غرينتش|جرينتش)? *(?:[+-][0-9]{1,2}(?::?[0-9]{2})?\b)?(?: *\(.*\))?"
)
# As written in Egypt and the Gulf, the Levant, the Maghreb, and in French.
_MONTHS = {
    "Jan": "يناير|كانون (?:ال)?ثاني|جانفي|janvier|janv",
    "Feb": "فبراير|شباط|فيفري|février|févr",
    "Mar": "مارس|اذار|mars",
    "Apr": "ابريل|نيسان|افريل|avril|avr",
    "May": "مايو|ايار|ماي|mai",
    "Jun": "يونيو|يونيه|حزيران|جوان|juin",
    "Jul": "يوليو|يوليه|تموز|جويلية|يوليوز|juillet|juil",
    "Aug": "اغسطس|اب|اوت|غشت|août",
    "Sep": "سبتمبر|ايلول|شتنبر|septembre",
    "Oct": "اكتوبر|تشرين (?:ال)?اول|octobre",
    "Nov": "نوفمبر|تشرين (?:ال)?ثاني|نونبر|novembre",
    "Dec": "ديسمبر|كانون (?:ال)?اول|دجنبر|décembre|déc",
}
_EXCEL_DAYS_BEFORE_1970 = 25_569


class DateReader:
    """Reads a column batch by batch.

    Whether 03/04 is in March may show only in the last batch. So `read` gives both readings, as the columns
    `DAY_FIRST` and `MONTH_FIRST`, and after the last batch `order` names the right one.
    """

    def __init__(self) -> None:
        self._blank = self._unread = 0
        self._examples: dict[str, str] = {}
        self._proofs = {DAY_FIRST: 0, MONTH_FIRST: 0}
        self._ends: list[pl.DataFrame] = []
        self._zones: set[str] = set()

    def read(self, column: pl.Series) -> pl.DataFrame:
        if isinstance(column.dtype, pl.Date | pl.Datetime):
            times = column.cast(_TIME) if column.dtype == pl.Date else column.dt.replace_time_zone(None)
            self._blank += column.null_count()
            self._zones.update(filter(None, [getattr(column.dtype, "time_zone", None)]))
            return pl.DataFrame(dict.fromkeys(self._proofs, times.cast(_TIME)))
        written = as_text(column).str.strip_chars().replace(["", "NaT", "nan", "NaN", "null"], None)
        one, other = _readings(written)
        both = pl.DataFrame({DAY_FIRST: one.fill_null(other), MONTH_FIRST: other.fill_null(one)})
        unread = both[DAY_FIRST].is_null() & written.is_not_null()
        self._blank += written.null_count()
        self._unread += int(unread.sum())
        self._proofs[DAY_FIRST] += both[MONTH_FIRST].count() - other.count()
        self._proofs[MONTH_FIRST] += both[DAY_FIRST].count() - one.count()
        self._zones.update(_zones(written.gather_every(len(written) // 200 + 1)))
        self._ends += [both.min(), both.max()]
        for kind, rows in {"unread": unread, "ambiguous": one != other}.items():
            if rows.any():
                self._examples.setdefault(kind, written.filter(rows)[0][:60])
        return both

    @property
    def order(self) -> str:
        """The order that more dates prove. Failing that, posts crowd together, so the shorter span wins."""
        if "ambiguous" not in self._examples:
            return DAY_FIRST
        spans = pl.concat(self._ends).select(pl.all().max() - pl.all().min()).row(0, named=True)
        return min(self._proofs, key=lambda order: (-self._proofs[order], spans[order]))

    def notes(self) -> list[Note]:
        notes = [note("blank_dates", count=self._blank)] if self._blank else []
        if self._zones:
            notes.append(note("time_zones", zones=sorted(self._zones)))
        if self._unread:
            notes.append(note("unread_dates", count=self._unread, example=self._examples["unread"]))
        if "ambiguous" in self._examples and all(self._proofs.values()):
            notes.append(note("mixed_orders", **self._proofs))
        if "ambiguous" in self._examples and sum(map(bool, self._proofs.values())) != 1:
            notes.append(note(f"guessed_{self.order}", example=self._examples["ambiguous"]))
        return notes


def read_dates(column: pl.Series) -> tuple[pl.Series, list[Note]]:
    """A whole column's times, null where there is none, and what was unread, blank or guessed.

    >>> times, notes = read_dates(pl.Series(["21 آذار 2025", "3/4/2025 3:05 م", "2025-03-21T00:30+03:00"]))
    >>> times.dt.to_string("%F %R").to_list(), notes[-1].kind
    (['2025-03-21 00:00', '2025-04-03 15:05', '2025-03-21 00:30'], 'guessed_day_first')
    """
    reader = DateReader()
    return reader.read(column)[reader.order].alias(column.name), reader.notes()


def _readings(written: pl.Series) -> list[pl.Series]:
    """The times if the day comes first, and if the month does; null where that order gives no date."""
    if written.str.contains(r"^20[0-9-]{8}[T ][0-9:]{8}(?:\.[0-9]+)?(?:Z|[+-][0-9:]+)?$").all():
        iso = written.str.slice(0, 10) + written.str.slice(11, 8)  # Several times as fast as what follows.
        return [iso.str.to_datetime("%Y-%m-%d%H:%M:%S", time_unit="ms", strict=False)] * 2
    cell, part = pl.col("cell"), pl.col("clock").struct.field
    hour, minute, second = (part(name).cast(pl.Int64).fill_null(0) for name in ("hour", "minute", "second"))
    afternoon = part("half").str.contains("^[pPم]")
    hour = pl.when(afternoon.is_not_null() & (hour <= 12)).then(hour % 12 + 12 * afternoon).otherwise(hour)
    clock = pl.duration(hours=hour, minutes=minute, seconds=second, time_unit="ms")
    parts = (
        pl.LazyFrame({"cell": _respelt(written)})
        .with_columns(clock=cell.str.extract_groups(_CLOCK + _HALF), number=cell.cast(float, strict=False))
        .select(
            day=pl.when(pl.col("number").is_null() | cell.str.contains(r"^1[34]\d{6}$")).then(
                cell.str.replace(_CLOCK + _HALF + _ZONE, " ")
            ),
            clock=pl.when(hour < 24, minute < 60).then(clock),
            counted=_from_number(pl.col("number")),
        )
        .collect()
    )
    # A million times fall on a few thousand days.
    days = parts["day"].drop_nulls().unique()
    readings = (
        parts["day"].replace_strict(days, read, default=None, return_dtype=pl.Date) for read in _days(days)
    )
    times = ((day.cast(_TIME) + parts["clock"]).fill_null(parts["counted"]) for day in readings)
    return [one.set(~one.dt.year().is_between(1900, 2099).fill_null(True), None) for one in times]


def _respelt(written: pl.Series) -> pl.Series:
    plain = written.str.replace_many(_PLAIN)
    for rare, usual in _RESPELLINGS.items():
        if plain.str.contains(rare).any():  # Far quicker than replacing nothing.
            plain = plain.str.replace(rare, usual)
    return plain


def _zones(written: pl.Series) -> pl.Series:
    plain = _respelt(written).str.replace(r"^\d{9,13}(?:\d{3}|\d{6}|\.\d+)?$", "0:00Z")
    zones = plain.str.extract_groups(f"{_CLOCK}{_HALF}(?<zone>{_ZONE})").struct.field("zone")
    offsets = zones.str.strip_chars().str.replace(r"^[^+-]*([+-][0-9:]+).*", "$1")
    return offsets.str.replace(r"^(?:Z|GMT|.رينتش|[+-][0:]+)$", "UTC").replace("", None).drop_nulls()


def _from_number(number: pl.Expr) -> pl.Expr:
    """Unix time in any unit, 20250321 with or without its time, or Excel's count of days."""
    digits = number.cast(pl.Int64, strict=False).cast(pl.String)
    packed = digits.str.extract(r"^((?:19|20)\d{6}(?:\d{6})?)$").str.pad_end(14, "0")
    seconds = number / 1000.0 ** ((number.log10() - 8) // 3).clip(0)
    unix = pl.when(seconds.is_between(3e8, 4e9)).then(seconds)
    excel = pl.when(number.is_between(30_000, 60_000)).then((number - _EXCEL_DAYS_BEFORE_1970) * 86_400)
    counted = (pl.coalesce(unix, excel) * 1000).round().cast(pl.Int64).cast(_TIME)
    return pl.coalesce(packed.str.to_datetime("%Y%m%d%H%M%S", time_unit="ms", strict=False), counted)


def _days(written: pl.Series) -> list[pl.Series]:
    """Each day, with no time of day, read day first and month first."""
    hijri, written = hijri_days(written)  # A paper gives both calendars, and then its own Gregorian day wins.
    for english, names in _MONTHS.items():
        written = written.str.replace(rf"(?i)\b(?:{names})\b", english)
    # The last name, since a French Tuesday is "mar.".
    month = written.str.extract(rf"(?i).*\b({'|'.join(_MONTHS)})")
    named = written.str.extract(r"^\D*(\d+\D+\d+)\D*$").str.replace(r"\D+", "/") + "/" + month
    numbered = written.str.extract(r"^\D*(\d+(?: ?[-/.] ?\d+){2})\D*$").str.replace_all(r"\D+", "/")
    day = pl.lit(numbered.fill_null(named))

    def read(*formats: str) -> pl.Series:
        year_first = pl.when(day.str.contains(r"^\d{4}/"))
        days: list[pl.Expr] = [
            year_first.then(day.str.to_date(one, strict=False)) for one in ("%Y/%m/%d", "%Y/%d/%b")
        ]
        days += [day.str.to_date(one, strict=False) for one in (*formats, "%d/%y/%b", "%d/%Y/%b")]
        return pl.select(pl.coalesce(*days, hijri)).to_series()

    return [read("%d/%m/%y", "%d/%m/%Y"), read("%m/%d/%y", "%m/%d/%Y")]
