"""What a slide looks like on a phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lesson.classroom.guessing import guesses
from lesson.classroom.tallies import OTHER, SameAnswer, graded_once, tally
from lesson.models.smoothing.add_alpha import AddAlpha
from lesson.pictures.markup import Html, join, small, tag
from lesson.quiz.export.paper import html_of
from lesson.quiz.grading import is_readable
from lesson.quiz.question import ChoiceKey, Key, Markdown, Question, RowKey, numbers_in
from lesson.support.errors import quoted


@dataclass(frozen=True)
class Prompt:
    name: str  # the same each time that it is asked
    html: str
    fields: Sequence[str] = ()  # a label for each thing to type or choose; none if nothing is asked
    choices: Sequence[tuple[str, str]] = ()  # each one's answer, and its HTML
    problem: Callable[[str], str] = lambda answer: ""  # why an answer cannot be read
    feedback: Callable[[str], str] = lambda answer: ""
    groups: Callable[[Sequence[str]], list[SameAnswer]] = lambda answers: []


def _written(text: str) -> Html:
    return Html(html_of(Markdown(text)))


def of_slide(heading: str, *texts: str) -> Prompt:
    html = join([tag("h1", _written(heading)), *(tag("div", _written(text)) for text in texts)])
    return Prompt(html, html)


def precision(key: Key) -> Html:
    """The precision that a number needs, in words."""
    return join(
        small(f"Give {'' if cell.is_count else 'a fraction, or '}{cell.precision}.")
        for cell in numbers_in(key)[:1]
    )


def of_question(name: str, question: Question) -> Prompt:
    key = question.key
    options = key.choices if isinstance(key, ChoiceKey) else []
    choices = [(str(place), html_of(choice.text)) for place, choice in enumerate(options)]

    def meant(answer: str) -> str:
        return options[int(answer)].text if options and answer else answer

    def problem(answer: str) -> str:
        if options:
            return "" if answer in dict(choices) else "Choose one of the answers."
        readable = answer.strip("; ") and is_readable(key, answer)
        return "" if readable else "That could not be read. Try a form like 0.25, 1/4 or 25%."

    def feedback(answer: str) -> str:
        graded = graded_once(key, meant(answer))
        causes = (tag("p", cause.message) for cause in graded.causes[:2])
        verdict = tag(
            f"div.{graded.verdict}",
            tag("p", graded.message),
            *causes,
            Html(html_of(graded.feedback)),
        )
        return join([verdict, tag("h2", "Solution"), solution])

    solution = Html(html_of.solution(question))
    fields = key.labels if isinstance(key, RowKey) else ["Your answer"]
    return Prompt(
        name,
        tag("h1", "Your turn") + html_of.question(question) + precision(key),
        fields,
        choices,
        problem,
        feedback,
        lambda answers: tally(key, map(meant, answers)),
    )


def of_guess(model: AddAlpha, words: Sequence[str], place: int) -> Prompt:
    label, word = model.counts.tokenizer.label, words[place]

    def feedback(answer: str) -> str:
        right = model.counts.tokenizer.tokens(answer) == [word]
        said = "You guessed it." if right else f"It was {quoted(word)}."
        return tag("div.correct" if right else "div", tag("p", said))

    def groups(answers: Sequence[str]) -> list[SameAnswer]:
        votes = guesses(model, answers).votes.most_common()
        return [SameAnswer(token or OTHER, times, token == word) for token, times in votes]

    def problem(answer: str) -> str:
        return "" if len(model.counts.tokenizer.tokens(answer)) == 1 else "Type one word."

    html = join([tag("h1", "Guess the next word"), tag("blockquote", f"{label(words[:place])} …")])
    name = f"Word {place + 1} of {quoted(label(words), 200)}"
    return Prompt(name, html, ["Your guess"], (), problem, feedback, groups)
