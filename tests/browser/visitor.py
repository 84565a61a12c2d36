"""A visitor that speaks Streamlit's protocol without a browser, so that thirty fit at once."""

import time
import uuid
from urllib.parse import urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from tests.browser.driving import PATIENCE_MS


class Visitor:
    """Each action returns its seconds. Errors that a page shows collect in `problems`."""

    def __init__(self, url, link):
        self.url, self.problems, self.metrics = url, [], {}
        self._page, self._query = urlsplit(link).path.strip("/"), urlsplit(link).query
        self._widgets, self._states, self._session = {}, {}, None
        self._http = requests.Session()
        self._http.trust_env = False
        # A browser retries when the server has just closed an idle connection; requests does not.
        self._http.headers["Connection"] = "close"
        self._http.get(f"{url}/_stcore/health")
        self._http.headers["X-Xsrftoken"] = self._http.cookies.get("_streamlit_xsrf")
        address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
        self._connection = connect(
            address, origin=url, max_size=None, proxy=None, open_timeout=60, ping_interval=None
        )

    def __enter__(self):
        self._socket = self._connection.__enter__()
        return self

    def __exit__(self, *_):
        self._socket.close()
        self._http.close()

    def run(self):
        started = time.perf_counter()
        request = BackMsg()
        request.rerun_script.page_name = self._page
        request.rerun_script.query_string = self._query
        request.rerun_script.widget_states.widgets.extend(self._states.values())
        self._socket.send(request.SerializeToString())
        while (
            self._receive("script_finished").script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        ):
            pass
        return time.perf_counter() - started

    def slide(self, key, value):
        state = self._state(next(w for w in self._widgets["slider"] if w.endswith(f"-{key}")))
        state.double_array_value.data.append(value)
        return self.run()

    def send(self, name, content):
        request = BackMsg()
        request.file_urls_request.request_id = uuid.uuid4().hex
        request.file_urls_request.session_id = self._session
        request.file_urls_request.file_names.append(name)
        self._socket.send(request.SerializeToString())
        (urls,) = self._receive("file_urls_response").file_urls_response.file_urls
        self._http.put(
            self.url + urls.upload_url, files={"file": (name, content)}
        ).raise_for_status()
        return urls

    def upload(self, name, content):
        """Hand a file to the last uploader on the page."""
        started = time.perf_counter()
        urls = self.send(name, content)
        widget = self._widgets["file_uploader"][-1]
        files = self._state(widget).file_uploader_state_value.uploaded_file_info
        files.add(name=name, size=len(content), file_id=urls.file_id, file_urls=urls)
        self.run()
        del self._states[widget]  # the page has taken the file, and drawn an empty uploader
        return time.perf_counter() - started

    def _state(self, widget):
        self._states[widget] = WidgetState(id=widget)
        return self._states[widget]

    def _receive(self, wanted):
        while True:
            message = ForwardMsg.FromString(self._socket.recv(PATIENCE_MS / 1000))
            kind = message.WhichOneof("type")
            if kind == wanted:
                return message
            if kind == "new_session":
                self._session, self._widgets = message.new_session.initialize.session_id, {}
            elif kind == "page_info_changed":
                self._query = message.page_info_changed.query_string
            elif message.delta.HasField("new_element"):
                self._notice(message.delta.new_element)

    def _notice(self, element):
        kind = element.WhichOneof("type")
        if kind in ("slider", "file_uploader"):
            self._widgets.setdefault(kind, []).append(getattr(element, kind).id)
        elif kind == "metric":
            self.metrics[element.metric.label] = element.metric.body
        elif kind == "exception" or 'class="problem"' in element.html.body:
            self.problems.append(element.exception.message or element.html.body)
