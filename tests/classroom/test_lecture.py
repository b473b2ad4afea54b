from lesson.classroom.lecture import OUR_LECTURE
from tests.conftest import example


def test_our_lecture_and_the_documented_one_pass_the_check(cli, write):
    assert cli("check", OUR_LECTURE)["slides"] > 20
    assert cli("check", write("mine.toml", example("teach/lecture.md", "toml"))) == {"slides": 5}


def test_every_error_is_named_with_its_slide(cli, write):
    slides = {
        'part = "widgit"': "field part: use one of widget",
        'part = "widget"\nsettings = { n = 99 }': "field settings.n: It should be less",
        'part = "widget"\nsettings = { alpa = 1 }': "field settings: alpa is unknown",
        'quiz = "exam"\nquestion = 9': "the quiz has only 5 questions",
        'topic = "possible"\npart = "game"': "field topic: it cannot go with part",
        'aks = "Why?"': "field aks: unknown key. Did you mean ask?",
    }
    text = 'title = "x"\n' + "".join(f'[[slide]]\nheading = "h"\n{each}\n' for each in slides)
    for command in (["check"], ["serve", "--lecture"]):
        said = cli.refusal(*command, write("bad.toml", text))
        for number, problem in enumerate(slides.values(), 1):
            assert f"slide {number}, {problem}" in said


def test_a_sentence_to_guess_must_be_held_out(cli, write):
    slide = 'guess = "the cat ate the rat"\nsettings = { corpus = "wiki" }'
    lecture = write("a.toml", f'title = "x"\n[[slide]]\nheading = "h"\n{slide}')
    assert "the corpus holds this sentence" in cli.refusal("check", lecture)
    assert "Upgrade" in cli.refusal("serve", "--lecture", write("b.toml", "format = 2"))
