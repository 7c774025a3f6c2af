"""A moment as a caller says it: ISO, or words such as `last week`. Always in local time."""

import re
from datetime import datetime, timedelta

from vault_graph.errors import VaultError, quoted
from vault_graph.notes.dates import AmbiguousDate, written_date
from vault_graph.notes.moment import DAYS

_NEAR_DAYS = {"today": 0, "yesterday": -1, "tomorrow": 1}
_WEEKDAYS = {name: number for number, day in enumerate(DAYS) for name in (day.lower(), day[:3].lower())}
_TIME_OF_DAY = re.compile(r"now|hour|min|sec|noon|\d:\d|\d ?[ap]m\b")


def parse_when(typed: str, now: datetime | None = None) -> datetime:
    """Words that name a day or more mean the start of that day: `1 week ago` takes in all of it."""
    now = now or datetime.now()
    text = " ".join(typed.lower().split())
    try:
        when = _in_words(text, now) or written_date(typed) or _relative(text, now)
        if when and 1000 <= when.year < 3000:
            return when.astimezone().replace(tzinfo=None) if when.tzinfo else when
    except AmbiguousDate as error:
        raise VaultError(f"{error}.") from None
    except (ValueError, OverflowError):
        pass
    raise VaultError(f"{quoted(typed)} is not a date. Write it as 2026-05-09, or in words such as 2 days ago.")


def _in_words(text: str, now: datetime) -> datetime | None:
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if text in _NEAR_DAYS:
        return today + timedelta(_NEAR_DAYS[text])
    side, _, name = text.rpartition(" ")
    if name in _WEEKDAYS and side in ("", "last", "next"):
        ahead = (_WEEKDAYS[name] - today.isoweekday()) % 7
        return today + timedelta(ahead or 7 if side == "next" else ahead - 7 if ahead or side else 0)
    starts = {
        "week": today - timedelta(today.weekday()),
        "month": today.replace(day=1),
        "year": today.replace(month=1, day=1),
    }
    return starts.get(name) if side == "this" else None


def _relative(text: str, now: datetime) -> datetime | None:
    if len(text) > 60 or not re.search(r"[^\W\d]{2}", text):  # Digits alone that were no date stay none.
        return None
    import dateparser

    text = re.sub(r"^(?:the )?(?:last|past) (\w+ \w+s)$", r"\1 ago", text)
    options = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "past", "PREFER_DAY_OF_MONTH": "first"}
    when = dateparser.parse(text, languages=["en"], settings=options)
    return when if not when or _TIME_OF_DAY.search(text) else when.replace(hour=0, minute=0, second=0, microsecond=0)
