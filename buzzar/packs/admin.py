"""Moderators read and remove packs and media. They do not edit them."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from buzzar.packs.models import Media, Pack
from buzzar.packs.store import delete_media, delete_packs
from rooms.admin.base import NoAddAdmin


class RemoveOnlyAdmin(NoAddAdmin):
    class Media:
        css = {"all": ["packs/admin.css"]}

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own would load every file's bytes, to list rows that mean nothing to staff."""
        names = [str(each) for each in objs]
        return names, {self.opts.verbose_name_plural: len(names)}, set(), []


@admin.register(Pack)
class PackAdmin(RemoveOnlyAdmin):
    list_display = ["__str__", "owner", "question_count", "is_shared", "changed_at"]
    list_select_related = ["owner"]
    list_filter = ["changed_at"]
    ordering = ["-changed_at"]
    search_fields = ["title", "owner__name", "share_key"]
    fields = ["title", "owner", "is_shared", "size", "created_at", "changed_at", "questions"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pack]:
        return super().get_queryset(request).defer("data", "applied_changes")

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Pack]) -> None:
        delete_packs(Pack.objects.filter(pk__in=list(queryset.values_list("pk", flat=True))))

    @admin.display(description=_("shared"), boolean=True)
    def is_shared(self, pack: Pack) -> bool:
        return pack.share_key is not None

    @admin.display(description=_("questions"))
    def questions(self, pack: Pack) -> str:
        return render_to_string("packs/admin_questions.html", {"content": pack.content})


@admin.register(Media)
class MediaAdmin(RemoveOnlyAdmin):
    list_display = ["name", "preview", "uploader", "size", "created_at"]
    list_select_related = ["uploader"]
    list_filter = ["kind", "created_at"]
    ordering = ["-created_at"]
    search_fields = ["name", "uploader__name", "id"]
    fields = ["name", "preview", "uploader", "content_type", "size", "created_at", "used_in"]

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Media]) -> None:
        delete_media(list(queryset.values_list("pk", flat=True)))

    @admin.display(description=_("preview"))
    def preview(self, media: Media) -> str:
        return render_to_string("packs/admin_media.html", {media.kind: media.pk})

    @admin.display(description=_("packs"))
    def used_in(self, media: Media) -> str:
        return ", ".join(str(pack) for pack in media.packs.only("title")[:50])
