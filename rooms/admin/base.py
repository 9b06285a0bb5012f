from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ActionForm
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from rooms.names import tidy

REASON_LENGTH = 200


class ReasonActionForm(ActionForm):
    # No `max_length`: the admin answers an invalid action form with "No action selected".
    reason = forms.CharField(
        label=_("Reason:"),
        required=False,
        widget=forms.TextInput(
            {"maxlength": REASON_LENGTH, "placeholder": _("Optional. Players read it.")}
        ),
    )


def given_reason(request: HttpRequest) -> str:
    return tidy(request.POST.get("reason", ""))[:REASON_LENGTH]


def with_reason(note: str, reason: str) -> str:
    """For the log."""
    return f"{note} Reason: {reason}" if reason else note


class NoAddAdmin(admin.ModelAdmin[Any]):
    """Rows that come from play. Staff edit and delete them, but do not add any."""

    # Drawing a row costs more than finding it, and a second count is a second scan.
    list_per_page = 50
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        # A running room writes other columns of its row meanwhile.
        obj.save(update_fields=form.changed_data)

    def change_all(
        self, request: HttpRequest, rows: QuerySet[Any], note: str, **values: object
    ) -> list[int]:
        """Updates rows and logs who did it. Returns their ids."""
        with transaction.atomic():
            changed = list(rows)
            ids = [row.pk for row in changed]
            self.model.objects.filter(pk__in=ids).update(**values)
            self.log_all(request, changed, note)
        return ids

    def log_all(self, request: HttpRequest, rows: list[Any], note: str) -> None:
        LogEntry.objects.log_actions(request.user.pk, rows, CHANGE, note)  # type: ignore[arg-type]
