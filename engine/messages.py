"""Sentences that a page may have to say in another language.

A result is computed once for all visitors, so it cannot hold any one visitor's language. It holds
messages instead: ordinary English strings that remember how they were put together.
"""

from collections.abc import Iterable, Mapping


class Message(str):
    """English text, with the `template` and the `values` that gave it.

    If it has a `plural` template too, the value called `count` chooses between the two.
    """

    template: str
    plural: str | None = None
    values: Mapping[str, object]


class Joined(str):
    """English text, with the `parts` and the `separator` that gave it."""

    separator: str
    parts: tuple[str, ...]


def message(template: str, /, **values: object) -> Message:
    """Return `template.format(**values)` as a `Message`.

    Write the template as one literal, and as a whole sentence or label, so that it is found for
    translation. A value may be a message itself.
    """
    made = Message(template.format(**values))
    made.template, made.values = template, values
    return made


def plural_message(singular: str, plural: str, /, count: int, **values: object) -> Message:
    """As `message`, for a sentence whose form depends on its `{count}`."""
    made = message(singular if count == 1 else plural, count=count, **values)
    made.template, made.plural = singular, plural
    return made


def joined(parts: Iterable[str], separator: str = " ") -> Joined:
    """Join sentences, or the items of a list, and keep each of them translatable."""
    kept = tuple(parts)
    made = Joined(separator.join(kept))
    made.separator, made.parts = separator, kept
    return made
