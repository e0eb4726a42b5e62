"""Read days of the Umm al-Qura calendar, as Saudi forms and papers write them."""

from datetime import date

import polars as pl
from hijridate import Hijri

# Spelt without hamzas, as the cells are by the time that they get here.
_FIRST, _SECOND = r"\W*(?:ال)?اول[ىي]?", r"\W*(?:ال)?(?:ثاني|اخر)[ةه]?"
_MONTHS = (
    "(?:ال)?محرم|muharram",
    "صفر|safar",
    rf"ربيع{_FIRST}|rabi\D{{0,6}}(?:awwal|\bi\b)",
    rf"ربيع{_SECOND}|rabi\D{{0,6}}(?:thani|akhir|\bii\b)",
    rf"جماد[ىي]?{_FIRST}|jumada\D{{0,6}}(?:ula|awwal|\bi\b)",
    rf"جماد[ىي]?{_SECOND}|jumada\D{{0,6}}(?:thani|akhir|\bii\b)",
    "رجب|rajab",
    r"شعبان|sha\D?ban",
    "رمضان|ramadan",
    "شوال|shawwal",
    r"ذ[وي] ?القعد[ةه]|dhu\D{0,5}q",
    r"ذ[وي] ?الحج[ةه]|dhu\D{0,5}hij",
)
_YEAR, _BREAK = r"1[34]\d\d", r" ?[-/.\\] ?"
# Each has the groups day, month and year. A year of two digits needs the mark of the era.
_FORMS = (
    rf"\b(?<year>{_YEAR}){_BREAK}(?<month>\d\d?){_BREAK}(?<day>\d\d?)",
    rf"\b(?<day>\d\d?){_BREAK}(?<month>\d\d?){_BREAK}(?<year>{_YEAR}|\d\d ?ه)",
    rf"^(?<year>{_YEAR})(?<month>\d\d)(?<day>\d\d)$",
)


def hijri_days(written: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each cell's Hijri day as a Gregorian one, or null; and the rest of the cell.

    >>> days, rest = hijri_days(pl.Series(["السبت 1 رمضان 1446 - 1 مارس 2025", "1446/09/30"]))
    >>> days.cast(str).to_list(), rest[0]
    (['2025-03-01', '2025-03-30'], 'السبت  - 1 مارس 2025')
    """
    days = pl.repeat(None, len(written), dtype=pl.Date, eager=True)
    if not written.str.contains(rf"(?:^|\D){_YEAR}|\d ?ه").any():
        return days, written
    for number, names in enumerate(_MONTHS, 1):
        day, month, year = r"(\d\d?)", rf"(?:{names})[^\d]{{0,9}}", rf"({_YEAR})"
        written = written.str.replace(rf"(?i){day}\D{{1,8}}?{month}{year}", f"${{2}}/{number}/${{1}}")
        written = written.str.replace(rf"(?i){month}{day}\D+{year}", f"${{2}}/{number}/${{1}}")
    for form in _FORMS:
        found = written.str.extract_groups(form).struct.unnest().select("year", "month", "day")
        days = days.fill_null(pl.Series([_gregorian(*row) for row in found.rows()], dtype=pl.Date))
        written = written.str.replace(form, "")
    return days, written


def _gregorian(year: str | None, month: str, day: str) -> date | None:
    if year is None or not 1 <= int(day) <= 30:
        return None
    try:
        first = Hijri(int(year if year.isdecimal() else f"14{year[:2]}"), int(month), 1).to_gregorian()
    except (OverflowError, ValueError):
        return None
    # Where the moon was seen a day later than the tables say, a month of 29 days has a 30th.
    return date.fromordinal(first.toordinal() + int(day) - 1)
