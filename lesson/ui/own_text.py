"""A learner's own text: pasted, uploaded, or edited in place."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lesson import files
from lesson.corpus import Corpus
from lesson.errors import LessonError
from lesson.files import Document
from lesson.options import READING, Options
from lesson.ui import controls, holdings, settings, shelf


def editor(corpus: Corpus) -> None:
    text = corpus.source.documents[0].text.strip()
    with st.form("edit", border=False):
        edited = st.text_area("Edit this corpus", text, height=150)
        replacing = ", in place of your own text" * (corpus.source.bundled and shelf.has_own_text())
        if st.form_submit_button(f"Count the edited text{replacing}"):
            examples = {"context": corpus.source.context, "heldout": corpus.source.heldout}
            with controls.explained():
                _adopt(
                    [Document("", edited)],
                    examples | corpus.options.as_settings() | settings.chosen(),
                )


def form() -> None:
    turn = st.session_state.setdefault("own-turn", 0)
    with st.form(f"own-{turn}", border=False):
        pasted = st.text_area("Paste your own text", height=110)
        uploads = st.file_uploader("Or upload text files, 20 MB in all", accept_multiple_files=True)
        if not st.form_submit_button("Count my text"):
            return
        with controls.explained():
            size = len(pasted.encode(errors="replace")) + sum(upload.size for upload in uploads)
            files.check_size(size, "Your text")
            documents = [files.decode(upload.getvalue(), upload.name) for upload in uploads]
            documents += [Document("", pasted)] * bool(pasted.strip())
            if not documents:
                raise LessonError("There is no text yet. Paste some, or choose a file.")
            _adopt(documents, {}, [upload.file_id for upload in uploads])


def _adopt(
    documents: list[Document], kept: dict[str, str | None], uploads: list[str] | None = None
) -> None:
    """Make these the learner's corpus. If they cannot be counted, nothing changes."""
    reading = {n: settings.PARSERS[n](text) for n in READING if (text := kept.get(n))}
    holdings.mine().read(shelf.own_source(documents), Options(**reading).reading)
    settings.clear(*settings.TIED_TO_CORPUS)
    pasted = documents[0].text if len(documents) == 1 and not documents[0].name else ""
    travels = pasted and settings.fits_in_address(pasted)
    settings.update(**kept | {"corpus": shelf.OWN, "text": pasted if travels else None})
    # The text is now held, and paid for, once; Streamlit's copies can go.
    st.session_state["own-turn"] = st.session_state.get("own-turn", 0) + 1
    if context := get_script_run_ctx():
        for upload in uploads or []:
            context.uploaded_file_mgr.remove_file(context.session_id, upload)  # type: ignore[attr-defined]
    st.session_state["show-corpus"] = True
    st.rerun("fragment" if context and context.fragment_ids_this_run else "app")
