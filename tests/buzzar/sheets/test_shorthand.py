import pytest

from tests.support.sheets import questions, read, results


@pytest.mark.parametrize(
    "row",
    [
        "Largest? A) Mars B) Jupiter;B",
        "Largest? (a) Mars, (b) Jupiter;Jupiter",
        '"Largest?\nA. Mars\nB. Jupiter";b) Jupiter',
        "Largest?;b) Jupiter;a) Mars;b) Jupiter",
    ],
)
def test_options_with_their_letters(row):
    [question] = questions(f"Question;Answer;A;B\n{row}")
    assert (question.text, question.options) == ("Largest?", ["Mars", "Jupiter"])
    assert question.right == [1]


def test_letters_that_are_not_labels_of_options_stay():
    parts, initials = questions(
        "Question;A;B;Answer\nCapitals of a) Peru b) Chile;;;Lima and Santiago\n"
        "First?;A. Lincoln;B. Obama;A"
    )
    assert (parts.type, parts.text) == ("text", "Capitals of a) Peru b) Chile")
    assert initials.options == ["A. Lincoln", "B. Obama"]


def test_further_answers_in_brackets_are_accepted_and_doubtful_ones_are_named():
    sheet = (
        "Question;Answer\nWhere?;Myanmar (accept Burma)\nWho?;Ali [or Clay or Cassius Clay]\n"
        "Say?;Trick or treat\nWhich?;Mars (the planet)\nBand?;AC/DC"
    )
    assert results(sheet)[:3] == [
        ("text", "Myanmar", "Burma"),
        ("text", "Ali", "Clay", "Cassius Clay"),
        ("text", "Trick or treat"),
    ]
    [note] = read(sheet).notes
    assert (note.code, note.params) == ("several_answers", {"rows": "4–5"})
