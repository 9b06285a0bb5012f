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
        "bluff": _("Bluff"),
    }
    return names[played.prepared.kind]


def option_text(prepared: Prepared, option: str) -> str:
    if prepared.kind == "true_false" and option:
        return _("True") if option == TRUE else _("False")
    return option or (_("Removed") if prepared.options else "")


def answer_text(played: Round, answer: str) -> str:
    prepared = played.prepared
    return option_text(prepared, played.describe(answer)) if prepared and answer else answer


def fooled_counts(played: Round) -> dict[str, int]:
    """By the author of each bluff that was shown: how many picked it."""
    authors = played.bluffs.authors if played.bluffs else []
    return {
        each: len(pickers)
        for ids, pickers in zip(authors, played.pickers(), strict=False)
        for each in ids
    }


def right_answer(played: Round) -> str:
    """Empty if there is none, or only the host knew it."""
    if not (prepared := played.prepared):
        return ""
    between = " → " if prepared.kind == "order" else " + " if prepared.needs_all else " / "
    return between.join(option_text(prepared, each) for each in prepared.right_answers)
