import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vassal_io.commands import Chat
from vassal_io.log import parse_log
from vassal_io.sequence import join, split
from vassal_io.traits import split_traits
from vassal_io.write.commands import saved_game
from vassal_io.write.traits import nest

AWKWARD = "\\';/\t,ał"
tokens = st.lists(st.text(AWKWARD, max_size=6), min_size=1, max_size=6)
delimiters = st.sampled_from(";/\t,")


def one_at_a_time(text, delimiter):
    """The scheme read the slow way, a character at a time."""
    found = [""]
    for index, letter in enumerate(text):
        if letter != delimiter:
            found[-1] += letter
        elif text[index - 1 : index] == "\\":
            found[-1] = found[-1][:-1] + letter
        else:
            found.append("")
    return [token[1:-1] if len(token) > 1 and token[0] == token[-1] == "'" else token for token in found]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["a", "", "b;c"], "a;;b\\;c"),
        (["\\x", "'q'", "it's"], "'\\x';''q'';it's"),
        (["a\\;b"], "a\\\\;b"),
        (["ends\\", "next"], "'ends\\';next"),
        ([""], ""),
    ],
)
def test_known_encodings(words, text):
    assert join(words, ";") == text
    assert split(text, ";") == words


@settings(max_examples=300)
@given(tokens, delimiters)
def test_what_is_joined_splits_again(words, delimiter):
    assert split(join(words, delimiter), delimiter) == words


@settings(max_examples=300)
@given(st.text(AWKWARD, max_size=20), delimiters)
def test_any_text_splits_as_it_would_slowly_and_joins_again(text, delimiter):
    words = split(text, delimiter)
    assert words == one_at_a_time(text, delimiter)
    assert split(join(words, delimiter), delimiter) == words


@settings(max_examples=500)
@given(tokens)
def test_traits_come_apart_in_one_pass_however_they_are_quoted(states):
    assert split_traits(nest(states), len(states)) == states


def test_a_thousand_traits_come_apart():
    states = [f"state {index}" for index in range(1000)]
    text = "".join(state + "\\" * depth + "\t" for depth, state in enumerate(states[:-1])) + states[-1]
    assert split_traits(text) == states


@given(st.lists(st.lists(st.text(AWKWARD, max_size=6), min_size=1, max_size=3), max_size=4))
def test_a_log_keeps_its_steps_and_their_text(steps):
    steps = [[f"{text}." for text in step] for step in steps]
    text = saved_game([], [[f"CHAT{line}" for line in step] for step in steps])
    found = parse_log(text.encode(), "made").steps
    assert [list(step.commands) for step in found] == [[Chat(line) for line in step] for step in steps]
