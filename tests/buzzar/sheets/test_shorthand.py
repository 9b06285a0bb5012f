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


def test_a_star_marks_the_right_option_in_a_sheet_without_answers():
    sheet = "Question;A;B;C\nRed?;Io;*Mars;Sun\nEven?;2 *;3;4*\nSix?;2*3;2*4;3"
    assert results(sheet) == [("choice", "Mars"), ("choice", "2", "4"), "no_answer"]


def test_an_answer_loses_its_questions_number():
    sheet = "1. Red planet?;1. Mars\n2. Tag der Arbeit?;1. Mai"
    assert results(sheet) == [("text", "Mars"), ("text", "1. Mai")]


def test_true_or_false_with_a_reason():
    cats, film = questions("Cats bark?;FALSE - they meow\nWhich film?;True Grit")
    assert (cats.type, cats.answers, cats.explanation) == ("true_false", ["false"], "they meow")
    assert film.answers == ["True Grit"]
