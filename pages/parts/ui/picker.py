"""A setting chosen by pressing a button in a table or a gallery of our own HTML."""

from pathlib import Path

from pages.parts.ui import component
from pages.parts.ui.settings import Setting, Value
from pages.parts.ui.store import Store


def show(setting: Setting[Value], store: Store, html: str, reveal: str | None = None) -> None:
    """Each button's `value` is spelled as in an address. `html` must hold no user's text unescaped.

    `reveal` is the key of the container that shows the outcome, to be scrolled into view.
    """

    def take(text: str) -> None:
        store.set(setting, Store(texts={setting.key: [text]}).get(setting))

    key, data = f"{store.widget_key(setting)}-picker", {"html": html, "reveal": reveal}
    component.show(Path(__file__), key, data, take, isolated=False)
