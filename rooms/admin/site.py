"""What holds for the whole site: words, announcements, switches, and the log of it all."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from rooms.admin.base import BaseAdmin, NoAddAdmin
from rooms.models import Server
from rooms.moderation.models import Announcement, BlockedWord, SiteSettings
from rooms.moderation.policy import policy_changed
from rooms.moderation.words import pieces
from rooms.names import name_key, split_list


def clean_word(typed: str) -> str:
    word = name_key(typed)
    if not pieces(word) or len(word) > 100:
        raise forms.ValidationError(
            _("“%(word)s” is no word, or too long.") % {"word": typed[:100]}
        )
    return word


class WordForm(forms.ModelForm[BlockedWord]):
    def clean_word(self) -> str:
        return clean_word(self.cleaned_data["word"])


class NewWordsForm(forms.ModelForm[BlockedWord]):
    words = forms.CharField(
        label=_("Words and phrases"),
        widget=forms.Textarea,
        help_text=_(
            "One a line, or with commas. Case, width, added accents and invisible characters make "
            "no difference. Punctuation does. A longer word that contains one stays allowed."
        ),
    )

    def clean_words(self) -> list[str]:
        typed = split_list(self.cleaned_data["words"])
        words = {clean_word(each) for each in typed if name_key(each)}
        new = sorted(words - set(BlockedWord.objects.values_list("word", flat=True)))
        if not new:
            raise forms.ValidationError(_("The list has all of these already."))
        self.instance.word = new[0]
        return new


@admin.register(BlockedWord)
class BlockedWordAdmin(BaseAdmin):
    search_fields = ordering = ["word"]

    def get_fields(self, request: HttpRequest, obj: BlockedWord | None = None) -> list[Any]:
        return ["word" if obj else "words"]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        return super().get_form(
            request, obj, change, form=WordForm if obj else NewWordsForm, **kwargs
        )

    def save_model(self, request: HttpRequest, obj: BlockedWord, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if others := form.cleaned_data.get("words", [])[1:]:
            BlockedWord.objects.bulk_create(BlockedWord(word=word) for word in others)
            policy_changed()
            message = ngettext(
                "%(count)d more was added with it.",
                "%(count)d more were added with it.",
                len(others),
            )
            self.message_user(request, message % {"count": len(others)})


class AnnouncementForm(forms.ModelForm[Announcement]):
    def clean_server(self) -> Server | None:
        server: Server | None = self.cleaned_data["server"]
        if server and server.ended_at and not self.instance.pk:
            raise forms.ValidationError(_("That room has ended, so nobody would see this."))
        return server

    def clean_expires_at(self) -> datetime:
        expires_at: datetime = self.cleaned_data["expires_at"]
        if expires_at <= timezone.now() and not self.instance.pk:
            raise forms.ValidationError(_("That time has passed, so nobody would see this."))
        return expires_at


@admin.register(Announcement)
class AnnouncementAdmin(BaseAdmin):
    form = AnnouncementForm
    list_display = ["text", "server", "expires_at"]
    list_select_related = ["server"]
    raw_id_fields = ["server"]


@admin.register(SiteSettings)
class SiteSettingsAdmin(NoAddAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:moderation_sitesettings_change", SiteSettings.ONLY_ROW)


@admin.register(LogEntry)
class LogAdmin(NoAddAdmin):
    list_display = ["action_time", "user", "details"]
    list_display_links = None
    list_select_related = ["user", "content_type"]
    list_filter = ["action_flag", "action_time"]
    search_fields = ["user__username", "object_repr", "change_message"]
    ordering = ["-id"]

    @admin.display(description=_("details"))
    def details(self, entry: LogEntry) -> str:
        kind = entry.content_type.name if entry.content_type else ""
        action = f"{capfirst(kind)}, {entry.get_action_flag_display().lower()}"
        return format_html(
            '<strong><bdi>{}</bdi></strong> <span class="quiet">{}</span><br>{}',
            entry.object_repr,
            action,
            entry.get_change_message(),
        )

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
