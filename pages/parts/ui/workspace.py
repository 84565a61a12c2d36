"""The visitor's own work: uploads and drawings. It lasts across screens, and is in no address."""

import html
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from engine.digest import digest
from engine.digits.reading import Strokes
from engine.messages import message
from pages.parts.language import translate
from pages.parts.ui import changes
from pages.parts.ui.session import per_visitor
from pages.parts.ui.store import Store

LOST = message("Uploads and drawings do not outlast a reload or a restart of the lab.")
_REMOVE = message("Remove")


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes = field(repr=False)
    digest: str
    file_id: str
    _stores: dict[tuple[str, ...], Store] = field(default_factory=dict)

    def choices(self, *topic: str) -> Store:
        """The settings chosen for this file alone, or for a part of it such as a sheet."""
        return self._stores.setdefault(topic, Store(uuid.uuid4().hex))


@dataclass
class Workspace:
    uploads: dict[str, list[Upload]] = field(default_factory=dict)
    drawing: Strokes = field(default_factory=list)
    choices: Store = field(default_factory=Store)  # those that no link should carry
    received: int = 0

    def replace(self, kind: str, files: list[Upload]) -> None:
        """Make `files` the uploads of this kind. The others leave the server's memory."""
        dropped = [old for old in self.uploads.get(kind, []) if old not in files]
        self.uploads[kind] = files
        if context := get_script_run_ctx():
            for old in dropped:
                context.uploaded_file_mgr.remove_file(context.session_id, old.file_id)  # type: ignore[attr-defined]


current = per_visitor(Workspace)


def uploads(kind: str) -> list[Upload]:
    return current().uploads.get(kind, [])


def uploader(kind: str, label: str, on_upload: Callable[[list[Upload]], None], **more: Any) -> None:
    """A drop zone that hands its files on and is then empty again. Keywords go to Streamlit."""
    work = current()
    key = f"{kind}-{work.received}"

    def take(files: UploadedFile | list[UploadedFile] | None) -> None:
        if arrived := received(files):
            on_upload(arrived)
            work.received += 1

    files = st.file_uploader(translate(label), key=key, **more)
    changes.watch(key, take)
    if received(files):  # the first upload to a restarted server, which was watching nothing
        take(files)
        st.rerun()


def held(what: str, remove: Callable[[], None], label: str = _REMOVE) -> None:
    """Say what the workspace holds, beside the button that removes it."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.html(f'<bdi class="source">{html.escape(translate(what))}</bdi>')
        st.button(translate(label), on_click=remove, type="tertiary")


def received(files: UploadedFile | list[UploadedFile] | None) -> list[Upload]:
    """What a Streamlit widget holds, as uploads. The bytes are shared and not copied."""
    listed = files if isinstance(files, list) else [files]
    return [
        Upload(file.name, file.getvalue(), digest(file.getvalue()), file.file_id)
        for file in listed
        if isinstance(file, UploadedFile)
    ]
