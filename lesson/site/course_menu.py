"""The pages of a course that has no server, and the links between them."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from lesson.pictures.markup import Html, tag
from lesson.quiz.tutoring.steps import Section
from lesson.site.article import Article
from lesson.site.practice_topics import LESSON_TWO

# By the address that each has on a server.
FILES = {"": "index.html", "smoothing": "smoothing.html", "practice": "practice.html"}
_TITLES = {"": "Lesson 1", "smoothing": "Lesson 2", "practice": "Practice"}
_LINK_TO_A_PAGE = re.compile(r'<a href="(smoothing|practice)(\?[^"#]*)?(#[^"]*)?"[^>]*')


def menu(here: str) -> Html:
    links = []
    for page, file in FILES.items():
        current = {"aria_current": "page"} if page == here else {}
        links.append(tag("a", _TITLES[page], href=file, **current))
    return tag("nav.course-menu", *links, aria_label="The course")


def with_links_to_files(html: Html) -> Html:
    """
    >>> with_links_to_files(Html('<a href="practice?course=chapter">Go</a>'))
    '<a class="in-course" href="practice.html#sentence-probability-with-markers">Go</a>'
    """

    def to_the_file(link: re.Match[str]) -> str:
        page, settings, place = link.groups("")
        if "course=chapter" in settings:
            place = f"#{LESSON_TWO[0].id}"
        return f'<a class="in-course" href="{FILES[page]}{place}"'

    return Html(_LINK_TO_A_PAGE.sub(to_the_file, html))


def link_to(section: Section, article: Article, file: str = "") -> Html:
    """Empty if the article has no such section. One in another file opens beside the question."""
    if section.heading not in [each.id for each in article.sections]:
        return Html()
    beside = {"target": "_blank"} if file else {}
    address = f"{file}#{quote(section.heading)}"
    return tag("a.to-section", f"Read “{section.heading}”", href=address, **beside)


def link_in_course(section: Section, articles: Mapping[str, Article]) -> Html:
    if section.page not in articles:
        return Html()
    return link_to(section, articles[section.page], FILES[section.page])
