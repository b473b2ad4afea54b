"""The projector's page: where the lecture is, and the one key that moves it on."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import streamlit as st
from pydantic import Field

from lesson.classroom.lecture import OUR_LECTURE, Lecture, Slide
from lesson.classroom.projector import room as rooms
from lesson.classroom.projector import slides
from lesson.classroom.projector.lectures import ROOM, load_lecture
from lesson.classroom.rooms import Room
from lesson.classroom.teacher import COOKIE, is_teacher_key
from lesson.page import controls, corpora, display, internals, session, settings
from lesson.page.hosting import listening_on
from lesson.page.part import Part
from lesson.pictures import markup
from lesson.pictures.markup import tag
from lesson.quiz.practice import TITLES
from lesson.support.errors import LessonError
from lesson.topics import catalogue
from lesson.topics.basics import widget_part


class Clicker:
    """The key presses that the browser has sent since Present was opened."""

    def __init__(self) -> None:
        self._stay, self._done = secrets.token_hex(4), 0

    def presses(self) -> Iterator[str]:
        script = display.component(
            "classroom/projector/clicker.js", "classroom/projector/presenter.js"
        )
        script(key="clicker", data={"stay": self._stay}, on_pressed_change=_receive)
        pressed = session.get("pressed")
        if pressed and pressed["stay"] == self._stay:
            for move in pressed["moves"][self._done :]:
                yield move
                self._done += 1  # only now, as the next press may end this run during a wait


def _receive() -> None:
    session.put("pressed", internals.session_state()["clicker"].get("pressed"))


_Place = Annotated[int, Field(ge=1, le=999)]
# `part` and `pose` show something in place of the slide.
settings.declare(slide=_Place, beat=_Place, part=str, predict=bool)
settings.declare(pose=settings.one_of(TITLES), variant=settings.Seed)
_ASIDE = ("part", "pose", "variant", "beat")
_NOT_THE_TEACHER = (
    "Present shows the answers, so it is for the teacher. If that is you, open the teacher's link "
    "once in this browser. The command that started the lesson printed it."
)


def _open(lecture: Lecture, number: int, last_beat: bool = False) -> None:
    slide = lecture.slides[number - 1]
    part = catalogue.parts(lecture.folders).get(slide.part or "")
    settings.clear(*_ASIDE, "predict", *settings.WIDGET, *(part.settings if part else ()))
    if part:
        settings.open_on(corpora.LARGE if part.page in ("smoothing", "generate") else corpora.TOY)
        settings.clear(*part.settings)
        settings.update(**slide.address_settings)
    # A slide's number of beats is known only once it is open, so it is limited here.
    settings.update(slide=number, beat=999 if last_beat else None)


def _arrive(lecture: Lecture) -> None:
    """Apply the first slide's settings, which a link to that slide may leave out."""
    linked, numbered = settings.chosen(), list(enumerate(lecture.slides, 1))
    part = linked.get("part")
    showing = [number for number, slide in numbered if part and slide.part == part]
    number = min(settings.get("slide") or next(iter(showing), 1), len(numbered))
    if not (part or "pose" in linked):
        if "slide" in linked or "predict" not in linked:
            _open(lecture, number)
        else:
            part = "widget"
        if "slide" in linked:
            settings.update(**linked | {"predict": None})
    settings.update(slide=number, part=part)


def _current(lecture: Lecture) -> tuple[int, Slide]:
    number = min(settings.get("slide", 1), len(lecture.slides))
    if topic := settings.get("pose"):
        return number, Slide(heading=TITLES[topic], topic=topic, seed=settings.get("variant", 1))
    if part := settings.get("part"):
        known = catalogue.parts(lecture.folders).get(part)
        return number, Slide(heading=known.title if known else "Join on your phone", part=part)
    return number, lecture.slides[number - 1]


def _beat(slide: Slide) -> tuple[int, int]:
    try:
        last = slides.beats(slide) - 1
    except LessonError:  # the slide says so, and the lecture can go on
        last = 0
    return min(settings.get("beat", 0), last), last


def _move(lecture: Lecture, by: int, reveal_only: bool) -> None:
    number, slide = _current(lecture)
    beat, last = _beat(slide)
    aside = slide is not lecture.slides[number - 1]
    if by > 0 and slide.part == "widget" and widget_part.awaiting_reveal():
        widget_part.reveal()
    elif 0 <= beat + by <= last and not (reveal_only and beat % 2):
        settings.update(beat=beat + by or None)
    elif reveal_only:
        return
    elif aside and by < 0:
        _open(lecture, number, last_beat=True)
    elif 1 <= number + by <= len(lecture.slides):
        _open(lecture, number + by, last_beat=by < 0)


def _aside(**wanted: object) -> None:
    settings.clear(*_ASIDE)
    settings.update(**wanted)


def present(home: Any) -> None:
    hosting = session.current().hosting
    if hosting.is_shared(listening_on()) and not is_teacher_key(st.context.cookies.get(COOKIE, "")):
        display.show(markup.notes([_NOT_THE_TEACHER]))
        return
    display.style("classroom/projector/presenter.css")
    room = rooms.my_room()
    try:
        lecture = load_lecture(hosting.lecture or OUR_LECTURE, hosting.folders)
    except LessonError as error:
        display.problem(f"The lecture cannot be shown until its file is mended.\n{error}")
        return
    parts = catalogue.parts(hosting.folders)
    if (name := settings.get("part", ROOM)) not in (ROOM, *parts):
        display.problem(catalogue.no_such_part(name))
        settings.clear("part")
    if not (clicker := session.get("presenting")):
        session.put("presenting", clicker := Clicker())
        _arrive(lecture)
    for move in clicker.presses():
        if room:  # a reveal counts for the room even if this press leaves it undrawn
            _, slide = _current(lecture)
            with suppress(LessonError):  # the slide says so, if it is drawn
                slides.follow(lecture, slide, _beat(slide)[0], room)
        _move(lecture, -1 if move == "back" else 1, reveal_only=move == "reveal")
    number, slide = _current(lecture)
    beat, last = _beat(slide)
    settings.update(beat=beat or None)
    with st.container(horizontal=True, vertical_alignment="center", key="presenter-bar"):
        display.show(tag("h1", slide.heading))
        if room and slide.part != ROOM:
            with st.container(width="content"):
                display.show(rooms.badge(room))
        if settings.get("part") == "widget":
            controls.setting(st.toggle, "Predict, then reveal", "predict", False)
        with st.popover(f"{number} / {len(lecture.slides)}", key="menu", on_change="rerun"):
            if st.session_state["menu"]:
                _menu(lecture, parts, room, home)
        rooms.download_when_cut_off()
        st.button("Back", key="back")  # clicker.js handles these three
        st.button("Reveal", key="reveal")
        ahead = "Reveal" if beat < last and not beat % 2 else "Next"
        st.button(ahead, key="forward", type="primary")
    with st.container(key="slide"), controls.explained():
        slides.draw(lecture, slide, beat, room)
    rooms.keep_tallies(room)


def _menu(lecture: Lecture, parts: dict[str, Part], room: Room | None, home: Any) -> None:
    def offer(label: str, titles: Mapping[Any, str], act: Callable[[Any], None]) -> None:
        controls.pick(st.selectbox, label, label, None, titles, act, placeholder="Choose")

    display.show(markup.small("N or Page Down asks, reveals and goes on. B or Page Up goes back."))
    titles = {n: f"{n}. {slide.heading}" for n, slide in enumerate(lecture.slides, 1)}
    offer("Go to a slide", titles, partial(_open, lecture))
    titles_of_parts = {ROOM: "Join on your phone"} | {n: part.title for n, part in parts.items()}
    offer("Show a part", titles_of_parts, lambda name: _aside(part=name))
    offer(
        "Pose a fresh question",
        TITLES,
        lambda topic: _aside(pose=topic, variant=secrets.randbelow(10**6)),
    )
    rooms.tools(room)
    data = lecture.path.read_bytes
    st.download_button("Download this lecture, to edit", data, "lecture.toml", on_click="ignore")
    st.page_link(home, label="Exit")
