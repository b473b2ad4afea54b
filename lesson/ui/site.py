"""The pages, and what every run does before and after them."""

from functools import partial

import streamlit as st

from lesson.ui import browser, catalogue, controls, safe, settings, shelf
from lesson.ui.article import article
from lesson.ui.hosting import forbid_address_lookups
from lesson.ui.presenter import present

_MODES = {"practice": "Practice", "exam": "Exam", "explain": "Why does my answer differ?"}


def _practice() -> None:
    article("practice")
    catalogue.show(controls.view("Mode", "mode", _MODES))


def _embed() -> None:
    browser.style("embed.css")
    name, parts = settings.get("part", "widget"), catalogue.parts()
    if name not in parts:
        safe.problem(catalogue.no_such_part(name))
    elif catalogue.corpus_bar(parts[name].page):
        catalogue.show(name)


def run() -> None:
    forbid_address_lookups()
    st.set_page_config("N-gram language models", "📊", "wide")
    home = st.Page(partial(article, "lesson"), title="Lesson", url_path="lesson", default=True)
    pages = [
        home,
        st.Page(partial(article, "smoothing"), title="Smoothing", url_path="smoothing"),
        st.Page(partial(article, "generate"), title="Generate", url_path="generate"),
        st.Page(partial(article, "game"), title="Game", url_path="game"),
        st.Page(_practice, title="Practice", url_path="practice"),
        st.Page(present, title="Present", url_path="present"),
        st.Page(_embed, title="Embedded part", url_path="embed", visibility="hidden"),
    ]
    page = st.navigation(pages, position="top")
    st.session_state["page"], st.session_state["home"] = page.url_path or "lesson", home
    browser.style("page.css")
    shelf.look()
    problems = settings.read_address() + shelf.check_address()
    # Kept for the visit's first page, as the browser's saved answers cause a second run at once.
    first_page, problems = st.session_state.setdefault("arrival", (page.url_path, problems))
    with st.container(key="arrival"):
        browser.connect()
        for message in problems if page.url_path == first_page else []:
            safe.problem(message)
    page.run()
    settings.write_address()
