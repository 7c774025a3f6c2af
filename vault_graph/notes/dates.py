"""Dates as people write them in properties and file names."""

import re
from datetime import datetime

from dateutil import parser

_YEAR_FIRST = re.compile(r"(?<!\d)([12]\d{3})([-_./]?)(0[1-9]|1[0-2])\2([0-3]\d)(?:(?!\d)|(?=\d{4}(?:\d\d)?(?!\d)))")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_DAY_FIRST = re.compile(r"\d\d?\.\d\d?\.")
_NEW_YEAR = datetime(2000, 1, 1)


class AmbiguousDate(ValueError):
    pass


def date_in_name(name: str) -> datetime | None:
    """`2026-05-09`, `20260509` or the start of `202605091230`."""
    found = _YEAR_FIRST.search(name)
    try:
        return datetime(int(found[1]), int(found[3]), int(found[4])) if found else None
    except ValueError:
        return None


def written_date(value: object) -> datetime | None:
    """The date that a value spells, if any. Raises `AmbiguousDate` for the likes of `01/02/2026`."""
    text = str(value).strip().removeprefix("[[").removesuffix("]]")
    if not isinstance(value, str | int) or len(text) > 60:
        return None
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        return _spelled_date(text) or date_in_name(text)
    return date if 1000 <= date.year < 3000 else None


def _spelled_date(text: str) -> datetime | None:
    if not (year := _YEAR.search(text)):
        return None
    orders = (False,) if year.start() == 0 else (True,) if _DAY_FIRST.match(text) else (False, True)
    try:
        readings = {parser.parse(text, default=_NEW_YEAR, dayfirst=order, ignoretz=True) for order in orders}
    except (ValueError, ArithmeticError):
        return None
    if len(readings) > 1:
        raise AmbiguousDate(f"{text} could be day-first or month-first; write it as YYYY-MM-DD")
    date = readings.pop()
    return date if date.year == int(year[0]) else None
