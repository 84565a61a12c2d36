"""Dates and times as the numbers of a regression, and back."""

import datetime
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.errors import InputError

Calendar = Literal["gregorian", "jalali", "clock"]
EPOCH = datetime.datetime(1970, 1, 1)
JALALI_YEARS = range(1250, 1500)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?:[ T](.+))?")


@dataclass(frozen=True)
class Timeline:
    """Dates count days from `origin`, which is Gregorian. Clock times count minutes from it."""

    origin: datetime.datetime
    calendar: Calendar = "gregorian"
    overnight: bool = False  # whether a clock ran past midnight, so that no time precedes `origin`

    @property
    def unit(self) -> str:
        return "minutes" if self.calendar == "clock" else "days"

    @property
    def step(self) -> datetime.timedelta:
        return datetime.timedelta(**{self.unit: 1})

    def number(self, typed: str | datetime.date | datetime.time) -> float:
        """The number of a date written year first on this calendar, or of a time such as 14:30."""
        try:
            moment = self._moment(typed if isinstance(typed, str) else typed.isoformat(), typed)
        except (ValueError, OverflowError):
            raise InputError(
                "'{typed}' is no date or time; write it like {example}.",
                typed=str(typed)[:40],
                example=self.text(0),
            ) from None
        if moment.tzinfo:
            moment = moment.astimezone(datetime.UTC).replace(tzinfo=None)
        since = moment - self.origin
        return (since % datetime.timedelta(days=1) if self.overnight else since) / self.step

    def text(self, number: float) -> str:
        """The inverse of `number`, to the second."""
        seconds = round((self.origin - EPOCH + float(number) * self.step).total_seconds())
        moment = EPOCH + datetime.timedelta(seconds=seconds)
        clock = f"{moment:%H:%M:%S}".removesuffix(":00")
        if self.calendar == "clock":
            return clock
        day = moment.date().isoformat()
        if self.calendar == "jalali":
            import jdatetime

            day = jdatetime.date.fromgregorian(date=moment.date()).isoformat()
        return day if clock == "00:00" else f"{day} {clock}"

    def moments(self, numbers: Floats) -> NDArray[np.datetime64]:
        """Gregorian moments, for a chart's axis."""
        steps = np.rint(np.asarray(numbers) * self.step.total_seconds() * 1000)
        return np.asarray(np.datetime64(self.origin, "ms") + steps.astype("timedelta64[ms]"))

    def _moment(self, text: str, typed: object) -> datetime.datetime:
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text.strip())
        if self.calendar == "clock":
            return datetime.datetime.combine(self.origin, _time(text))
        if not (parts := _YEAR_FIRST.fullmatch(text)):
            raise ValueError(text)
        year, month, day = int(parts[1]), int(parts[2]), int(parts[3] or 1)
        if self.calendar == "jalali" and isinstance(typed, str) and year in JALALI_YEARS:
            import jdatetime

            date = jdatetime.date(year, month, day).togregorian()
        else:
            date = datetime.date(year, month, day)
        return datetime.datetime.combine(date, _time(parts[4] or "00:00"))


def _time(text: str) -> datetime.time:
    return datetime.time.fromisoformat(re.sub(r"^\d:", r"0\g<0>", text))
