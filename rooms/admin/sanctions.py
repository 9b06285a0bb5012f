from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import AdminForm
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext_lazy

from rooms.admin.base import NoAddAdmin, with_reason
from rooms.admin.changes import format_time, quoted
from rooms.admin.subjects import find_subject, in_force_on, people_at, why_no_effect
from rooms.forms import NameField
from rooms.languages import in_english
from rooms.moderation.models import Sanction, not_expired
from rooms.moderation.sanctions import Subject, impose, redo, undo
from rooms.names import generated_name

Kind = Sanction.Kind

EFFECTS = {
    Kind.MUTE: _("They can still play, but nothing that they write reaches the others."),
    Kind.RENAME: _("They get the new name everywhere, and cannot change it while this lasts."),
    Kind.KICK: _("They lose their seat, and may come back."),
    Kind.BAN: _(
        "They lose their seats and cannot use the site. For an hour, this room also refuses new "
        "visitors from their address. Other players at that address are not affected."
    ),
    Kind.ADDRESS_BAN: _("Nobody at this address can use the site, whoever they are."),
}
DURATIONS = [
    (1, _("An hour")),
    (24, _("A day")),
    (168, _("A week")),
    (720, _("30 days")),
    (0, pgettext_lazy("how long a sanction lasts", "Ever")),
]


@in_english
def summary(sanction: Sanction, length: object = None) -> str:
    """For the log. It leaves the address out, since the log is never purged."""
    lines = [f"New name: {quoted(sanction.new_name)}."] if sanction.new_name else []
    if sanction.kind != Kind.KICK:
        ends = sanction.expires_at
        span = [f"For {str(length).lower()}"] if length else []
        span += [f"until {format_time(ends)}"] if ends else []
        lines.append(f"{capfirst(', '.join(span)) or 'For ever'}.")
    if room := sanction.server:
        lines.append(f"Room: {quoted(room.name)} (#{room.pk}).")
    elif sanction.kind == Kind.KICK:
        lines.append("From every room.")
    return with_reason(" ".join(lines), sanction.reason)


class ImposeForm(forms.Form):
    new_name = NameField(label=_("New name"))
    reason = forms.CharField(
        label=_("Reason"),
        max_length=200,
        help_text=_("The player reads this."),
        widget=forms.TextInput({"class": "vTextField", "autofocus": True}),
    )
    hours = forms.TypedChoiceField(
        label=pgettext_lazy("how long a sanction lasts", "For"),
        coerce=int,
        initial=24,
        choices=DURATIONS,
    )

    def __init__(self, kind: Kind, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if kind != Kind.RENAME:
            del self.fields["new_name"]
        if kind == Kind.KICK:
            del self.fields["hours"]


class InForceFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("in_force", _("In force"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Sanction]) -> QuerySet[Sanction]:
        return queryset.filter(not_expired(), undone=False) if self.value() else queryset


@admin.register(Sanction)
class SanctionAdmin(NoAddAdmin):
    actions = ["undo_sanctions"]
    list_display = ["name", "kind", "reason", "holds", "expires_at", "moderator", "created_at"]
    list_filter = [InForceFilter, "kind"]
    list_select_related = ["moderator"]
    search_fields = ["name", "reason", "address", "player__name"]
    readonly_fields = ["kind", "name", "player", "server", "address", "moderator", "created_at"]
    fields = ["reason", "expires_at", "undone", *readonly_fields]

    @admin.display(description=_("in force"), boolean=True)
    def holds(self, sanction: Sanction) -> bool:
        return sanction.in_force

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.impose_view)
        return [path("impose/<slug:kind>", view, name="impose"), *super().get_urls()]

    def impose_view(self, request: HttpRequest, kind: str) -> HttpResponse:
        if not request.user.has_perm("moderation.add_sanction") or kind not in Kind.values:
            raise PermissionDenied
        action, subject = Kind(kind), find_subject(request.GET)
        initial = {"new_name": generated_name(f"{subject.seat}{subject.name}")}
        form = ImposeForm(action, request.POST or None, initial=initial)
        obstacle = why_no_effect(action, subject)
        if not obstacle and form.is_valid():
            return self.apply_sanction(request, action, subject, form.cleaned_data)
        context = self.admin_site.each_context(request) | {
            "title": f"{action.label}: {subject.name}",
            "opts": self.opts,
            "action": action,
            "effect": EFFECTS[action],
            "subject": subject,
            "obstacle": obstacle,
            "in_force": in_force_on(action, subject.player, subject.seat, subject.address),
            "sharing": people_at(subject.address)
            if action == Kind.ADDRESS_BAN and not obstacle
            else None,
            "adminform": AdminForm(form, [(None, {"fields": list(form.fields)})], {}),  # type: ignore[arg-type]
        }
        return render(request, "moderation/impose.html", context)

    def apply_sanction(
        self, request: Any, kind: Kind, subject: Subject, chosen: Any
    ) -> HttpResponse:
        lasts = timedelta(hours=chosen["hours"]) if chosen.get("hours") else None
        with transaction.atomic():
            sanction = impose(
                kind, subject, request.user, chosen["reason"], lasts, chosen.get("new_name", "")
            )
            length = dict(DURATIONS).get(chosen.get("hours"))
            self.log_addition(request, sanction, summary(sanction, length))
        self.message_user(request, _("Done. %(sanction)s") % {"sanction": sanction})
        if subject.report:
            return redirect("admin:moderation_report_changelist")
        if subject.server:
            return redirect("admin:rooms_server_change", subject.server.pk)
        return redirect("admin:moderation_sanction_changelist")

    @admin.action(description=_("Undo selected sanctions"), permissions=["change"])
    def undo_sanctions(self, request: HttpRequest, queryset: QuerySet[Sanction]) -> None:
        # A new name stays after its sanction has expired. Nothing else is left to undo by then.
        sanctions = list(queryset.filter(not_expired() | Q(kind=Kind.RENAME), undone=False))
        with transaction.atomic():
            for sanction in sanctions:
                sanction.undone = True
                sanction.save(update_fields=["undone"])
                undo(sanction)
                self.log_change(request, sanction, f"Undone. It was: {summary(sanction)}")
        message = ngettext(
            "Undid %(count)d sanction.", "Undid %(count)d sanctions.", len(sanctions)
        )
        self.report_count(request, len(sanctions), message)
        self.warn_of_others(request, sanctions)

    def warn_of_others(self, request: HttpRequest, undone: list[Sanction]) -> None:
        left = (in_force_on(each.kind, each.player, each.seat, each.address) for each in undone)
        if others := sorted({str(other) for each in left for other in each}):
            message = _("Others of the same kind are still in force. %(sanctions)s")
            self.message_user(request, message % {"sanctions": "; ".join(others)}, "warning")

    def save_model(self, request: HttpRequest, obj: Sanction, form: Any, change: bool) -> None:
        was_in_force = Sanction.objects.get(pk=obj.pk).in_force
        super().save_model(request, obj, form, change)
        if obj.undone and "undone" in form.changed_data:
            undo(obj)
            self.warn_of_others(request, [obj])
        elif obj.in_force and not was_in_force:
            redo(obj)

    def delete_model(self, request: HttpRequest, obj: Sanction) -> None:
        self.delete_queryset(request, Sanction.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Sanction]) -> None:
        for sanction in queryset.filter(not_expired(), undone=False):
            undo(sanction)
            sanction.delete()  # So that the next one's undo does not count on it.
        queryset.delete()
