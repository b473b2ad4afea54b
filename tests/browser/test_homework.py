"""Another course's homework, on the page."""

from urllib.parse import urlencode

from tests.test_other_courses import OWLS, TABLE


def test_a_cause_in_words_and_one_click_to_count_that_way(visit):
    me = visit(f"practice?mode=explain&{urlencode({'homework': OWLS})}")
    me.choose("Smoothing", "Interpolation")
    for label, text in {"Weights": "0.5 0.5", "Context": "owls", "Word": "hunt"}.items():
        me.type(label, text)
    me.type("Your answer, or your course's key", "13/44")
    me.sees("That is right if the unigram counts <s>.")
    me.click("Count it that way")
    me.reload().sees("Correct.")
    me.click("Show solution")
    me.sees("P(hunt | owls) = 0.5000 × 1 / 2 + 0.5000 × 0.09091 = 0.2955")

    me.press("A table of counts")
    me.type("The bigram counts", f"{TABLE}\nV = 1446")
    for label, text in {"Context": "want", "Word": "to", "Your answer, or": "608/927"}.items():
        me.type(label, text)
    me.sees("Correct.")


def test_a_held_out_file_and_a_shuffled_split(visit):
    me = visit("embed?part=widget&corpus=own&convention=nltk&n=3")
    held = {"name": "test.txt", "mimeType": "text/plain", "buffer": b"cats hunt mice at noon"}
    me.root.locator("input[type=file]").last.set_input_files(held)
    me.upload({"owls.txt": OWLS.encode()})
    me.reload().sees("Held-out perplexity6.60")

    me.open("embed?part=widget&heldout=")
    me.press("See the corpus, edit it, or use your own text")
    me.press("Hold out the last tenth for testing")
    me.press("Shuffle the sentences first")
    me.sees("drawn with seed 1")
