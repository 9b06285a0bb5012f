"""A played question's type and answers, as people read them."""

from django.utils.translation import gettext as _

from buzzar.rules.pack import TRUE
from buzzar.rules.prepared import Prepared
from buzzar.rules.round import Round


def type_name(played: Round) -> str:
    if not played.prepared:
        return _("Buzzer") if played.type == "Buzz" else _("Written")
    names = {
        "choice": _("Multiple choice"),
        "true_false": _("True or false"),
        "text": _("Typed answer"),
        "number": _("Number"),
        "order": _("Put in order"),
        "buzzer": _("Buzzer"),
        "poll": _("Poll"),
    }
    return names[played.prepared.kind]


def option_text(prepared: Prepared, option: str) -> str:
    if prepared.kind == "true_false" and option:
        return _("True") if option == TRUE else _("False")
    return option


def answer_text(played: Round, answer: str) -> str:
    return option_text(played.prepared, played.describe(answer)) if played.prepared else answer


def right_answer(played: Round) -> str:
    """Empty if there is none, or only the host knew it."""
    if not (prepared := played.prepared):
        return ""
    between = " → " if prepared.kind == "order" else " + " if prepared.needs_all else " / "
    return between.join(option_text(prepared, each) for each in prepared.right_answers)
