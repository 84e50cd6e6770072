"""Parses and formats sizes, durations and counts. Each parser raises ValueError with a message for the user."""

from __future__ import annotations

import math
import re

from yarnsubmit.model.scalars import quoted

_NUMBER = r"[0-9]{1,18}(?:\.[0-9]{1,9})?"
_MIB_PER_UNIT = {"k": 2**-10, "m": 1, "g": 2**10, "t": 2**20}
_SECONDS_PER_UNIT = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
    **dict.fromkeys(("w", "week", "weeks"), 604800),
}
_SWITCHES = {**dict.fromkeys(("true", "yes", "on", "1"), True), **dict.fromkeys(("false", "no", "off", "0"), False)}
MAX_INT = 2**31 - 1  # YARN keeps these in Java ints


class Mebibytes(int):
    """A size that has been parsed. The type says which unit to give it when it is written out again."""


class Seconds(int):
    """The same for a duration."""


def mebibytes(text: str) -> int:
    """Parse a size. `4Gi`, `4G`, `4 gb` and `4096` are all 4096, because units are powers of two, as on YARN."""
    match = re.fullmatch(rf"({_NUMBER})\s*(?:([kmgt])i?b?)?", text.strip().lower())
    if not match:
        raise ValueError(f"{quoted(text)} is not a size; write it as 512Mi or 4Gi")
    size = float(match[1]) * _MIB_PER_UNIT[match[2] or "m"]
    if not 1 <= size <= MAX_INT:
        raise ValueError(f"{quoted(text)} is out of range; a size is 1Mi or more, and a bare number counts MiB")
    return Mebibytes(math.ceil(size))


def seconds(text: str) -> int:
    """Parse a duration such as `90s`, `15 min` or `1h30m`."""
    lowered = text.strip().lower()
    if re.fullmatch(_NUMBER, lowered):
        raise ValueError(f"{quoted(text)} needs a unit: {lowered}s, {lowered}m or {lowered}h")
    part = rf"({_NUMBER})\s*([a-z]+)\s*"
    parts = re.findall(part, lowered) if re.fullmatch(f"(?:{part}){{1,5}}", lowered) else []
    if not parts or any(unit not in _SECONDS_PER_UNIT for _, unit in parts):
        raise ValueError(f"{quoted(text)} is not a duration; write it as 90s, 15m, 6h or 7d")
    total = round(sum(float(number) * _SECONDS_PER_UNIT[unit] for number, unit in parts), 6)
    if not 0 < total <= MAX_INT:
        raise ValueError(f"{quoted(text)} is out of range; a duration is 1s or more, and under 68 years")
    return Seconds(math.ceil(total))


def delay(text: str) -> int:
    """Parse a duration that may be zero."""
    return 0 if re.fullmatch(r"0+\s*[smhd]?", text.strip().lower()) else seconds(text)


def count(text: str) -> int:
    match = re.fullmatch(r"\+?([0-9]{1,18})(?:\.0*)?", text.strip())
    if not match or int(match[1]) > MAX_INT:
        raise ValueError(f"{quoted(text)} is not a whole number from 0 to {MAX_INT}")
    return int(match[1])


def cores(text: str) -> float:
    """Parse a number of cores: `2`, `0.5`, or thousandths as in Kubernetes (`500m`)."""
    match = re.fullmatch(rf"({_NUMBER})(m?)", text.strip())
    number = float(match[1]) if match else 0
    if match and match[2]:
        number /= 1000
    if not 0.001 <= number <= MAX_INT:
        raise ValueError(f"{quoted(text)} is not a number of cores; write it as 1, 4 or 0.5")
    return number


def switch(text: str) -> bool:
    lowered = text.strip().lower()
    if lowered not in _SWITCHES:
        raise ValueError(f"{quoted(text)} is neither true nor false")
    return _SWITCHES[lowered]


def format_size(mib: int) -> str:
    return f"{mib // 1024}Gi" if mib and mib % 1024 == 0 else f"{mib}Mi"


def format_bytes(size: int) -> str:
    """Format a measured size, as in `230Mi` or `3.4Gi`."""
    return f"{round(size / 2**30, 1):g}Gi" if size >= 2**30 else f"{round(size / 2**20)}Mi"


def format_duration(total: float) -> str:
    """Format seconds with at most two adjacent units, as in `45s`, `1h30m` or `3d`."""
    rest = max(0, round(total))
    parts: list[str] = []
    for unit in "dhms":
        number, rest = divmod(rest, _SECONDS_PER_UNIT[unit])
        if number or parts:
            parts.append(f"{number}{unit}" if number else "")
    return "".join(parts[:2]) or "0s"
