"""The language of the visitor whose page is being drawn."""

from contextvars import ContextVar

from engine.messages import message, plural_message
from pages.parts.language import catalogue
from pages.parts.language.catalogue import Language

# Each run of a page has a thread of its own. Shared jobs run on others, and so stay in English.
_code = ContextVar("language", default=catalogue.SOURCE)


def use(code: str) -> None:
    _code.set(code)


def current() -> Language:
    return catalogue.load(_code.get())


def translate(text: object) -> str:
    """A message or an `InputError` in the visitor's language. Any other text stays as it is."""
    return current().translate(text)


def say(template: str, /, **values: object) -> str:
    """`template.format(**values)` in the visitor's language. The template is one literal."""
    return translate(message(template, **values))


def say_plural(singular: str, plural: str, /, count: int, **values: object) -> str:
    """As `say`, for a sentence whose form depends on its `{count}`."""
    return translate(plural_message(singular, plural, count, **values))
