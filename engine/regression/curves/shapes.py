"""The table of curves.

Each is a sum of one or two columns, which depend on one or two searched numbers p. Both are in
units where the data spans −1 to 1, so one search suits any scale and offset of x. `columns` and
`parameters` also take complex numbers, from which their derivatives are read.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.errors import InputError
from engine.messages import message
from engine.regression.curves import candidates

Numbers = NDArray[Any]  # real or complex

_FAINTEST = -340.0  # an exponent whose square is not yet denormal, and so slow
_LARGEST_EXPONENT = 600.0
_LOG_OF_ZERO = -1e9


def _exp(z: Numbers) -> Numbers:
    result: Numbers = np.exp(np.maximum(z, _FAINTEST))
    return result


class Shape(ABC):
    """A curve, placed over the range of some data."""

    title: ClassVar[str]
    names: ClassVar[str]  # one letter a parameter
    formula: ClassVar[str]  # as NumPy writes it
    latex: ClassVar[str]  # with <a> for the parameter a, and <x>
    searched: ClassVar[str]  # the parameters that are not linear
    at_zero: ClassVar[str] = ""  # those that describe the curve at x = 0
    is_smooth: ClassVar[bool] = True  # so that neighbouring rows may be pooled for the search

    def __init__(self, x: Floats, offset: bool) -> None:
        self.offset = offset
        self.low, self.high = float(x.min()), float(x.max())
        self.middle, self.half = self.low / 2 + self.high / 2, self.high / 2 - self.low / 2
        self.origin = 0.0  # the parameters are those of a curve in x − origin

    def position(self, x: Floats) -> Floats:
        return (x - self.middle) / self.half

    @abstractmethod
    def columns(self, u: Floats, p: Numbers) -> list[Numbers]:
        """The columns at the positions u. Each of p may be a column of many values."""

    @abstractmethod
    def candidates(self, u: Floats, y: Floats) -> list[Floats]:
        """Values of p to try, shape (searched, count), in groups that run from one to the next."""

    @abstractmethod
    def parameters(self, p: Numbers, c: Numbers) -> Sequence[Any]:
        """Those of `names` and then the offset, from the columns' weights c, the constant last."""

    def anchor(self, p: Floats) -> None:  # noqa: B027
        """Move `origin` if the parameters at x = 0 would be too large or small for numbers."""

    def yardsticks(self) -> dict[str, float]:
        """For parameters that may well be zero, a standard error that says nothing about them."""
        return {}


class Exponential(Shape):
    title, names, searched, at_zero = message("Exponential"), "ab", "b", "a"
    formula, latex = "a * exp(b * x)", r"<a>\,e^{<b>\,<x>}"

    def columns(self, u: Floats, p: Numbers) -> list[Numbers]:
        return [_exp(rate * (u - np.sign(rate.real))) for rate in p]  # 1 at its higher end

    def candidates(self, u: Floats, y: Floats) -> list[Floats]:
        return candidates.singly(candidates.rates(u[u > _LOG_OF_ZERO], 0.15))

    def parameters(self, p: Numbers, c: Numbers) -> Sequence[Any]:
        zero = (self.origin - self.middle) / self.half
        terms = [
            (weight * np.exp(rate * (zero - np.sign(rate.real))), rate / self.half)
            for rate, weight in zip(p, c[:-1], strict=True)
        ]
        terms.sort(key=lambda term: -term[1].real)
        return [*(value for term in terms for value in term), c[-1]]

    def anchor(self, p: Floats) -> None:
        if abs(p).max() * abs(self.middle) / self.half > _LARGEST_EXPONENT:
            self.origin = self.low

    def yardsticks(self) -> dict[str, float]:
        return dict.fromkeys(self.searched, 0.25 / self.half)


class DoubleExponential(Exponential):
    title, names, searched, at_zero = message("Double exponential"), "abcd", "bd", "ac"
    formula = "a * exp(b * x) + c * exp(d * x)"
    latex = r"<a>\,e^{<b>\,<x>} + <c>\,e^{<d>\,<x>}"

    def candidates(self, u: Floats, y: Floats) -> list[Floats]:
        rates = candidates.rates(u, 0.2)
        return [
            np.array([np.full(count, rates[count]), rates[:count]])
            for count in range(1, len(rates))
        ]


class Saturation(Exponential):
    """With an offset it is an exponential, whose column stays distinct from the constant."""

    title, at_zero = message("Saturation"), ""
    formula, latex = "a * (1 - exp(-b * x))", r"<a>\,(1 - e^{-<b>\,<x>})"

    def __init__(self, x: Floats, offset: bool) -> None:
        super().__init__(x, offset)
        if not offset:
            self.middle, self.half = 0.0, max(-self.low, self.high)

    def columns(self, u: Floats, p: Numbers) -> list[Numbers]:
        return super().columns(u, p) if self.offset else [-np.expm1(-p[0] * u)]

    def candidates(self, u: Floats, y: Floats) -> list[Floats]:
        return super().candidates(u if self.offset else np.union1d(u, 0), y)

    def parameters(self, p: Numbers, c: Numbers) -> Sequence[Any]:
        if not self.offset:
            return c[0], p[0] / self.half, c[-1]
        a, b, constant = super().parameters(p, c)
        return -a, -b, constant + a

    def anchor(self, p: Floats) -> None:
        # a and the offset cancel long before they overflow.
        if p[0] * -self.middle / self.half - abs(p[0]) > np.log(1e12):
            self.origin = self.low

    def yardsticks(self) -> dict[str, float]:
        return {}


class Power(Exponential):
    """An exponential in log x."""

    title, at_zero = message("Power"), ""
    formula, latex = "a * x**b", r"<a>\,<x>^{<b>}"

    def __init__(self, x: Floats, offset: bool) -> None:
        positive = x[self._checked(x) > 0]
        super().__init__(np.log(positive), offset)
        self.half = self.half or 1.0

    def position(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            logs = np.log(self._checked(x) / np.exp(self.middle))
        return np.asarray(np.maximum(logs / self.half, _LOG_OF_ZERO))

    def anchor(self, p: Floats) -> None:
        """No shift of x leaves a power a power."""

    @staticmethod
    def _checked(x: Floats) -> Floats:
        if (x < 0).any():
            raise InputError(
                "A power curve has no value at a negative x such as {x:g}; "
                "leave those rows out, or choose another curve.",
                x=float(x.min()),
            )
        return x


class MichaelisMenten(Shape):
    """As p runs over all numbers, the pole at −b visits every x outside the data's range."""

    title, names, searched = message("Michaelis–Menten"), "ab", "b"
    formula, latex = "a * x / (b + x)", r"\dfrac{<a>\,<x>}{<b> + <x>}"

    def columns(self, u: Floats, p: Numbers) -> list[Numbers]:
        x = u + self.middle / self.half
        return [x / ((1 + u) * np.exp(p[0]) + (1 - u) * np.exp(-p[0]))]

    def candidates(self, u: Floats, y: Floats) -> list[Floats]:
        return candidates.singly(np.linspace(-9, 9, 72))

    def parameters(self, p: Numbers, c: Numbers) -> Sequence[Any]:
        slope = 2 * np.sinh(p[0])
        return c[0] / slope, (self.high * np.exp(-p[0]) - self.low * np.exp(p[0])) / slope, c[-1]


class Logistic(Shape):
    title, names, searched = message("Logistic"), "abc", "bc"
    formula = "a / (1 + exp(-b * (x - c)))"
    latex = r"<a> \,/\, (1 + e^{-<b>\,(<x> - <c>)})"

    def columns(self, u: Floats, p: Numbers) -> list[Numbers]:
        return [1 / (1 + _exp(np.minimum(p[0] * (p[1] - u), -_FAINTEST)))]

    def candidates(self, u: Floats, y: Floats) -> list[Floats]:
        places = candidates.widths_and_centres(u)
        rising = [np.array([2 / width, centre]) for width, centre in places]
        # A rise with an offset is also a fall.
        return rising if self.offset else [each * [[-1], [1]] for each in rising[::-1]] + rising

    def parameters(self, p: Numbers, c: Numbers) -> Sequence[Any]:
        rate, centre = p[0] / self.half, self.middle + p[1] * self.half
        if self.offset and c[0].real < 0:
            return -c[0], -rate, centre, c[-1] + c[0]
        return c[0], rate, centre, c[-1]

    def yardsticks(self) -> dict[str, float]:
        return {"c": self.half}


class Gaussian(Shape):
    title, names, searched = message("Gaussian"), "abc", "bc"
    formula = "a * exp(-((x - c) ** 2) / (2 * b**2))"
    latex = r"<a>\,e^{-(<x> - <c>)^2 / (2 \cdot {<b>}^2)}"

    def columns(self, u: Floats, p: Numbers) -> list[Numbers]:
        distance = (u - p[1]) * np.exp(-p[0])
        return [_exp(-0.5 * distance * distance)]

    def candidates(self, u: Floats, y: Floats) -> list[Floats]:
        places = candidates.widths_and_centres(u)
        return [np.array([np.log(width), centre]) for width, centre in places]

    def parameters(self, p: Numbers, c: Numbers) -> Sequence[Any]:
        return c[0], np.exp(p[0]) * self.half, self.middle + p[1] * self.half, c[-1]

    def yardsticks(self) -> dict[str, float]:
        return {"c": self.half}


class Sine(Shape):
    title, names, searched, at_zero = message("Sine"), "abc", "bc", "c"
    formula, latex = "a * sin(b * x + c)", r"<a>\,\sin(<b>\,<x> + <c>)"
    is_smooth = False

    def columns(self, u: Floats, p: Numbers) -> list[Numbers]:
        return [np.sin(p[0] * u), np.cos(p[0] * u)]

    def candidates(self, u: Floats, y: Floats) -> list[Floats]:
        return candidates.singly(candidates.frequencies(u, y))

    def parameters(self, p: Numbers, c: Numbers) -> Sequence[Any]:
        sign = np.copysign(1, p[0].real)
        frequency, sine, cosine = sign * p[0] / self.half, sign * c[0], c[1]
        # Turned by the phase's real part, since arctan2 and hypot take no complex numbers.
        angle = np.arctan2(cosine.real, sine.real)
        along = sine * np.cos(angle) + cosine * np.sin(angle)
        across = cosine * np.cos(angle) - sine * np.sin(angle)
        phase = angle + (across / along if along else 0) - frequency * self.middle
        return along, frequency, phase - 2 * np.pi * np.round(phase.real / (2 * np.pi)), c[-1]

    def yardsticks(self) -> dict[str, float]:
        return {"c": np.pi / 2}


CURVES: dict[str, type[Shape]] = {
    "exponential": Exponential,
    "double-exponential": DoubleExponential,
    "saturation": Saturation,
    "power": Power,
    "michaelis-menten": MichaelisMenten,
    "logistic": Logistic,
    "gaussian": Gaussian,
    "sine": Sine,
}
