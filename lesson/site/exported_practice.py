"""Practice as one file: each topic is one exported question, which has many versions."""

from collections.abc import Mapping
from functools import partial
from itertools import count
from typing import Literal

from lesson.pictures import one_file
from lesson.pictures.markup import Html, asset, join, tag
from lesson.quiz.export import web
from lesson.quiz.export.web_names import names_of
from lesson.quiz.library import load_quiz
from lesson.quiz.practice import schedule
from lesson.quiz.practice.schedule import CONCEPTS, Drawn
from lesson.quiz.question import Question
from lesson.site import course_menu
from lesson.site.article import Article
from lesson.site.practice_topics import GROUPS, Topic
from lesson.topics.practice.formulas import formulas

VERSIONS = 20
# The page must suit a phone's connection. Most of its weight is foreseen mistakes, and the steps of
# these topics, which therefore get short sentences and a small corpus.
_OF_WHOLE_SENTENCES = ("sentence-probability", "perplexity", "likelier", "interpolated-sentence")
_FORESIGHT = web.Foresight(in_an_answer=16, on_the_way=3)
_QUIZ = "practice"
_WELCOME = (
    "Each question here is small enough to do by hand. If you get stuck, we can go through it "
    f"step by step. A topic counts as mastered while your last {schedule.MASTERY} answers in it "
    "were all right at the first try, with no help."
)


def _versions(topic: Topic) -> list[Question]:
    if topic.name == CONCEPTS:
        return load_quiz(CONCEPTS).questions
    if topic.name in _OF_WHOLE_SENTENCES:
        return sorted(_different(topic, 2 * VERSIONS, "small"), key=_length)[:VERSIONS]
    return _different(topic, VERSIONS, "fresh")


def _different(topic: Topic, how_many: int, corpus: Literal["fresh", "small"]) -> list[Question]:
    found: dict[str, Question] = {}
    seeds = count(1)
    while len(found) < how_many:
        question = Drawn(topic.name, next(seeds), topic.convention, corpus).question()
        name, *_ = names_of(question, _QUIZ)
        found.setdefault(name, question)
    return list(found.values())


def _length(question: Question) -> int:
    return len(question.steps())


def practice_file(articles: Mapping[str, Article]) -> str:
    """`articles` are the course's lessons by page, which the steps link to."""
    link_to = partial(course_menu.link_in_course, articles=articles)
    questions = web.WebQuestions(link_to, _FORESIGHT)
    asked = (_section(topic, questions) for topics in GROUPS.values() for topic in topics)
    sheet = tag("details.formulas", tag("summary", "Formula sheet"), tag("div.prose", formulas()))
    page = tag(
        "div.practice",
        tag("div.prose", tag("h1", "Practice"), tag("p", _WELCOME)),
        tag("div.asking", tag("p.note.arriving", "The questions are on their way…"), *asked, sheet),
        _list_of_topics(),
    )
    data = {**questions.data(), "mastery": schedule.MASTERY, "signs": schedule.SIGNS}
    return one_file.one_file(
        "N-gram practice",
        join([course_menu.menu("practice"), page]),
        [*web.SCRIPTS, "site/exported_practice.js"],
        data,
        asset("site/exported_practice.css"),
    )


def _section(topic: Topic, questions: web.WebQuestions) -> Html:
    return tag(
        "section.part.topic",
        tag("h2", topic.title, tabindex=-1),
        tag("a.small.to-topics", "Choose a topic", href="#topics"),
        questions.question(_versions(topic), web.Place(_QUIZ)),
        tag("p.streak", role="status"),
        tag(
            "div.buttons", tag("a.onward", hidden=""), web.button("Start this topic again", "reset")
        ),
        id=topic.id,
    )


def _list_of_topics() -> Html:
    listed = []
    for title, topics in GROUPS.items():
        links = (
            tag("a", tag("span", each.title), tag("small"), href=f"#{each.id}") for each in topics
        )
        listed += [tag("h2.label", title), tag("ul", *(tag("li", link) for link in links))]
    return tag("nav.topics", tag("p.small.mastered"), *listed, id="topics", aria_label="Topics")
