from playwright.sync_api import expect

SENTENCES = "The sentences to choose from, one a line"


def winner(me):
    return me.part("candidates").locator(".bars .name").first


def test_each_example_shows_what_it_promises(visit):
    me = visit("embed?part=candidates")
    expect(winner(me)).to_have_text("a letter from home")
    for example, best in [
        ("Speech", "we want peace in the world"),
        ("Word order", "we must work together"),
        ("Short against long", "we must in our"),
    ]:
        me.press(example)
        expect(winner(me)).to_have_text(best)
    me.sees("the best is “we must invest in our children”")
    me.press("Where a bigram fails")
    real, slip = me.root.get_by_label(SENTENCES).input_value().splitlines()
    expect(winner(me)).to_have_text(slip)
    me.slide("Order n", "ArrowRight")
    expect(winner(me)).to_have_text(real)


def test_the_learners_sentences_outlast_bad_input_and_other_examples(visit):
    me = visit("embed?part=candidates")
    field = me.root.get_by_label(SENTENCES)
    for typed, shown in [
        ("<b>one</b> line", "Give 2 to 8 different sentences"),
        ("<b>we</b> zzyzx\n<b>we</b> are", "scored alike as <unk>"),
    ]:
        field.fill(typed)
        field.blur()
        me.sees(shown)
    me.press("Speech")
    me.press("Your own")
    expect(field).to_have_value("")
    me.type(SENTENCES, "my own\nown my")
    me.press("Speech")
    me.type(SENTENCES, "we want peace\nwe want piece")
    me.press("Your own")
    expect(field).to_have_value("my own\nown my")
    me.press("Spelling")
    me.reload()
    expect(field).to_have_value(typed)
    expect(winner(me)).to_have_text("<b>we</b> are")


def test_a_text_too_long_for_an_address_outlasts_a_reload(visit):
    me, text = visit("uses?trained_on=wiki"), "the cat sat on the economy. " * 120
    me.press("Measure your own text")
    for label in ("Or try a text of your own", "Your text, up to"):
        me.root.get_by_label(label).fill(text)
        me.root.get_by_label(label).blur()
        me.settle()
    me.reload()
    expect(me.root.get_by_label("Or try a text of your own")).to_have_value(text)
    me.sees("3,360 bytes", me.part("yardstick"))
    assert me.address == {"trained_on": "wiki", "measure_own": "true"}
