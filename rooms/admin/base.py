from itertools import islice
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from rooms.admin.changes import ChangedFieldsMixin, describe_changes
from rooms.languages import in_english
from rooms.names import tidy
from rooms.search import search_key, search_terms

REASON_LENGTH = 200
MAX_MATCHES = 1000
UNCHANGED_KEY = "gamesite.unchanged"
NOTHING_CHANGED = _("Nothing was changed.")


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


def with_changed_fields(form: Any) -> Any:
    return type(form)(form.__name__, (ChangedFieldsMixin, form), {})


class BaseAdmin(admin.ModelAdmin[Any]):
    """For every model. It writes only changed fields, logs their values, and searches as the lobby.

    `search_fields` are plain field names, without Django's prefixes.
    """

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        return with_changed_fields(super().get_form(request, obj, change=change, **kwargs))

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        return with_changed_fields(super().get_changelist_form(request, **kwargs))

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_columns() if change else None)

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        if formsets:
            return super().construct_change_message(request, form, formsets, add)
        return describe_changes(form, is_new=add)

    @in_english
    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        return super().log_addition(request, obj, message)

    @in_english
    def log_deletions(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        return super().log_deletions(request, queryset)

    @in_english
    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        request.META[UNCHANGED_KEY] = not message
        return super().log_change(request, obj, message) if message else None

    def message_user(
        self, request: HttpRequest, message: Any, level: Any = messages.INFO, *args: Any, **kw: Any
    ) -> None:
        if request.META.pop(UNCHANGED_KEY, False):
            message, level = NOTHING_CHANGED, messages.WARNING
        super().message_user(request, message, level, *args, **kw)

    def report_count(self, request: HttpRequest, count: int, message: Any) -> None:
        """How many rows an action has changed. `message` has a %(count)d."""
        if count:
            self.message_user(request, message % {"count": count})
        else:
            message = _("Nothing was changed, since that applies to none of those selected.")
            self.message_user(request, message, messages.WARNING)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if search_terms(search_term):
            fields = self.get_search_fields(request)
            queryset = queryset.filter(pk__in=self.search(request, queryset, fields, search_term))
        return queryset, False

    def search(
        self, request: HttpRequest, rows: QuerySet[Any], fields: Any, query: str
    ) -> list[Any]:
        """The ids of the newest rows that match. Reading them all is left to staff."""
        terms = search_terms(query)

        def matches(values: list[Any]) -> bool:
            key = search_key(*(str(value) for value in values if value))
            return all(term in key for term in terms)

        texts = rows.order_by("-pk").values_list("pk", *fields).iterator()
        ids = list(islice((pk for pk, *values in texts if matches(values)), MAX_MATCHES + 1))
        if len(ids) > MAX_MATCHES and request.method == "GET":
            message = _("Only the newest %(max)d matches are listed. Type more to find the others.")
            self.message_user(request, message % {"max": MAX_MATCHES}, messages.WARNING)
        return ids[:MAX_MATCHES]


class NoAddAdmin(BaseAdmin):
    """Rows that come from play. Staff edit and delete them, but do not add any."""

    # Drawing a row costs more than finding it, and a second count is a second scan.
    list_per_page = 50
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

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

    @in_english
    def log_all(self, request: HttpRequest, rows: list[Any], note: str) -> None:
        LogEntry.objects.log_actions(request.user.pk, rows, CHANGE, note)  # type: ignore[arg-type]
