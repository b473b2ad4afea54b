"""What an article adds to Markdown: comments that place things, folds, and coloured words.

These are rules of markdown-it. Each returns whether it matches here, and adds its tokens unless it
is `silent`. A line runs from its `bMarks` to its `eMarks`, and `tShift` is its indent.
"""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from lesson.pictures.markup import kept_whole
from lesson.quiz.export.markdown_faults import parser_for_faults

_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
# Such as "α = 1" and "n-gram", which are hard to read when a line breaks inside them.
_ONE_PIECE = re.compile(
    r"\b[nαλdm] [=−] [\d.]*\d|\bn-grams?|[\d.]+ × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+|\bP\(\w+ \| \w+\)"
)
_INTERRUPTS: Any = {"alt": ["paragraph", "reference", "blockquote", "list"]}


def _comment_lines(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A comment that has its lines to itself."""
    found = _COMMENT.match(state.src, state.bMarks[first] + state.tShift[first])
    if not found:
        return False
    last = first + found.group().count("\n")
    if last >= end:
        return False
    rest_of_line = state.src[found.end() : state.eMarks[last]]
    if rest_of_line.strip():
        return False
    if not silent:
        token = state.push("comment_lines", "", 0)
        token.content = found[1]
        token.map = [first, last + 1]
        state.line = last + 1
    return True


def _comment_within_a_line(state: StateInline, silent: bool) -> bool:
    found = _COMMENT.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.push("comment", "", 0).content = found[1]
    state.pos = found.end()
    return True


def _fold_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`::: Title` opens a fold, and `:::` closes it."""
    start = state.bMarks[line]
    # Within a quotation, markdown-it starts the line after its ">".
    is_at_the_margin = start == 0 or state.src[start - 1] == "\n"
    if not (is_at_the_margin and state.src.startswith(":::", start)):
        return False
    if not silent:
        title = state.src[start : state.eMarks[line]].lstrip(":").strip()
        state.push("fold_start" if title else "fold_end", "", 0).map = [line, line + 1]
        if title:
            inline = state.push("inline", "", 0)
            inline.content = title
            inline.map = [line, line + 1]
            inline.children = []
            state.push("fold_title_end", "", 0)
        state.line = line + 1
    return True


def _link_open(renderer: Any, tokens: Sequence[Token], at: int, *rest: Any) -> str:
    """A link elsewhere opens in a new tab, so the reader keeps their place."""
    if not str(tokens[at].attrGet("href")).startswith("#"):
        tokens[at].attrs |= {"target": "_blank", "rel": "noopener"}
    return str(renderer.renderToken(tokens, at, *rest))


def _text(renderer: Any, tokens: Sequence[Token], at: int, *rest: Any) -> str:
    return kept_whole(_ONE_PIECE, _plain_text(tokens, at, *rest))


markdown = parser_for_faults()
markdown.use(attrs_plugin, after=(), spans=True, allowed=["class"]).use(front_matter_plugin)
markdown.block.ruler.before("table", "comment_lines", _comment_lines, _INTERRUPTS)
markdown.block.ruler.before("table", "fold", _fold_line, _INTERRUPTS)
markdown.inline.ruler.before("autolink", "comment", _comment_within_a_line)
markdown.add_render_rule("link_open", _link_open)
_plain_text = markdown.renderer.rules["text"]  # type: ignore[attr-defined]
markdown.add_render_rule("text", _text)
_FIXED_HTML = {
    "comment_lines": "",
    "comment": "",
    "front_matter": "",
    "fold_start": '<details class="aside"><summary>',
    "fold_title_end": "</summary>",
    "fold_end": "</details>",
}
for _kind, _html in _FIXED_HTML.items():
    markdown.add_render_rule(_kind, lambda *_, html=_html: html)
