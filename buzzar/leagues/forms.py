from typing import Any

from django import forms
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from buzzar.leagues.entries import Entry
from rooms.forms import ROOM_NAME_LENGTH, NameField

MAX_CORRECTED_POINTS = 1_000_000_000


class LeagueForm(forms.Form):
    name = NameField(label=_("League name"), max_characters=ROOM_NAME_LENGTH)
    scales_nights = forms.BooleanField(
        label=_("Every night is worth 100 points"),
        required=False,
        help_text=_(
            "A night’s winner gets 100, and the others their share of that. Without it the quiz’s "
            "points add up, so a night with a speed bonus can outweigh all the others."
        ),
    )


class EntryNameForm(forms.Form):
    name = NameField(label=_("Name in the table"))


class EntryField(forms.ChoiceField):
    """Its value is an `Entry`."""

    def __init__(self, entries: list[Entry], **kwargs: Any) -> None:
        self._entries = {str(entry.id): entry for entry in entries}
        ordered = sorted(entries, key=lambda entry: entry.name.casefold())
        groups = [
            (label, [(entry.id, _label(entry)) for entry in ordered if entry.is_team == is_team])
            for label, is_team in ((gettext("Teams"), True), (gettext("Players"), False))
        ]
        super().__init__(choices=[("", "—"), *(group for group in groups if group[1])], **kwargs)

    def clean(self, value: Any) -> Entry:
        return self._entries[super().clean(value)]


def _label(entry: Entry) -> str:
    """The date tells two of one name apart."""
    last = timezone.localtime(max(each.seen_at for each in entry.entrants))
    return gettext("%(name)s (last played %(date)s)") % {
        "name": entry.name,
        "date": date_format(last),
    }


class MergeForm(forms.Form):
    def __init__(self, data: Any, others: list[Entry]) -> None:
        super().__init__(data)
        self.fields["other"] = EntryField(others, label=_("The same as"))


class CorrectionForm(forms.Form):
    points = forms.IntegerField(
        label=_("Points for this night"),
        required=False,
        min_value=-MAX_CORRECTED_POINTS,
        max_value=MAX_CORRECTED_POINTS,
        help_text=_("Leave it empty to go back to what the quiz counted."),
    )

    def __init__(self, data: Any, entries: list[Entry]) -> None:
        super().__init__(data)
        self.fields["entry"] = EntryField(entries, label=_("Team or player"))
        self.order_fields(["entry"])
