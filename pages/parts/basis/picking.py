"""The picker, for a store that may be an upload's rather than the address."""

from pathlib import Path

from pages.parts.ui import component, picker
from pages.parts.ui.settings import Setting, Value
from pages.parts.ui.store import Store


def show(setting: Setting[Value], store: Store, html: str, reveal: str | None = None) -> None:
    """As `picker.show`."""

    def take(text: str) -> None:
        store.set(setting, Store(texts={setting.key: [text]}).get(setting))

    key, data = f"{store.widget_key(setting)}-picker", {"html": html, "reveal": reveal}
    component.show(Path(picker.__file__), key, data, take, isolated=False)
