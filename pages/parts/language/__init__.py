"""The pages in other languages, each from one gettext catalogue in this folder.

Inside a function that draws, `say` gives a sentence in the visitor's language. Constants and the
engine's results are shared by all visitors, so they hold `engine.messages`, and `translate` turns
those into words when they are shown.
"""

from pages.parts.language.translation import current, say, say_plural, translate

__all__ = ["current", "say", "say_plural", "translate"]
