"""Numbers and users' names, made fit for a formula."""

import math

_LONGEST_NAME = 24


def number(value: float, digits: int = 4) -> str:
    """To `digits` significant digits. Only very large and very small values get a power of ten."""
    if not math.isfinite(value):
        return r"\text{undefined}" if math.isnan(value) else "-" * (value < 0) + r"\infty"
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    if power and not 0 < int(power) < 9:
        return rf"{mantissa} \times 10^{{{int(power)}}}"
    return count(round(float(f"{value:.{digits}g}"))) if power else mantissa


def count(value: int) -> str:
    return f"{value:,}".replace(",", "{,}")


def name(words: str) -> str:
    """A user's name for something. A single Latin letter is set as a variable."""
    line = " ".join(words.split())
    if len(line) == 1 and line.isascii() and line.isalpha():
        return line
    line = line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + "…"
    # By code, no character can be a command of TeX or of the Markdown around it.
    safe = (c if c.isalnum() or c == " " else rf"\char{ord(c)}{{}}" for c in line)
    return rf"\text{{{''.join(safe)}}}"
