"""The pages, and what every run does before and after them."""

from functools import partial

import streamlit as st

from lesson.ui import catalogue
from lesson.ui.article import article
from lesson.ui.hosting import Hosting
from lesson.ui.presenting.presenter import present
from lesson.ui.state import settings, shelf
from lesson.ui.state.visit import PAGE, passing, visit
from lesson.ui.views import browser, controls, safe
from lesson.ui.views.connection import connect

_MODES = {"practice": "Practice", "exam": "Exam", "explain": "Why does my answer differ?"}
settings.declare(mode=settings.one_of(_MODES))


def _practice() -> None:
    article("practice")
    catalogue.show(controls.view("Mode", "mode", _MODES))


def _embed() -> None:
    browser.style("embed.css")
    name, parts = settings.get("part", "widget"), catalogue.parts(visit().hosting.folders)
    if name not in parts:
        safe.problem(catalogue.no_such_part(name))
    elif catalogue.corpus_bar(parts[name].page):
        catalogue.show(name)


def run(hosting: Hosting) -> None:
    visit().hosting = hosting
    st.set_page_config("N-gram language models", "📊", "wide")
    home = st.Page(
        partial(article, "lesson"), title="Lesson: start here", url_path="lesson", default=True
    )
    pages = {
        "": [
            home,
            st.Page(_practice, title="Practice", url_path="practice"),
            st.Page(_embed, title="Embedded part", url_path="embed", visibility="hidden"),
        ],
        "Optional": [
            st.Page(partial(article, name), title=name.capitalize(), url_path=name)
            for name in ("smoothing", "generate", "uses", "game")
        ],
        "For teachers": [st.Page(lambda: present(home), title="Present", url_path="present")],
    }
    page, me = st.navigation(pages, position="top"), visit()
    shelf.look()
    if not me.page:
        passing().set("arrival", settings.read_address() + shelf.check_address())
    elif me.page != (page.url_path or "lesson"):
        passing().set("arrival", None)
        passing().set("presenting", None)
        if "present" in (me.page, page.url_path):
            settings.swap()
    me.page = page.url_path or "lesson"
    with controls.drawing(PAGE):
        browser.style("pictures.css", "page.css")
        with st.container(key="arrival"):
            connect()
            for message in passing().get("arrival") or []:
                safe.problem(message)
        page.run()
