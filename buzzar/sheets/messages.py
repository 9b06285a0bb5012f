"""The reader gives codes, since it runs without settings. These are their texts."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from buzzar.rules import pack
from buzzar.sheets import table

MESSAGES = {
    # The whole file
    "unreadable": _(
        "This file is damaged, has a password, or is not a spreadsheet. "
        "Save it as xlsx, ods or CSV, or paste its cells."
    ),
    "file_too_large": _("A spreadsheet can have up to %(megabytes)s MB."),
    "too_much": _(
        "This file holds far more than a quiz. Copy the questions to a new file, or paste them."
    ),
    "too_costly": _("This file takes too much time or memory to read. Paste its cells instead."),
    "far_cell": _(
        "Row %(row)s has a cell beyond row %(max_row)s or column %(max_column)s. "
        "Delete it, or paste only the questions."
    ),
    "no_questions": _("There are no questions in it."),
    "no_header": _(
        "No header was recognised. Add a row that names the columns, such as Question and Answer."
    ),
    "too_many_questions": _(
        "A pack holds up to %(max_questions)s questions. Import the rest, from this row on, "
        "as another pack."
    ),
    "too_many_rounds": _(
        "A pack holds up to %(max_rounds)s rounds. Sort the rows by round, or import the rest, "
        "from this row on, as another pack."
    ),
    # One row
    "formula_error": _("A cell shows the error %(cell)s."),
    "extra_cells": _(
        "“%(cell)s” is beyond the last column. A comma in a text may have moved the cells."
    ),
    "no_text": _("The question is missing."),
    "too_long": _("“%(cell)s” has %(length)s characters, and the limit is %(limit)s."),
    "bad_seconds": _("“%(cell)s” is not a whole number of seconds from 0 to %(limit)s."),
    "bad_points": _("“%(cell)s” is not a whole number of points from 0 to %(limit)s."),
    "too_many_media": _("A question can have one picture and one clip."),
    "unknown_type": _(
        "There is no question type “%(cell)s”. "
        "Use choice, true/false, text, number, order, buzzer, poll or bluff."
    ),
    "too_few_options": _("It needs at least two options."),
    "too_many_options": _("It can have up to %(limit)s options."),
    "equal_options": _("Two options are both “%(cell)s”."),
    "unused_options": _("It has options, but its type has none. Change the type or clear them."),
    "poll_with_answer": _("A poll has no right answer. Change the type or clear the answer."),
    "no_answer": _("The right answer is missing."),
    "no_such_option": _("The right answer “%(cell)s” is not one of its options."),
    "ambiguous_answer": _(
        "The right answer “%(cell)s” could mean “%(first)s” or “%(second)s”. "
        "Write “%(one)s” or “%(other)s”."
    ),
    "bad_order": _("The order “%(cell)s” does not name each option once."),
    "not_true_or_false": _("The answer “%(cell)s” is neither true nor false."),
    "too_many_answers": _("It can have up to %(limit)s accepted answers."),
    "not_a_number": _("“%(cell)s” is not a number. Write it in digits."),
    "ambiguous_number": _(
        "“%(cell)s” could have decimals or thousands. Write %(one)s or %(other)s."
    ),
    # Notes
    "unused_sheet": _("Not imported."),
    "unused_rows": _("Rows that are not questions: %(rows)s."),
    "several_answers": _(
        "Rows whose answer counts only as a whole: %(rows)s. "
        "To accept either part, put “|” between the parts."
    ),
    "unused_columns": _("Columns that are not used: %(columns)s."),
}
LIMITS = {
    "megabytes": table.MAX_FILE_BYTES // 2**20,
    "max_row": table.MAX_ROW,
    "max_column": table.column_letter(table.MAX_COLUMNS - 1),
    "max_questions": pack.MAX_QUESTIONS,
    "max_rounds": pack.MAX_ROUNDS,
}


def format_message(code: str, params: dict[str, str]) -> str:
    """The parameter `sheet` says where it applies, in a file with several."""
    text = MESSAGES[code] % (LIMITS | params)
    if "sheet" in params:
        return gettext("Sheet “%(sheet)s”: %(text)s") % {"sheet": params["sheet"], "text": text}
    return text


def format_error(error: table.SheetError) -> str:
    return format_message(error.code, {"row": str(error.row)})
