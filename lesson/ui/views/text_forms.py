"""Where a learner pastes, uploads, edits or removes a text of their own."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from lesson.corpus.source import Corpus
from lesson.experiments.authorship import MAX_MEGABYTES, MAX_WRITERS
from lesson.pictures import markup
from lesson.text import files
from lesson.ui.state import own_text, saved
from lesson.ui.state.visit import passing
from lesson.ui.views import browser, controls, safe


def _form(purpose: str, **data: object) -> None:
    fields = {"purpose": purpose, "limit": files.MAX_BYTES, "text": "", **data}
    browser.component("text_form.js")(key=f"form-{purpose}", data=fields)
    latest = own_text.transfer()
    if not latest or latest.purpose != purpose:
        return
    if latest.state == "refused":
        safe.problem(latest.problem)
    elif latest.state == "asking" and latest.unclear:
        safe.show(
            markup.notes([f"{latest.unclear.name} has several columns that may be the text."])
        )
        columns = {name: name for name in latest.columns}
        controls.pick(st.selectbox, "Column", "column", None, columns, own_text.choose_column)


def editor(corpus: Corpus, is_stored: bool) -> None:
    source = corpus.source
    examples = {"context": source.context, "heldout": source.heldout}
    given = {name: text for name, text in examples.items() if text}
    passing().set("edited", given | corpus.options.as_settings())
    replacing = ", in place of your own text" if own_text.listing() and not is_stored else ""
    stored = own_text.listing() if is_stored else None
    _form(
        "edit",
        listing=stored and stored.model_dump(),
        label="Edit this corpus",
        text=source.documents[0].text.strip(),
        button=f"Count the edited text{replacing}",
    )


def form() -> None:
    has_one = own_text.listing()
    _form(
        "give",
        label="Paste your own text",
        files="Or upload text files, 20 MB in all",
        button="Count my text, in place of the one I gave" if has_one else "Count my text",
    )
    kept = (
        "This browser blocks storage, so your text lasts until you close the page."
        if saved.is_blocked()
        else "Your text stays in this browser until you remove it."
    )
    safe.show(markup.small(f"{kept} The server counts it in memory, and nobody else sees it."))
    if has_one:
        st.button("Remove my text", on_click=own_text.remove)


def writers_form() -> None:
    has_some = own_text.listing("writers")
    _form(
        "compare",
        files=f"2 to {MAX_WRITERS} files, one a writer or language; {MAX_MEGABYTES} MB in all",
        limit=MAX_MEGABYTES * 10**6,
        button="Use these files, in place of the earlier ones" if has_some else "Use these files",
    )
    safe.show(markup.small("This browser keeps the files, and nobody else sees them."))
    if has_some:
        st.button("Remove these files", on_click=own_text.remove, args=("writers",))


def kept_area(
    label: str, name: str, then: Callable[[], None] | None = None, slot: str = "", **options: Any
) -> str:
    """A field whose text outlasts a reload, however long it is."""

    def edit(text: str) -> None:
        own_text.keep_typed(name, text, slot)
        if then:
            then()

    text = own_text.typed(name, slot)
    st.text_area(label, text, **controls.wired(slot or name, text, edit), **options)
    return text
