"""A small sheet for a host to start from."""

from io import BytesIO

from xlsxwriter import Workbook

HEADER = ["Round", "Type", "Question", "A", "B", "C", "D", "Answer", "Seconds", "Points"]
HEADER += ["Explanation", "Media"]
WIDTHS = [12, 12, 48, 12, 12, 12, 12, 26, 9, 8, 36, 14]
NO_OPTIONS = [""] * 4
ROWS = [
    [
        "Nature",
        "Choice",
        "Which of these is a mammal?",
        "Shark",
        "Dolphin",
        "Trout",
        "Eel",
        "B",
        "20",
    ],
    ["", "True/False", "A spider has six legs.", *NO_OPTIONS, "False", "10", "", "It has eight."],
    ["", "Order", "Sort these, nearest to the Sun first.", "Mercury", "Venus", "Earth", "Mars"],
    ["Arts", "Text", "Who wrote Hamlet?", *NO_OPTIONS, "Shakespeare | William Shakespeare", "30"],
    ["", "Number", "How many strings has a violin?", *NO_OPTIONS, "4", "20", "2"],
    ["", "Buzzer", "Who painted the Mona Lisa?", *NO_OPTIONS, "Leonardo da Vinci"],
    ["", "Bluff", "Scotland’s national animal is the ___.", "Stag", "Otter", "", "", "Unicorn"],
    ["", "Poll", "Which round should we play next week?", "Films", "Sport", "Food"],
]


def example_workbook() -> bytes:
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Quiz")
        # As text, or Excel would turn a typed 1/2 into a date.
        text = workbook.add_format({"num_format": "@"})
        for column, width in enumerate(WIDTHS):
            sheet.set_column(column, column, width, text)
        sheet.write_row(0, 0, HEADER, workbook.add_format({"bold": True, "bottom": 1}))
        for number, row in enumerate(ROWS, 1):
            sheet.write_row(number, 0, row)
        sheet.ignore_errors({"number_stored_as_text": "A1:L1001"})
        sheet.freeze_panes(1, 0)
    return file.getvalue()
