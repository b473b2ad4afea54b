"""One beat of a slide. slides.css lays out each kind, and screen.js fits its type to the screen."""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import unescape
from string import ascii_uppercase
from typing import NamedTuple

from lesson.classroom import phone_view
from lesson.classroom.beats import Beat
from lesson.classroom.lecture import RESULTS, ROOM, Slide
from lesson.classroom.rooms import Room
from lesson.classroom.slides import results
from lesson.pictures import markup
from lesson.pictures.markup import Html, join, tag
from lesson.quiz import showing
from lesson.quiz.export.markup import html_of
from lesson.quiz.question import ChoiceKey, Key, Markdown, NumberKey, Question, RowKey

KEYS = "→ to go on · ← to go back · M for the menu"
_TERM = re.compile(r"(?:\b[Pc]\(|\(\d)[^()]{1,30}\)")  # such as P(tea | like) or (0 + 1)


class Shown(NamedTuple):
    slide: Slide
    beats: Sequence[Beat]
    at: int
    number: int
    length: int  # of the lecture

    @property
    def beat(self) -> Beat:
        return self.beats[self.at]

    @property
    def shows_its_part(self) -> bool:
        """A question for discussion holds its part back."""
        return self.beat.stage != "asked" or self.slide.part in (ROOM, RESULTS)


def _words(kind: str, text: str) -> Html:
    """An author's Markdown, or else plain text."""
    return tag(f"div.{kind}", Html(html_of(text))) if text else Html()


def slide_html(shown: Shown, room: Room | None, part: Html | None) -> Html:
    """`part` is the picture of the slide's part. With None, the projector draws one below this."""
    slide = shown.slide
    beat = shown.beat
    text = _words("text", Markdown(slide.text))
    talk = [_words("ask", Markdown(slide.ask))]
    if shown.at == len(shown.beats) - 1:
        talk.append(_words("answer", Markdown(slide.answer)))
    heading = tag("h1", Html(html_of(Markdown(slide.heading))))
    if slide.part == ROOM:
        return _framed("opening", shown, tag("div", heading, text, *talk), part or "")
    if beat.question:
        kind = "asks"
        votes = results.Votes.on(beat, room)
        # Once a question is answered, the answer needs the room that the slide's own text took.
        is_crowded = shown.at > 0 or votes.is_split
        body = ["" if is_crowded else text, *talk, _question(shown, votes, room)]
    elif slide.guess or slide.next_word:
        kind = "guesses"
        picture = results.guessed(beat, room) if beat.guess else results.verdict(shown.beats, room)
        body = [text, picture, *talk]
    elif part is None or (slide.part and shown.shows_its_part):
        kind = "above-a-part" if part is None else "shows"
        picture = tag("div.bare" if slide.bare else "div", part) if part else Html()
        body = [text, *talk, picture] if part is None or slide.ask else [text, picture, *talk]
    else:
        kind = "talks.asks" if slide.ask and not slide.part else "talks"
        body = [text, *talk, part or ""]
    return _framed(kind, shown, heading, tag("div.body", *body))


def _framed(kind: str, shown: Shown, *children: object) -> Html:
    progress = tag("i", style=f"width:{100 * shown.number / shown.length:.3g}%")
    footer = tag("footer", tag("span", f"{shown.number} / {shown.length}"), progress)
    return tag(f"section.slide.{kind}", *children, footer, data_prompt=shown.beat.prompt.id)


def _side_by_side(*sides: Html) -> Html:
    present = [tag("div", side) for side in sides if side]
    return tag("div.sides", *present) if present else Html()


def _question(shown: Shown, votes: results.Votes, room: Room | None) -> Html:
    beat = shown.beat
    question = beat.question
    assert question
    is_the_point = beat.stage == "asked" and not votes.is_split
    prompt = _words("prompt.large" if is_the_point else "prompt", question.prompt)
    if beat.step_of:
        prompt = join([_words("whole-question", beat.step_of.prompt), prompt])
    if beat.stage == "explained":
        solution = tag("div.worked", markup.kept_whole(_TERM, html_of.solution(question)))
        beside = results.by_step(shown.beats, room) or showing.what_to_count_in(question)
        return join([prompt, _side_by_side(beside, solution)])
    counted = _marked(question) if beat.stage == "revealed" else Html()
    counted = counted or showing.what_to_count_in(question)
    # Once the whole question is answered, its rules give way to the tally.
    shows_rules = question.rules and (is_the_point or beat.step_of)
    rules = join([beat.so_far, markup.small(question.rules) if shows_rules else ""])
    why = _why(question) if beat.prompt.solution else ""
    if isinstance(question.key, ChoiceKey):
        choices = _choices(question.key, beat, votes)
        return join([prompt, _side_by_side(counted, choices), rules, why])
    if is_the_point:
        how = join([rules, phone_view.precision(question.key)])
        return join([prompt, _side_by_side(counted, how), _row_to_fill(question.key)])
    key = tag("p.the-key", "The answer is ", tag("b", _key(question.key)))
    outcome = join([key if beat.stage == "revealed" else "", results.tally(votes)])
    return join([prompt, _side_by_side(counted, outcome), rules, why])


def _why(question: Question) -> Html:
    """The solution of a question with no steps. Its first line gives the key, which is shown."""
    return tag("div.why-so", Html(html_of.solution(replace(question, remarks=()))))


def _marked(question: Question) -> Html:
    if len(question.last_steps) != 1:
        return Html()
    [step] = question.last_steps
    is_one_fraction = step.fraction and step.parts and step.parts[0].is_count
    return showing.what_was_counted(step.parts[0] if is_one_fraction else step)


def _choices(key: ChoiceKey, beat: Beat, votes: results.Votes) -> Html:
    """Each has a letter, as on the phones. Once the vote has closed, it has a bar too."""
    is_revealed = beat.stage != "asked"
    groups = votes.groups
    cards = []
    for place, choice in enumerate(key.choices):
        is_right = is_revealed and choice.correct
        letter = tag("b.letter", ascii_uppercase[place % len(ascii_uppercase)])
        tick = tag("b.tick", "✓", tag("span.unseen", " (the right answer)")) if is_right else ""
        share = results.share_of(groups[place], votes) if groups else ""
        text = tag("span", Html(html_of(choice.text)), " ", tick)
        look = "li.right" if is_right else "li.wrong" if is_revealed else "li"
        cards.append(tag(look, letter, text, share))
    return join([tag("ol.options", *cards), results.turnout(votes)])


def _key(key: Key) -> str:
    if isinstance(key, RowKey):
        cells = zip(key.labels, key.cells, strict=True)
        return "; ".join(f"{label} {cell}" for label, cell in cells)
    if isinstance(key, NumberKey) and key.is_count:
        return f"{key.value:,.0f}"
    step = getattr(key, "step", None)
    return f"{step.fraction} = {key}" if step and step.fraction else str(key)


def _row_to_fill(key: Key) -> Html:
    if not isinstance(key, RowKey):
        return Html()
    blanks = ["?"] * len(key.labels)
    return markup.table("The row", ["next", *key.labels], [["P", *blanks]])


def plain_heading(slide: Slide) -> str:
    """For a menu, which can show neither Markdown nor a formula."""
    return unescape(re.sub("<.*?>", "", html_of(Markdown(slide.heading)))).strip()
