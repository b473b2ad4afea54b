"""Choosing a corpus, giving one's own, and saying how it is to be counted."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lesson import files
from lesson.conventions import LENGTH_RULES, PRESETS, VOCABULARY_RULES
from lesson.corpus import Corpus
from lesson.errors import LessonError
from lesson.files import Document
from lesson.options import Options
from lesson.text import START
from lesson.ui import controls, holdings, safe, settings, shelf
from lesson.ui.safe import tag

_EDITABLE = 20_000  # characters
_TOKENS = {
    "words": "Words",
    "spaces": "Whatever is between spaces",
    "characters": "Characters",
    "bytes": "Bytes",
}
_SPLITS = {
    "auto": "Work it out",
    "lines": "At each line's end",
    "sentences": "At full stops",
    "documents": "At <|endoftext|>",
}
PRESET_NAMES = {name: str(rules) for name, rules in PRESETS.items()}


def picker(default: str, then: Callable[[], None] = lambda: None) -> None:
    def changed() -> None:
        settings.clear(*settings.TIED_TO_CORPUS)
        then()

    titles = {name: name for name in shelf.names()} | {shelf.OWN: "your own text"}
    controls.choice("Corpus", "corpus", default, titles, then=changed)


def loaded(read: Callable[[], Corpus]) -> Corpus | None:
    """The corpus; or else why there is none, and what will mend that."""
    try:
        return read()
    except shelf.NoText as missing:
        safe.show(safe.notes([str(missing)]))
        own_text_form()
    except LessonError as error:
        safe.problem(error)
        if settings.among(settings.READING):
            st.button("Use the usual tokens", on_click=settings.clear, args=settings.READING)
        if settings.get("corpus") == shelf.OWN:
            own_text_form()
    return None


def summary(corpus: Corpus) -> str:
    return f"{corpus.summary[0].upper()}{corpus.summary[1:]}. {' '.join(corpus.notes)}"


def corpus_drawer(corpus: Corpus) -> None:
    if st.session_state.pop("show-corpus", False):
        st.session_state["drawer-corpus"] = True
    drawer = controls.drawer("See the corpus, edit it, or use your own text", "corpus")
    if not drawer.open:
        return
    source, counts = corpus.source, corpus.counts
    openings = [place.after for place in counts.match([START]).places(5, margin=41)]
    lines = [counts.tokenizer.label(tokens[:40]) + " …" * (len(tokens) > 40) for tokens in openings]
    with drawer:
        safe.show(
            tag("p", source.description),
            safe.small(f"Source: {source.credit}") if source.credit else "",
            tag("p", summary(corpus), " The first lines, as tokens:"),
            tag("div.corpus", *(tag("div", line) for line in lines)),
        )
        if not (source.heldout_documents or source.index):
            controls.setting(
                st.checkbox,
                "Hold out the last tenth for testing",
                "holdout",
                False,
                then=partial(settings.clear, "heldout"),
            )
        if len(source.documents) == 1 and len(source.documents[0].text) <= _EDITABLE:
            _editor(corpus)
        own_text_form()


def _editor(corpus: Corpus) -> None:
    text = corpus.source.documents[0].text.strip()
    with st.form("edit", border=False):
        edited = st.text_area("Edit this corpus", text, height=150)
        if st.form_submit_button("Count the edited text"):
            examples = {"context": corpus.source.context, "heldout": corpus.source.heldout}
            with controls.explained():
                _adopt(
                    [Document("", edited)],
                    examples | corpus.options.as_settings() | settings.chosen(),
                )


def own_text_form() -> None:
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
    reading = {n: settings.PARSERS[n](text) for n in settings.READING if (text := kept.get(n))}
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


def counting_drawer(options: Options, conventions: bool = True) -> None:
    drawer = controls.drawer("Conventions and tokens" if conventions else "Tokens", "counting")
    if not drawer.open:
        return
    with drawer:
        if conventions:
            _convention_controls(options)
        with controls.row("tokens"):
            forget = partial(settings.clear, "n", "word")
            controls.choice("Tokens", "tokens", options.tokens, _TOKENS, then=forget)
            controls.choice("Sentences end", "split", options.split, _SPLITS)
            if options.tokens == "words":
                controls.bound(st.checkbox, "Keep capitals", "keep_case", options.keep_case)
                controls.bound(st.checkbox, "Keep punctuation", "punctuation", options.punctuation)


def _convention_controls(options: Options) -> None:
    reset = partial(settings.clear, *settings.SWITCHES)
    controls.choice("Convention", "convention", options.convention, PRESET_NAMES, then=reset)
    with controls.row("switches"):
        controls.bound(st.checkbox, "Start with `<s>`", "start", options.rules.start)
        controls.bound(st.checkbox, "End with `</s>`", "end", options.rules.end)
        controls.bound(st.checkbox, "Put `<unk>` in V", "unknown", options.rules.unknown)
    with controls.row("rules"):
        controls.choice("|V| counts", "vocabulary", options.vocabulary, VOCABULARY_RULES)
        controls.choice("Perplexity's m counts", "length", options.length, LENGTH_RULES)
