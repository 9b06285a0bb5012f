from typing import Any

from django.contrib import admin
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.functional import lazy
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rooms.admin.base import NoAddAdmin
from rooms.branding.current import current_branding
from rooms.branding.forms import IdentityForm, read_logo
from rooms.branding.models import GameCard, Identity, LegalPage
from rooms.moderation.policy import policy_changed
from rooms.offers import games_with_cards

LOGO_KEY = "gamesite.logo"


def site_header() -> str:
    return gettext("%(site)s administration") % {"site": current_branding().name}


admin.site.site_header = lazy(site_header, str)()
admin.site.site_title = lazy(lambda: current_branding().name, str)()


class FixedRowsAdmin(NoAddAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Identity)
class IdentityAdmin(FixedRowsAdmin):
    form = IdentityForm
    change_form_template = "branding/identity_form.html"
    readonly_fields = ["current_logo"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        logo_fields = ["new_logo", "remove_logo"] if self.has_change_permission(request) else []
        return ["name", "tagline", "accent", "current_logo", *logo_fields]

    @admin.display(description=_("logo"))
    def current_logo(self, identity: Identity) -> str:
        return format_html('<img src="{}" alt="" height="64">', current_branding().logo_url)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:branding_identity_change", Identity.ONLY_ROW)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Before the admin's transaction, which every room's writes would wait for.
        if (file := request.FILES.get("new_logo")) and self.has_change_permission(request):
            request.META[LOGO_KEY] = read_logo(file)
        return super().changeform_view(request, *args, **kwargs)

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form = super().get_form(request, obj, change, **kwargs)  # A new class each time.
        form.logo = request.META.get(LOGO_KEY)
        return form


@admin.register(LegalPage)
class LegalPageAdmin(FixedRowsAdmin):
    list_display = ["__str__", "published"]
    ordering = ["slug"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        is_privacy = obj and obj.slug == LegalPage.Slug.PRIVACY
        return ["text", "lists_stored_data"] if is_privacy else ["text"]

    @admin.display(description=_("linked from the footer"), boolean=True)
    def published(self, page: LegalPage) -> bool:
        return page.is_published

    def view_on_site(self, page: LegalPage) -> str:
        return page.get_absolute_url() if page.is_published else ""


@admin.register(GameCard)
class GameCardAdmin(FixedRowsAdmin):
    list_display = ["name", "shown", "position", "enabled"]
    list_editable = ["shown", "position"]
    fields = ["shown", "position"]
    list_per_page = 200
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[GameCard]:
        slugs = [game.slug for game in games_with_cards()]
        order = Case(*(When(kind=slug, then=index) for index, slug in enumerate(slugs)), default=0)
        cards = GameCard.objects.filter(kind__in=slugs).exclude(built_in=False, catalogued=False)
        return cards.alias(order=order).order_by("order")

    def save_model(self, request: HttpRequest, obj: GameCard, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        policy_changed()
