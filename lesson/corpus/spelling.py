"""Generated tokens as prose: with the corpus's own capitals, and its hyphens told from dashes."""

from __future__ import annotations

import codecs
from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise

import numpy as np

from lesson.corpus.source import Corpus
from lesson.counting import ABSENT, Searchable
from lesson.support.memo import remembered
from lesson.text.files import Document
from lesson.text.ids import END, FIRST_WORD, START, Encoder, Ints, Vocabulary
from lesson.text.tokens import STOPS, Tokenizer, as_bytes, ends_with_stop, printable

# A form's own spaces tell a dash from a hyphen, and an opening quotation mark from a closing one.
_DASH, _OPENING = " - ", {'"': ' "', "'": " '"}
_NO_SPACE_BEFORE = {*STOPS, *",;:)]}%»-/—–'\""}
_NO_SPACE_AFTER = {*_OPENING.values(), *"([{«$£€#¿¡-/—–"}
_ENOUGH = 5_000  # occurrences of one token to learn its spelling from


def written_out(corpus: Corpus, prompt: str, tokens: Sequence[str]) -> list[str]:
    """The prompt, and then each token with the space before it. Joined, they are the text.

    >>> import lesson
    >>> corpus = lesson.from_text("We love New York's never-ending hum.", punctuation=True)
    >>> written_out(corpus, "in new", ["york's", "never", "-", "ending", "."])
    ['in New', " York's", ' never', '-', 'ending', '.']
    """
    tokenizer, prompt = corpus.counts.tokenizer, printable(prompt)
    typed = tokenizer.typed(prompt)
    if not tokenizer.spaced:
        return list(_characters(tokenizer, typed, tokens))
    forms, prompt = [*typed, *tokens], prompt.rstrip()
    if tokenizer.kind == "spaces":
        pieces = [f" {printable(token)}" for token in forms]
    else:
        if corpus.source.documents:
            spelling = _spelling(corpus.counts, tuple(corpus.source.documents))
            forms = spelling.forms(forms, opens=not prompt)
            prompt = _with_capitals(prompt, typed, forms)
        else:  # an index keeps its tokens, and not its text
            forms = _alternating_quotes(forms)
        pieces = list(_spaced(forms))
    pieces = pieces[len(typed) :]
    if pieces and not prompt:
        pieces[0] = pieces[0].lstrip()
    return [prompt, *pieces]


def _characters(tokenizer: Tokenizer, typed: list[str], tokens: Sequence[str]) -> Iterator[str]:
    """A character of several bytes goes with its last. Bytes that are not UTF-8 appear as �."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    parts = [typed, *([token] for token in tokens)]
    for number, part in enumerate(parts, 1):
        text = "".join(part)
        if tokenizer.kind == "bytes":
            text = decoder.decode(as_bytes(part), final=number == len(parts))
        if number == 1 and ends_with_stop(text) and "".join(tokens[:1]).isalnum():
            text = text.rstrip() + " "
        yield printable(text)


def _with_capitals(prompt: str, typed: Sequence[str], forms: Sequence[str]) -> str:
    """The prompt as typed, but for capitals that the corpus has and the learner left out."""
    done = ""
    for token, form in zip(typed, forms, strict=False):
        if (start := prompt.lower().find(token)) >= 0:
            own = prompt[start : (stop := start + len(token))]
            done += prompt[:start] + (form.strip() if own == token else own)
            prompt = prompt[stop:]
    return done + prompt


def _alternating_quotes(tokens: Sequence[str]) -> list[str]:
    marks = cycle([_OPENING['"'], '"'])
    return [next(marks) if token == '"' else token for token in tokens]


def _spaced(forms: Sequence[str]) -> Iterator[str]:
    for before, form in pairwise(["", *forms]):
        joined = form in _NO_SPACE_BEFORE or before in _NO_SPACE_AFTER
        unspaced_script = _is_ideographic(before) and _is_ideographic(form)
        yield form.strip() if joined or unspaced_script else f" {form.strip()}"


def _is_ideographic(form: str) -> bool:
    return "\u3000" <= form < "\ua000" or "\uff00" <= form < "\uff66"


class _AsWritten(Tokenizer):
    def tokens(self, sentence: str) -> list[str]:
        """The forms in one stretch between spaces."""
        forms = super().tokens(sentence)
        first_word = next((at for at, form in enumerate(forms) if form[0].isalnum()), 0)
        forms[:first_word] = [_OPENING.get(form, form) for form in forms[:first_word]]
        return [_DASH] if forms == ["-"] else forms


class Spelling:
    """Every token of a corpus, beside the form that it was written in."""

    def __init__(self, documents: Sequence[Document], keep_case: bool) -> None:
        self._forms, self._tokens = Vocabulary(), Vocabulary()
        lines = (line for document in documents for line in document.text.splitlines())
        ids = Encoder(_AsWritten("words", True, True), self._forms).encode(lines)
        kept, forms = (ids != START) & (ids != END), self._forms.tokens
        self._written, begins_line = ids[kept], np.roll(ids == START, 1)[kept]

        plain = (form.strip() if keep_case else form.strip().lower() for form in forms)
        self._read = np.array(list(map(self._tokens.add, plain)), np.int32)[self._written]
        self._places = self._read.argsort(kind="stable").astype(np.int32)
        self._first = np.append(0, np.bincount(self._read, minlength=len(self._tokens)).cumsum())

        capital, small, stop = (
            np.array(list(map(holds, forms)))[self._written]
            for holds in (lambda form: form[0].isupper(), str.islower, STOPS.__contains__)
        )
        after_stop = np.append(True, stop)[:-1]
        self._opens = after_stop | (begins_line & capital)
        self._capitalises = not keep_case and capital[after_stop].sum() > small[after_stop].sum()

    def forms(self, tokens: Sequence[str], opens: bool) -> list[str]:
        """`opens` says whether the first token begins a sentence."""
        numbers = self._tokens.ids(tokens)  # the markers, <unk> too, have no spelling to learn
        ids = [number if number >= FIRST_WORD else ABSENT for number in numbers]
        padded, forms = [ABSENT, *ids, ABSENT], []
        for place, token in enumerate(tokens):
            before, known, after = padded[place : place + 3]
            forms.append(token if known == ABSENT else self._form(before, known, after, opens))
            if opens and not place:  # there is no quotation to close yet
                forms[0] = _OPENING.get(token, forms[0])
            opens = token in STOPS or (opens and forms[-1] in _NO_SPACE_AFTER)
        return forms

    def _form(self, before: int, token: int, after: int, opens: bool) -> str:
        """The occurrences vote, and those with the same neighbours have the most say."""
        places = self._places[self._first[token] : self._first[token + 1]]
        places = places[:: 1 + len(places) // _ENOUGH]
        alike: Ints = places[self._opens[places] == opens]
        places = alike if len(alike) else places
        forms, written = np.unique(self._written[places], return_inverse=True)
        left = self._read.take(places - 1, mode="clip") == before
        right = self._read.take(places + 1, mode="clip") == after
        votes = 0.1 * np.bincount(written) / len(written)
        for voters, say in ((left, 1), (right, 1), (left & right, 3)):
            votes += say * np.bincount(written, voters) / max(1, voters.sum())
        form = self._forms.tokens[int(forms[votes.argmax()])]
        unseen_opening = opens and not len(alike) and self._capitalises
        return form[0].upper() + form[1:] if unseen_opening else form


@remembered(1)
def _spelling(counts: Searchable, documents: tuple[Document, ...]) -> Spelling:
    return Spelling(documents, counts.tokenizer.keep_case)
