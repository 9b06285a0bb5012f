"""A small sheet for a host to start from."""

from io import BytesIO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from buzzar.sheets.words import HEADER_WORDS, TRUTH_WORDS, TYPE_WORDS, fold

WIDTHS = [12, 18, 48, 12, 12, 12, 12, 26, 9, 8, 36, 14]
NO_OPTIONS = [""] * 4


def readable(english: str, meanings: dict[str, str]) -> str:
    """Its translation, if the reader gives that the same meaning."""
    return _(english) if meanings.get(fold(_(english))) == meanings[fold(english)] else english


def header() -> list[str]:
    before = (gettext_noop("Round"), gettext_noop("Type"), gettext_noop("Question"))
    after = (gettext_noop("Answer"), gettext_noop("Seconds"), gettext_noop("Points"))
    extras = (gettext_noop("Explanation"), gettext_noop("Media"))
    names = [readable(each, HEADER_WORDS) for each in (*before, *after, *extras)]
    return [*names[:3], *"ABCD", *names[3:]]


def rows() -> list[list[str]]:
    animals = [_("Shark"), _("Whale"), _("Trout"), _("Eel")]
    planets = [_("Mercury"), _("Venus"), _("Earth"), _("Mars")]
    false = readable("False", TRUTH_WORDS)
    # Translators: Two accepted answers.
    poet = _("Shakespeare | William Shakespeare")
    bluff = [_("Stag"), _("Otter"), "", "", _("Unicorn")]
    topics = [_("Films"), _("Sport"), _("Food")]
    # The types' names are marked in results/wording.py.
    by_type = {
        "Multiple choice": [_("Which is a mammal?"), *animals, "B", "20"],
        "True or false": [
            _("A spider has six legs."),
            *NO_OPTIONS,
            false,
            "10",
            "",
            _("It has eight."),
        ],
        "Put in order": [_("Sort these, nearest to the Sun first."), *planets],
        "Typed answer": [_("Who wrote Hamlet?"), *NO_OPTIONS, poet, "30"],
        "Number": [_("How many strings has a violin?"), *NO_OPTIONS, "4", "20", "2"],
        "Buzzer": [_("Who painted the Mona Lisa?"), *NO_OPTIONS, _("Leonardo da Vinci")],
        "Bluff": [_("Scotland’s national animal is the ___."), *bluff],
        "Poll": [_("Which round should we play next week?"), *topics],
    }
    rounds = {"Multiple choice": _("Nature"), "Typed answer": _("Arts")}
    return [
        [rounds.get(name, ""), readable(name, TYPE_WORDS), *cells]
        for name, cells in by_type.items()
    ]


def example_workbook() -> bytes:
    from xlsxwriter import Workbook  # Only a worker that needs it spends the memory.

    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(_("Quiz"))
        # As text, or Excel would turn a typed 1/2 into a date.
        text = workbook.add_format({"num_format": "@"})
        for column, width in enumerate(WIDTHS):
            sheet.set_column(column, column, width, text)
        sheet.write_row(0, 0, header(), workbook.add_format({"bold": True, "bottom": 1}))
        for number, row in enumerate(rows(), 1):
            sheet.write_row(number, 0, row)
        sheet.ignore_errors({"number_stored_as_text": "A1:L1001"})
        sheet.freeze_panes(1, 0)
    return file.getvalue()
