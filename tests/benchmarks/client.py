"""A learner without a browser: it speaks Streamlit's protocol to a server of ours on loopback."""

import asyncio
import random
import time
from contextlib import asynccontextmanager

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Client:
    def __init__(self, server, socket, page, query):
        self.server, self.socket, self.page, self.query = server, socket, page, query
        self.controls, self.cached, self.said = {}, set(), ""
        self.order, self.script, self.session = 2, "", ""

    async def _reply(self, last):
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 300))
            if message.metadata.cacheable:
                self.cached.add(message.hash)
            self.script = message.navigation.page_script_hash or self.script
            self.session = message.new_session.initialize.session_id or self.session
            element = message.delta.new_element
            assert not element.HasField("exception"), element
            self.said += element.html.body
            kind = element.WhichOneof("type")
            control = getattr(element, kind) if kind else message.delta.add_block.expandable
            if label := getattr(control, "label", ""):
                self.controls[label] = control, message.delta.fragment_id
            if (
                message.HasField(last)
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return message

    async def use(self, values):
        """Set controls by the start of their labels. Returns the seconds until the page answers."""
        request, self.said = BackMsg(), ""
        rerun = request.rerun_script
        rerun.query_string, rerun.page_name, rerun.page_script_hash = (
            self.query,
            self.page,
            self.script,
        )
        rerun.cached_message_hashes.extend(self.cached)
        for start, value in values.items():
            control, rerun.fragment_id = self.control(start)
            rerun.widget_states.widgets.add(id=control.id, **value)
        began = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        await self._reply("script_finished")
        return time.perf_counter() - began

    def control(self, start):
        return next(
            found for label, found in reversed(self.controls.items()) if label.startswith(start)
        )

    async def move(self):
        self.order = random.choice([n for n in range(1, 6) if n != self.order])
        return await self.use({"Order n": {"double_array_value": {"data": [self.order]}}})

    async def upload(self, data):
        request = BackMsg(
            file_urls_request={
                "request_id": "1",
                "file_names": ["book.txt"],
                "session_id": self.session,
            }
        )
        await self.socket.send(request.SerializeToString())
        [urls] = (await self._reply("file_urls_response")).file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, data)
        file = {"name": "book.txt", "size": len(data), "file_id": urls.file_id, "file_urls": urls}
        chosen = {"file_uploader_state_value": {"uploaded_file_info": [file]}}
        return await self.use({"Or upload": chosen, "Count my text": {"trigger_value": True}})

    def _put(self, path, data):
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.server.url}_stcore/health").cookies["_streamlit_xsrf"]
            sent = http.put(
                self.server.url + path.lstrip("/"),
                files={"file": ("book.txt", data)},
                headers={"X-Xsrftoken": token},
            )
            sent.raise_for_status()


@asynccontextmanager
async def learner(server, query="", page=""):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    options = {
        "subprotocols": ["streamlit"],
        "proxy": None,
        "max_size": None,
        "ping_interval": None,
    }
    async with connect(address, open_timeout=60, **options) as socket:
        client = Client(server, socket, page, query)
        await client.use({})
        yield client
