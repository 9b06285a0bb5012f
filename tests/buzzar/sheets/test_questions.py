import json
import os
import subprocess
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.harness.servers import GAMESITE
from buzzar.rules.pack import Question
from buzzar.sheets.messages import format_message
from buzzar.sheets.questions import Conventions, RowError, read_question
from tests.support.sheets import questions, results, xlsx

CHOICES = "Question\tA\tB\tC\tAnswer\n"


def row(**fields):
    try:
        return read_question({"question": "Why?", "answer": ""} | fields, Conventions())
    except RowError as error:
        format_message(error.code, error.params)  # It raises if a parameter is missing.
        return error.code


def with_options(*options, **fields):
    return row(**{f"option{n}": text for n, text in enumerate(options, 1)}, **fields)


@pytest.mark.parametrize(
    ("right", "cells"),
    [
        ([1], ["2", "2.0", "２", "b", "(B)", "B.", "Option 2", "oak", "B) Oak"]),
        ([0, 2], ["1,3", "1.3", "3; 1", "A, C", "a and c", "AC", "Tin | Zinc", "tin, zinc"]),
    ],
)
def test_ways_to_name_the_right_options(right, cells):
    for cell in cells:
        assert with_options("Tin", "Oak", "Zinc", answer=cell).right == right, cell


def test_a_position_is_that_of_the_column_also_after_an_empty_one():
    assert with_options("Tin", "", "Zinc", answer="C").right_answers == ["Zinc"]
    assert with_options("Tin", "", "Zinc", answer="2") == "no_such_option"


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([], "ambiguous_answer"),
        (["3"], ("choice", "4")),
        (["Oak"], ("choice", "2")),
        (["Oak", "3"], "ambiguous_answer"),
        (["Oak", "4"], "ambiguous_answer"),
        (["b"], "ambiguous_answer"),
    ],
)
def test_only_rows_that_agree_settle_a_cell_with_two_readings(others, expected):
    rows = "".join(f"\nWhich?\tTin\tOak\tZinc\t{cell}" for cell in others)
    assert results(f"{CHOICES}How many?\t2\t4\t6\t2{rows}")[0] == expected


def test_positions_are_in_doubt_if_the_sheet_may_count_from_zero():
    def sheet(*cells):
        return CHOICES + "\n".join(f"Which?\tTin\tOak\tZinc\t{cell}" for cell in cells)

    assert results(sheet(1, 0))[0] == "ambiguous_answer"
    assert results(sheet(1, 0, 0, 3))[0] == ("choice", "Tin")


def test_a_letter_can_have_two_readings_and_two_that_agree_are_one():
    assert with_options("C", "A", "D", answer="C") == "ambiguous_answer"
    assert with_options("1", "2", "3", answer="2").right == [1]


@pytest.mark.parametrize(
    ("fields", "kind", "answers"),
    [
        ({"answer": "Wahr"}, "true_false", ["true"]),
        ({"answer": "no", "type": "True or False"}, "true_false", ["false"]),
        (
            {"answer": "1", "type": "t/f", "option1": "False", "option2": "True"},
            "true_false",
            ["false"],
        ),
        ({"answer": "No"}, "text", ["No"]),
        ({"answer": "1969"}, "number", ["1969"]),
        ({"answer": "−3,50"}, "number", ["-3.5"]),
        ({"answer": "3.00E+08", "type": "number"}, "number", ["300000000"]),
        ({"answer": "007"}, "text", ["007"]),
        ({"answer": "8,849"}, "text", ["8,849"]),
        ({"answer": "10²"}, "text", ["10²"]),
        ({"answer": "1.000.000 km", "type": "Zahl"}, "number", ["1000000"]),
        ({"answer": "$1,234.50", "type": "number"}, "number", ["1234.5"]),
        ({"answer": "AC/DC | ACDC", "also": "AC DC"}, "text", ["AC/DC", "ACDC", "AC DC"]),
        ({"answer": "|x|"}, "text", ["|x|"]),
        ({"answer": "c | a | b", "type": "order"}, "order", ["c", "a", "b"]),
        ({"answer": "2,1", "type": "order", "option1": "x", "option2": "y"}, "order", ["y", "x"]),
        ({"answer": "y", "option1": "x | y"}, "choice", ["y"]),
    ],
)
def test_types_and_their_answers(fields, kind, answers):
    assert (row(**fields).type, row(**fields).right_answers) == (kind, answers)


def test_a_stored_value_or_the_other_rows_settle_a_decimal_mark():
    header = ["Type", "Question", "Answer"]
    rows = [["number", "How much?", cell] for cell in (1.234, (1234, "#,##0"), "1.234")]
    assert results(xlsx([header, *rows])) == [
        ("number", "1.234"),
        ("number", "1234"),
        "ambiguous_number",
    ]
    german = "Typ;Frage;Antwort\nZahl;Wie hoch?;2.962\nZahl;Wie viel?;3,5"
    assert results(german) == [("number", "2962"), ("number", "3.5")]


def test_tolerance_seconds_and_points():
    question = row(answer="330 m ± 10", type="number", points="1,000 pts")
    assert (question.answers, question.tolerance, question.points) == (["330"], "10", 1000)
    assert row(answer="5", type="Closest wins").closest
    for cell in ("90", "90.0", "90 s", "1:30", "00:01:30", "1,5 min", "1m 30s", "９０秒"):
        assert row(answer="x", seconds=cell).seconds == 90, cell


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"question": ""}, "no_text"),
        ({"question": "x" * 501}, "too_long"),
        ({"answer": ""}, "no_answer"),
        ({"answer": "#REF!"}, "formula_error"),
        ({"seconds": "soon"}, "bad_seconds"),
        ({"seconds": "3601"}, "bad_seconds"),
        ({"points": "0.5"}, "bad_points"),
        ({"media": "a.png | b.png | c.png"}, "too_many_media"),
        ({"type": "true/false"}, "not_true_or_false"),
        ({"type": "number", "answer": "3 million"}, "not_a_number"),
        ({"type": "number", "answer": "80", "tolerance": "10%"}, "not_a_number"),
        ({"type": "choice"}, "too_few_options"),
        ({"option1": "x", "option2": "x"}, "equal_options"),
        ({f"option{n}": str(n) for n in range(1, 8)}, "too_many_options"),
        ({"type": "text", "option1": "x", "option2": "y"}, "unused_options"),
        ({"type": "poll", "option1": "x", "option2": "y"}, "poll_with_answer"),
        ({"type": "order", "option1": "x", "option2": "y"}, "bad_order"),
        ({"answer": "|".join(map(str, range(21)))}, "too_many_answers"),
    ],
)
def test_problems(fields, code):
    assert row(**{"answer": "x"} | fields) == code


def test_a_comma_without_quotes_is_a_problem_and_not_a_wrong_answer():
    sheet = "Question,Answer\nRed planet?,Mars\nWhat is 1,000 + 1?,1001\nRinged one?,Saturn"
    assert results(sheet)[1] == "extra_cells"
    assert len(questions(sheet.replace("1,000", "1000"))) == 3


CELLS = st.text("12,.:|-± aAbB%s", max_size=6)
NAMES = ["answer", "also", "option1", "option2", "option3", "wrong1", "seconds", "points"]
TYPES = st.sampled_from(["", "choice", "tf", "text", "number", "order", "poll", "buzzer"])


@settings(max_examples=150, deadline=None)
@given(st.dictionaries(st.sampled_from([*NAMES, "tolerance", "media"]), CELLS), TYPES)
def test_any_row_is_a_problem_or_a_question_that_can_be_stored_and_asked(cells, kind):
    fields = {name: cell.strip() for name, cell in cells.items()}
    with suppress(RowError):
        question = read_question(fields | {"question": "Why?", "type": kind}, Conventions())
        assert msgspec.json.decode(msgspec.json.encode(question), type=Question).problem is None


def test_quiz_check_needs_no_site_and_its_status_tells_of_problems(tmp_path):
    def check(text, *options):
        (path := tmp_path / "quiz.tsv").write_text(text, "utf-8")
        environment = os.environ | {"GAMESITE_DATA": str(tmp_path / "data")}
        command = [GAMESITE, "quiz_check", path, *options]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)

    good = f"{CHOICES}Metal?\tTin\tÖl\t\ta\n"
    bad = check(f"{good}Tree?\tTin\tOak\t\tElm", "--json")
    question = {"round": "", "type": "choice", "text": "Metal?", "options": ["Tin", "Öl"]}
    assert json.loads(bad.stdout) == {
        "questions": [question | {"answers": ["Tin"], "seconds": 0}],
        "problems": [{"row": 3, "message": "The right answer “Elm” is not one of its options."}],
    }
    plain = check(good)
    assert (bad.returncode, plain.returncode) == (1, 0)
    assert "Answer: Tin" in plain.stdout
    assert not (tmp_path / "data").exists()
