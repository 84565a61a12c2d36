"""One language's catalogue, and putting its sentences together."""

import gettext
import string
from dataclasses import dataclass
from functools import cache
from numbers import Number
from pathlib import Path
from typing import Any

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import read_po

from engine import InputError
from engine.messages import Joined, Message, message

FOLDER = Path(__file__).parent
SOURCE = "en"
# Between these marks, a number keeps its minus on the left, and a name keeps its own direction.
_LEFT_TO_RIGHT, _OWN_DIRECTION, _END = "\u2066", "\u2068", "\u2069"


@dataclass(frozen=True)
class Language:
    code: str
    catalogue: Catalog

    @property
    def is_right_to_left(self) -> bool:
        return _locale(self.code).text_direction == "rtl"

    def translate(self, text: object) -> str:
        """A message or an `InputError` in this language. Any other text stays as it is."""
        if isinstance(text, InputError):
            (text,) = text.args
            if type(text) is str and text in self.catalogue:  # raised with a literal
                text = message(text)
        if self.code == SOURCE:
            return str(text)
        if isinstance(text, Joined):
            return self.translate(text.separator).join(map(self._field, text.parts))
        if not isinstance(text, Message):
            return str(text)
        pieces = string.Formatter().parse(self._template(text))
        return "".join(
            words + (self._field(text.values[name], spec or "") if name else "")
            for words, name, spec, _ in pieces
        )

    def words_of(self, source: str) -> dict[str, str]:
        """The translations for the script at this path, or for all those in a folder."""
        return _words_of(self.code, source)

    def _template(self, text: Message) -> str:
        entry = self.catalogue.get(text.template)
        forms = (
            [entry.string] if entry and isinstance(entry.string, str) else entry and entry.string
        )
        if text.plural is None:
            return forms[0] if forms and forms[0] else text.template
        count: Any = text.values["count"]
        english = text.template if count == 1 else text.plural
        return (forms and forms[_plural_rule(self.catalogue.plural_expr)(count)]) or english

    def _field(self, value: object, spec: str = "") -> str:
        if isinstance(value, Message | Joined | InputError):
            return self.translate(value)
        mark = _LEFT_TO_RIGHT if isinstance(value, Number) else _OWN_DIRECTION
        return f"{mark}{value:{spec}}{_END}" if self.is_right_to_left else f"{value:{spec}}"


@cache
def names() -> dict[str, str]:
    """Each language's code, with its name in itself."""
    codes = [SOURCE, *sorted(path.stem for path in FOLDER.glob("*.po"))]
    return {code: _locale(code).display_name or code for code in codes}


@cache
def load(code: str) -> Language:
    if code == SOURCE:
        return Language(code, Catalog())
    with (FOLDER / f"{code}.po").open("rb") as file:
        return Language(code, read_po(file, code))


_locale = cache(Locale.parse)
_plural_rule = cache(gettext.c2py)


@cache
def _words_of(code: str, source: str) -> dict[str, str]:
    return {
        str(entry.id): str(entry.string)
        for entry in load(code).catalogue
        if entry.string and any(path.startswith(source) for path, _ in entry.locations)
    }
