"""Moment.js date formats, in English, as Obsidian's templates and daily notes use them."""

import re
from datetime import date, datetime, timedelta

# Not the locale's names: a note's path must not depend on where the server runs.
MONTHS = ("January February March April May June July August September October November December").split()
DAYS = ("Sunday Monday Tuesday Wednesday Thursday Friday Saturday").split()
_SHORTHANDS = {
    "LT": "h:mm A",
    "LTS": "h:mm:ss A",
    "L": "MM/DD/YYYY",
    "l": "M/D/YYYY",
    "LL": "MMMM D, YYYY",
    "ll": "MMM D, YYYY",
    "LLL": "MMMM D, YYYY h:mm A",
    "lll": "MMM D, YYYY h:mm A",
    "LLLL": "dddd, MMMM D, YYYY h:mm A",
    "llll": "ddd, MMM D, YYYY h:mm A",
}


def moment_format(when: datetime, pattern: str) -> str:
    """`moment_format(datetime(2026, 5, 9), "YYYY/MM-MMMM/[W]ww Do")` is `2026/05-May/W19 9th`."""
    tokens = _tokens(when)
    known = "|".join(sorted([*tokens, *_SHORTHANDS], key=len, reverse=True))

    def written(token: re.Match[str]) -> str:
        if token[0] in _SHORTHANDS:
            return moment_format(when, _SHORTHANDS[token[0]])
        return tokens[token[0]] if token[0] in tokens else token[1] or token[2] or ""

    return re.sub(rf"\[([^\[\]]*)\]|\\(.)|{known}", written, pattern)


def _tokens(when: datetime) -> dict[str, str]:
    weekday, iso = when.isoweekday() % 7, when.isocalendar()
    saturday = when.date() + timedelta(6 - weekday)  # An English week starts on Sunday; week 1 holds 1 January.
    week = (saturday - date(saturday.year, 1, 1)).days // 7 + 1
    counted = {"M": when.month, "D": when.day, "w": week, "W": iso.week}
    clock = {"H": when.hour, "h": when.hour % 12 or 12, "k": when.hour or 24, "m": when.minute, "s": when.second}
    single = {"Q": (when.month + 2) // 3, "d": weekday, "DDD": when.timetuple().tm_yday}
    years = {"Y": when.year, "g": saturday.year, "G": iso.year}
    offset = when.astimezone().strftime("%z")
    return {
        **{token: str(number) for token, number in (counted | clock | single).items()},
        **{token * 2: f"{number:02}" for token, number in (counted | clock).items()},
        **{token + "o": _ordinal(number) for token, number in (counted | single).items()},
        **{token * size: f"{year:04}"[-size:] for token, year in years.items() for size in (2, 4)},
        **{"d" * size: DAYS[weekday][: size if size < 4 else None] for size in (2, 3, 4)},
        **{"S" * size: f"{when.microsecond:06}"[:size] for size in (1, 2, 3)},
        "Y": str(when.year),
        "MMM": MONTHS[when.month - 1][:3],
        "MMMM": MONTHS[when.month - 1],
        "DDDD": f"{single['DDD']:03}",
        "e": str(weekday),
        "E": str(iso.weekday),
        "A": "AM" if when.hour < 12 else "PM",
        "a": "am" if when.hour < 12 else "pm",
        "Z": f"{offset[:3]}:{offset[3:]}",
        "ZZ": offset,
        "X": str(int(when.timestamp())),
        "x": str(int(when.timestamp() * 1000)),
    }


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
