"""The rows that the visitor has left out of a fit, by their numbers."""

import re
from collections.abc import Iterable

from engine.messages import message
from pages.parts.ui.settings import Text
from pages.parts.ui.store import Store

_MOST = 500
EXCLUDED = Text("exclude", message("Excluded rows"), "", "", longest=10 * _MOST)


def get(store: Store) -> tuple[int, ...]:
    return tuple(sorted({int(number) for number in re.findall(r"\d{1,9}", store.get(EXCLUDED))}))


def put(store: Store, numbers: Iterable[int]) -> None:
    store.set(EXCLUDED, ",".join(map(str, sorted([*map(int, numbers)][:_MOST]))))
