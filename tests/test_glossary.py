"""The glossary: what it covers, how its words are found, and the ways to it in the app."""

import re

import pytest
from driver import opened

from gatebrain.recipe import SETTINGS
from gatebrain.ui import glossary

NEEDED = """neuron, weight, bias, sum, sigmoid, ReLU, hidden layer, error, gradient, slope,
gradient descent, epoch, learning rate, backpropagation, δ, opcode, capacity, seed, local minimum,
dead neuron, held-out rows, overfitting, regularisation, OR, NOR, AND, NAND, XOR, XNOR, adder,
carry, noise margin"""


def terms_in(text):
    return {entry.term for entry in glossary.used_in(text)}


def test_the_basic_words_and_every_option_are_explained():
    choices = [c for setting in SETTINGS.values() for c in setting.kind.choices if c[0].isalpha()]
    for word in [*re.split(r",\s", NEEDED), *SETTINGS, *choices]:
        assert terms_in(word), word


def test_entries_are_short_and_no_form_has_two_meanings():
    forms = [form for entry in glossary.entries() for form in entry.forms]
    assert len(forms) == len(set(forms))
    for entry in glossary.entries():
        assert entry.meaning.endswith(".") and entry.meaning.count(". ") <= 1, entry.term
        assert len(entry.meaning) < 220, entry.term


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Epochs and biases, or neither", {"epoch", "bias"}),
        ("A AND B", {"AND"}),
        ("hold_out", {"held-out rows"}),
        ("local\n  minima", {"local minimum"}),
        ("δ=0", {"error term"}),
        ("a summary of the orbit", set()),
    ],
)
def test_words_are_found_in_their_other_forms_but_not_inside_others(text, terms):
    assert terms_in(text) == terms


async def test_help_ends_with_its_screens_words_and_leaves_out_the_menu():
    async with opened() as user:
        await user.press("1", "cross-entropy")
        await user.press("question_mark", "Help: Train")
        keys, words = user.app.screen.text.plain.split("Words used here")
        assert "Circuits" not in keys and "New seed" in keys
        assert "cross-entropy" not in keys and "\ncross-entropy: " in words  # only on a border
        assert "\nepoch: " in words and "\nflip-flop: " not in words
        await user.press("end", "XOR: Exclusive OR")
        await user.press("escape o", "Options")
        await user.press("f1", "Help: Options")
        assert "\nsoftmax: " in user.app.screen.text.plain


async def test_the_palette_finds_a_word_and_opens_the_glossary():
    async with opened() as user:
        await user.press("1 ctrl+p", "Type to search")
        await user.type("epoch", "epoch: One pass of training")
        await user.press("escape ctrl+p", "Type to search")
        await user.type("gloss", "Type a word")
        await user.press("down", "▸ absolute error", "absolute error: The distance")
        await user.press("left_square_bracket slash", "Nothing matches")
        for entry in sorted(glossary.entries(), key=lambda entry: len(entry.meaning))[-3:]:
            user.app.screen.query_one("#search").value = entry.term
            shown = user.app.screen.query_one("#entry")
            await user.until(lambda e=entry, s=shown: e.meaning in str(s.content))
            assert (
                shown.get_content_height(shown.size, shown.size, shown.size.width)
                <= shown.size.height
            )
