"""Files as people bring them give a clean file's counts, or name the cause and the remedy."""

import gzip
import json

import pytest

import lesson
from lesson.text import files

# All the texts here are model-written.
LINES = ["The cat sat, then slept.", "A dog ran off.", "The café shut at 9."]
CLEAN = [["the", "cat", "sat", "then", "slept"], ["a", "dog", "ran", "off"]]
CLEAN += [["the", "café", "shut", "at", "9"]]


def each(form, between="\n"):
    return between.join(
        form.format(n=n, line=line, letter="abc"[n - 1]) for n, line in enumerate(LINES, 1)
    )


def sentences(corpus):
    return list(corpus.counts.text.sentences())


def tagged(line):
    return " ".join(f"{word}/NN" for word in line.split())


RECORDS = [{"id": n, "meta": {"by": "Al"}, "said": line} for n, line in enumerate(LINES)]
SAVED = {
    "header.csv": ("id,text,label\n" + each('{n},"{line}",pos'), "column “text”"),
    "unknown-names.csv": ("who,said\n" + each('Al Bee,"{line}"'), "column “said”"),
    "no-header.csv": (each('{n},"{line}"'), "column “2”"),
    "no-header-labels.csv": (each('ham,"{line}"'), "column “2”"),
    "semicolons.csv": ("id;text\r\n" + each("{n};{line}", "\r\n"), "column “text”"),
    "excel.csv": ("\ufeffsep=;\nMy notes;\n;\nid;Text\n" + each("{n};{line}"), "column “Text”"),
    "grouped.csv": ("Key,Data\nid,text\n" + each('{n},"{line}"'), "column “text”"),
    "one-column.csv": ("text\n" + each("{line}"), "column “text”"),
    "one-quoted.csv": (each('"{line}"'), "column “1”"),
    "just-lines.csv": (each("{line}"), "column “1”"),
    "pandas.csv": (",0\n" + each('{n},"{line}"'), "column “0”"),
    "loose-quote.tsv": ("id\ttext\n" + each('{n}\t"{line}'), "column “text”"),
    "rows.jsonl": ("\n".join(map(json.dumps, RECORDS)), "column “said”"),
    "strings.jsonl": (each('"{line}"'), "column “1”"),
    "list.json": (json.dumps(RECORDS, indent=1), "column “said”"),
    "page.html": (
        "<html><head><title>Tab</title><style>p {}</style></head><script>var a</script>"
        "<h1><b>T</b>he cat sat,\n then slept.</h1><ol><li>A <a href='x'>dog</a> ran off.</ol>"
        "<!-- no --><p>The caf&eacute; shut at&nbsp;9.",
        "HTML",
    ),
    "broken.html": ("<![odd]>" + each("<p>{line}") + "<a " * 50_000, "HTML"),
    "page.txt": ("<!DOCTYPE html>" + each("<p class='x'>{line}</p>"), "HTML"),
    "notes.md": (
        "---\ntitle: Notes\n---\n# The cat sat, *then* slept.\n\n"
        "1. A [dog](https://example.org/dog) ran off. ![photo](dog.png)\n\n> The café shut at `9`.",
        "Markdown",
    ),
    "marked.md": (each("<s> {line} </s>"), "Markdown"),
    "film.srt": (
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>The cat sat,</i>\r\n\r\n"
        "2\r\n00:00:02,000 --> 00:00:03,000\r\nthen slept. A dog\r\nran off.\r\n\r\n"
        "3\r\n00:00:04,000 --> 00:00:05,000\r\nThe café shut at 9.\r\n",
        "subtitles",
    ),
    "film.vtt": ("WEBVTT\n\n" + each("00:0{n}.000 --> 00:09.000\n<v Al>{line}\n"), "subtitles"),
    "android.txt": (each("12/3/24, 9:0{n}\u202fPM - Al Bee: {line}"), "chat"),
    "iphone.txt": (each("[03.12.2024, 21:0{n}:10] Al: {line}"), "chat"),
    "tagged.txt": ("\n".join(map(tagged, LINES)), "word/TAG"),
    "backslash.txt": (each("<s> {line} <\\s>"), "boundaries"),
    "eos.txt": (each("{line} (eos)"), "boundaries"),
    "eos-in-a-line.txt": (each("{line} (EOS)", " "), "boundaries"),
    "bos.txt": (each("<BOS> {line} <EOS>"), "boundaries"),
    "letters.txt": (each("{letter}) {line}"), "labels"),
    "numbers.txt": (each("{n}. {line}"), "labels"),
    "numbers-and-markers.txt": (each("({n}) <s> {line} </s>"), "labels"),
    "bullets.txt": (f"• {LINES[0]} {LINES[1]}\n• {LINES[2]}", "bullets"),
    "counted.txt": (each("{n} {line}"), "The id"),
    "tabbed.txt": (each("7{n}3\t{line}"), "The id"),
    "codes.txt": (each("1089-134-000{n} {line}"), "The id"),
    "short-codes.txt": (each("s{n} {line}"), "The id"),
}


@pytest.mark.parametrize("name", SAVED)
def test_only_the_text_is_counted_and_a_note_says_so(cli, write, tmp_path, name):
    content, note = SAVED[name]
    corpus = lesson.load(write(name, content))
    assert sentences(corpus) == CLEAN
    assert note in " ".join(corpus.notes)
    packed = write(f"{name}.gz", gzip.compress(content.encode()))
    assert sentences(lesson.load(packed)) == CLEAN
    cli("index", packed, "--out", tmp_path / "index")
    assert cli("next", tmp_path / "index", "-n", 1)["next"] == cli("next", packed, "-n", 1)["next"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("1990 was dry\n1991 was wet", "1990"),
        ("3 cats sat\n12 dogs ran\n5 hens slept", "12"),
        ("<s> 1 fish\n2 fish", "2"),
        ("w1 w2 w3\nw2 w3 w1", "w1 w2"),
        ("1945. The war ended.", "1945"),
        ("A. Lee spoke.", "a lee"),
        ("We solved the equation of state (EOS) at last.", "eos"),
        ("Take tea and/or milk.", "or"),
        ("It rained.\nWe left.\n1. Go home.", "1"),
    ],
)
def test_what_only_resembles_clutter_is_counted(text, word):
    assert lesson.from_text(text).counts.count(word) == 1


def test_tags_are_kept_among_spaces():
    assert lesson.from_text(tagged("the cat sat"), tokens="spaces").counts.count("cat/NN") == 1


def test_a_scored_text_loses_its_label_too():
    model = lesson.load("wiki").model()
    assert list(lesson.score(model, "b) <s> the cat <\\s>").text.sentences()) == [["the", "cat"]]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("แมวนั่งบนเสื่อ\nหมาวิ่งในสวนทุกวัน", "Choose characters"),
        ("猫坐在垫子上。", "put spaces"),
        ("id,text\n1,the cat sat", ".csv"),
        ('{"text": "the cat sat"}', ".jsonl"),
        ("<p>the cat sat</p>", ".html"),
    ],
)
def test_what_is_left_as_it_is_gets_a_remedy(text, remedy):
    assert remedy in " ".join(lesson.from_text(text).notes)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Мама мыла раму. Папа читал газету у окна."),
        ("koi8-r", "Мама мыла раму. Папа читал газету у окна."),
        ("cp1250", "Żółta łódź płynie przez jezioro, a dzieci śpiewają piosenkę."),
        ("cp1252", "Le garçon a mangé une crème brûlée près de la fenêtre."),
        ("cp1253", "Η γάτα κάθεται δίπλα στο παράθυρο και κοιτάζει τη βροχή."),
        ("cp1254", "Çocuklar bahçede oynuyor, yağmur başladığında eve koştular."),
        ("cp1255", "החתול יושב ליד החלון ומסתכל על הגשם."),
        ("cp1256", "جلست القطة بجانب النافذة تنظر إلى المطر."),
        ("gb18030", "我们今天去公园散步，天气很好。"),
        ("big5", "我們今天去公園散步，天氣很好。"),
        ("shift_jis", "猫は窓のそばに座って雨を見ています。"),
        ("euc-kr", "고양이가 창가에 앉아 비를 바라보고 있습니다."),
    ],
)
def test_legacy_encodings(encoding, text):
    document = files.decode(text.encode(encoding), "old.txt")
    assert document.text == text
    assert "Decoded as" in document.notes[0]


@pytest.mark.parametrize(("stray", "read"), [(b"\x92", "’"), (b"\xe9", "é"), (b"\xff", "")])
@pytest.mark.parametrize("text", ["café", "Мама мыла раму"])
def test_a_stray_byte_spoils_nothing_else(text, stray, read):
    document = files.decode(text.encode() + b" a" + stray + b"b", "mixed.txt")
    assert document.text == f"{text} a{read}b"
    assert "one stray byte" in document.notes[0]


TWO = "id,question,answer\n1,where is the cat,on the mat again\n2,where is it now,on the log again"


def test_an_unclear_column_is_asked_for():
    for column in (None, "missing"):
        with pytest.raises(files.WhichColumn) as asked:
            files.decode(TWO.encode(), "two.csv", column)
        assert asked.value.columns == ["question", "answer"]


def test_every_door_takes_a_column(cli, write):
    path, column = write("two.csv", TWO), ["--column", "answer"]
    assert "--column" in cli.refusal("next", path, "--context", "on")
    assert cli("next", path, "--context", "on", *column)["context_count"] == 2
    assert cli("generate", path, "--alpha", 0, *column)["tokens"][:2] == ["on", "the"]
    assert cli("perplexity", path, "--heldout", path, *column)["length"] == 10
    question = ["--context", "the", "--word", "mat", "--alpha", 0, "--answer", "1/2"]
    assert cli("explain", path, *question, *column)["verdict"] == "correct"
    assert "where" not in cli.text("export", path, "--format", "arpa", *column)
    assert lesson.load(path, column="question").counts.count("where is") == 2
    described = write("two.toml", 'description = "d"\nsource = "s"\ncolumn = "answer"')
    assert lesson.load(described).counts.count("on the") == 2
    assert lesson.load(described, column="question").counts.count("on the") == 0


def test_a_row_is_a_document(write):
    path = write("rows.csv", 'text,id\n"One. Two.\n\nThree.",1\nFour,2')
    assert sentences(lesson.load(path, split="documents")) == [["one", "two", "three"], ["four"]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bomb.gz", gzip.compress(b"a " * (files.MAX_BYTES // 2 + 1), 1), "20 MB"),
        ("cut.gz", gzip.compress(b"the cat sat " * 50)[:-10], "cut short"),
        ("commas.csv", "id,text\n1,the cat sat\n2,well, it ran", "line 3 has 3 cells"),
        ("quote.csv", 'id,text\n1,"the cat sat\n2,it ran', "line 2: a quotation mark"),
        ("broken.jsonl", '{"text": "a"}\n{"text": \n', "line 2 is not valid JSON"),
        ("numbers.csv", "1,2\n3,4", "no column of words"),
        ("header.csv", "id,text\n", "no column of words"),
        ("blank.csv", ",,\n,,\n", "no column of words"),
        ("blank.html", "<p> </p>", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(cli, write, name, content, cause):
    assert cause in cli.refusal("next", write(name, content), "-n", 1)
