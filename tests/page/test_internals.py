"""Each test fails if Streamlit renames or changes something that page/internals.py relies on."""

import inspect
import re
from pathlib import Path

import pytest
from streamlit import net_util
from streamlit.testing.v1 import AppTest
from streamlit.web.server import server_util

import lesson
from lesson.page import internals


def test_an_unknown_origin_causes_no_look_up(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: pytest.fail("It looked its address up."))
    internals.forbid_address_lookups()
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.invalid")
    asked = set(re.findall(r"net_util\.(\w+)", inspect.getsource(server_util)))
    assert asked == {"get_external_ip", "get_internal_ip"}


def test_a_fragment_can_be_queued():
    def page():
        import streamlit as st

        from lesson.page import internals

        state = internals.session_state()

        @st.fragment(key="counter")
        def counter():
            state["runs"] = st.session_state.get("runs", 0) + 1

        counter()
        internals.draw_again(["counter", "absent"])

    app = AppTest.from_function(page).run()
    assert not app.exception
    assert app.session_state["runs"] == 2


def test_the_scripts_are_where_they_were():
    assert list(internals.STATIC.glob("static/js/index.*.js"))


def test_no_other_file_reaches_inside_streamlit():
    inside = re.compile(r"from streamlit(\.runtime| import)|import streamlit\.|st\.(runtime|_)")
    files = Path(lesson.__file__).parent.rglob("*.py")
    assert [path.name for path in files if inside.search(path.read_text("utf-8"))] == [
        "internals.py"
    ]
