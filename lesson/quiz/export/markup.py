"""A question's text as HTML. An author's is Markdown; all the rest stays text."""

import re
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lesson.quiz.question import Markdown, NumberKey, Question, RowKey
from lesson.text.tokens import printable


class Markup:
    def __init__(
        self,
        maths: Callable[[str], str],
        plain: Callable[[str], str] = str,
        digits_only: bool = False,
    ) -> None:
        """`maths` turns LaTeX into HTML, and `plain` shields escaped text from the host's filters.

        `digits_only` is for a grader that cannot read fractions.
        """
        self.plain, self.digits_only = plain, digits_only
        self.markdown = MarkdownIt("commonmark", {"html": False}).disable("image").enable("table")
        self.markdown.use(
            dollarmath_plugin,
            allow_space=False,
            allow_digits=False,
            double_inline=True,
            renderer=lambda latex, _: maths(latex),
        )
        for rule, form in {"text": "{}", "code_inline": "<code>{}</code>"}.items():
            self.markdown.add_render_rule(
                rule,
                lambda _, tokens, at, *rest, form=form: form.format(self._text(tokens[at].content)),
            )

    def __call__(self, text: str) -> str:
        if isinstance(text, Markdown):
            html: str = self.markdown.render(printable(text)).strip()
            lone = html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>")
            return html[3:-4] if lone else html
        return self._text(text)

    def _text(self, text: str) -> str:
        # Moodle's filters act on these characters, but not on their entities.
        safe = re.sub(r"[\\${}\[\ufffe\uffff]", _entity, escape(printable(text)))
        return safe and self.plain(safe)

    def question(self, question: Question) -> str:
        """The corpus, the prompt, the convention and the precision."""
        key = question.key.cells[0] if isinstance(question.key, RowKey) else question.key
        precision = f"Give {key.precision}." if isinstance(key, NumberKey) else ""
        if self.digits_only and isinstance(key, NumberKey):
            # Moodle reads 0,667 as 667, and 0.667% as 0.667.
            decimal = f"Give a decimal with a point, to {key.precision}: no fraction and no % sign."
            precision = "Give a whole number, in digits." if key.is_count else decimal
        corpus = "<br>".join(map(self, question.marked_corpus))
        small = " ".join(filter(None, [question.convention, precision]))
        return (
            (f"<blockquote>{corpus}</blockquote>" if corpus else "")
            + f"<div>{self(question.prompt)}</div>"
            + (f"<p><small>{self(small)}</small></p>" if small else "")
        )

    def solution(self, question: Question) -> str:
        return f"<ol>{''.join(f'<li>{self(step)}</li>' for step in question.solution)}</ol>"


def _entity(character: re.Match[str]) -> str:
    return f"&#{min(ord(character[0]), 0xFFFD)};"
