from typing import Any

from django.contrib import admin
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.text import Truncator
from django.utils.timesince import timesince
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from rooms.admin.base import NoAddAdmin
from rooms.moderation.models import Report


@admin.register(Report)
class ReportAdmin(NoAddAdmin):
    change_form_template = "moderation/report_form.html"
    actions = ["dismiss_reports"]
    list_display = ["about", "complaint", "age", "act"]
    list_filter = ["status", "reason"]
    search_fields = ["name", "note"]
    readonly_fields = ["reason", "note", "reporter", "player", "server", "created_at"]
    fields = ["status", *readonly_fields]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        """A queue: the open ones first, and of those the one that has waited longest."""
        return [Case(When(status=Report.Status.OPEN, then="id")).asc(nulls_last=True), "-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return super().get_queryset(request).defer("evidence")

    @admin.display(description=_("about"))
    def about(self, report: Report) -> str:
        name = Truncator(report.name).chars(40)
        return name if report.seat else _("Room: %(name)s") % {"name": name}

    @admin.display(description=_("complaint"))
    def complaint(self, report: Report) -> str:
        note = Truncator(report.note).chars(60)
        return f"{report.get_reason_display()}: {note}" if note else report.get_reason_display()

    @admin.display(description=_("age"), ordering="created_at")
    def age(self, report: Report) -> str:
        return timesince(report.created_at, depth=1)

    @admin.display(description=_("action"))
    def act(self, report: Report) -> str:
        if report.status != Report.Status.OPEN:
            return report.get_status_display()
        return render_to_string("moderation/report_actions.html", {"report": report})

    @admin.action(description=_("Dismiss selected reports"), permissions=["change"])
    def dismiss_reports(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        waiting = queryset.filter(status=Report.Status.OPEN)
        done = self.change_all(request, waiting, "Dismissed.", status=Report.Status.DISMISSED)
        message = ngettext("Dismissed %(count)d report.", "Dismissed %(count)d reports.", len(done))
        self.report_count(request, len(done), message)
