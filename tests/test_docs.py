import doctest
import re
import shlex

import pytest

from lesson.quiz.schema import KINDS
from lesson.quiz.templates import TOPICS
from lesson.support.folders import OURS
from lesson.ui.catalogue import parts
from tests.conftest import ROOT, example


def test_the_notebook_example():
    failed, tried = doctest.testfile(str(ROOT / "docs/commands.md"), False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("line", example("commands.md", "sh").splitlines())
def test_the_commands(cli, line):
    assert "Convention" in cli.text(*shlex.split(line)[1:])


def test_the_corpus_file(cli, write):
    assert cli("next", write("weather.toml", example("corpora.md", "toml")))["context_count"] == 2


def test_everything_that_has_a_name_is_listed():
    docs = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    names = {*KINDS, *TOPICS, *(name for name in parts(OURS) if not name.startswith("quiz-"))}
    assert names <= set(re.findall(r"`([\w-]+)`", docs))
