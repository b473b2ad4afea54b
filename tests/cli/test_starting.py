"""A teacher's folders, and commands as a terminal runs them."""

import os
import signal
import subprocess
import sys

import pytest

import lesson
from lesson.corpus.source import bundled_corpora
from lesson.quiz.library import load_quiz
from lesson.support import folders
from lesson.ui.server import launcher
from tests.conftest import ROOT

DESCRIBED = 'description = "Fish."\nsource = "Model-written."\ncontext = "red"\n'
QUIZ = """
title = "Mine"
corpus = "fish"
[[question]]
kind = "probability"
context = "red"
word = "fish"
"""


def test_a_corpus_file_describes_the_text_beside_it(cli, write, tmp_path):
    write("fish.txt", "red fish\nred fish\nblue fish")
    write("fish.toml", DESCRIBED)
    assert cli("next", "fish", "--corpora", tmp_path)["context_count"] == 2
    write("fish.toml", DESCRIBED + 'text = "red sea"')
    assert "fish.txt was not read" in cli.text("next", "fish", "--corpora", tmp_path)
    assert "such as lone.txt" in cli.refusal("next", write("lone.toml", DESCRIBED))


def test_quiz_commands_see_a_folder_of_corpora(cli, write):
    mine = ["--corpora", write("corpora/fish.txt", "red fish\nred sea").parent]
    quiz = write("quizzes/week.toml", QUIZ)
    assert "no file or corpus" in cli.refusal("check", quiz)
    assert cli("check", quiz, *mine) == {"questions": 1}
    assert cli("grade", quiz, 1, "1/2", *mine)["verdict"] == "correct"
    assert "<quiz>" in cli.text("export", quiz, "--format", "moodle", *mine)
    assert "fish" not in bundled_corpora()


@pytest.mark.parametrize("name", ["exam", "concepts"])
def test_a_teachers_file_does_not_replace_ours(write, name):
    ours = load_quiz(name).title
    write("corpora/fish.txt", "red fish")
    corpora, quiz = write("corpora/wiki.txt", "red sea").parent, write(f"quizzes/{name}.toml", QUIZ)
    with folders.added(corpora, quiz.parent) as notes:
        assert (load_quiz(name).title, load_quiz(f"my-{name}").title) == (ours, "Mine")
        assert [lesson.load(each).counts.count("sea") for each in ("wiki", "my-wiki")] == [0, 1]
        assert lesson.load("my-wiki").source.name == "my-wiki"
    assert "offered as my-wiki" in notes[0]
    assert f"offered as my-{name}" in notes[1]


def test_our_own_folders_clash_with_nothing():
    with folders.added(ROOT / "corpora", ROOT / "quizzes") as notes:
        assert notes == []


def test_serve_offers_both_and_says_so(cli, write, monkeypatch):
    monkeypatch.setattr(launcher.HOSTING, "corpora", {})
    monkeypatch.setattr(launcher, "launch", lambda *arguments: None)
    path = write("wiki.csv", "one,two\nthe red fish swam,the blue sea rose")
    assert "offered as my-wiki" in cli.text("serve", "--corpus", path, "--column", "two")
    assert lesson.load(launcher.HOSTING.corpora["my-wiki"]).counts.count("blue sea") == 1


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], cwd=ROOT, env=os.environ | environment, capture_output=True
    )


def test_redirected_output_is_utf8_whatever_the_code_page():
    done = python("-m", "lesson", "next", "wiki", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, b"")
    assert "α = 1" in done.stdout.decode()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal to send")
@pytest.mark.parametrize("library", ["click", "numpy", "streamlit"])
def test_ctrl_c_while_a_library_loads_prints_nothing(library):
    script = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Interrupt:
    def find_spec(self, name, *rest):
        if name == {library!r}:
            signal.raise_signal(signal.SIGINT)
            sys.exit("not stopped")
sys.meta_path.insert(0, Interrupt())
from lesson.cli import main
main(["serve", "--no-browser"])
"""
    done = python("-c", script)
    assert done.returncode in (130, -signal.SIGINT)
    assert not done.stderr.strip()


def test_a_plain_text_loads_no_slow_library(write):
    script = "import sys, lesson.cli; lesson.cli.main(sys.argv[1:]); print(*sys.modules)"
    loaded = python("-c", script, "next", write("a.txt", "a b"), "-n", "1").stdout.decode().split()
    assert "numpy" in loaded
    assert not {"pandas", "pydantic", "streamlit", "markdown_it"} & set(loaded)
