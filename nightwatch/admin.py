from typing import Any

import msgspec
from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from nightwatch import assets
from nightwatch.files.parsing import MAX_BYTES, FileError, as_text
from nightwatch.models import UploadedLevel
from rooms.admin.base import BaseAdmin


class LevelForm(forms.ModelForm[UploadedLevel]):
    file = forms.FileField(
        label=_("Level file"), required=False, help_text=_("A .lif file. It replaces the text.")
    )

    def clean(self) -> None:
        upload = self.cleaned_data.get("file")
        source = self.cleaned_data.get("source")
        if self.errors:
            return
        if not upload and not source:
            raise forms.ValidationError(_("Choose a level file, or paste its text."))
        try:
            source = as_text(upload.read(MAX_BYTES + 1)) if upload else str(source)
            level = assets.parse_level(source)
        except FileError as error:
            raise forms.ValidationError({"file" if upload else "source": str(error)}) from None
        others = UploadedLevel.objects.exclude(pk=self.instance.pk).values_list("key", flat=True)
        if level.key.casefold() in {key.casefold() for key in (*assets.BUILT_IN_FILES, *others)}:
            reason = _("N_Level.Name: there is a level called %(name)s already.")
            raise forms.ValidationError(reason % {"name": level.name})
        self.cleaned_data["source"] = source
        self.instance.key, self.instance.name = level.key, level.name
        self.instance.description = level.description


@admin.register(UploadedLevel)
class LevelAdmin(BaseAdmin):
    form = LevelForm
    list_display = ["name", "key", "offered", "changed_at"]
    list_filter = ["offered"]
    search_fields = ["name", "key"]
    readonly_fields = ["preview", "key"]

    class Media:
        js = [forms.Script("nightwatch/preview.js", type="module")]
        css = {"all": ["nightwatch/admin.css"]}

    def get_fields(self, request: HttpRequest, obj: UploadedLevel | None = None) -> Any:
        if not obj:
            return ["file", "offered", "source"]
        upload = ["file"] if self.has_change_permission(request, obj) else []
        return ["preview", "key", *upload, "offered", "source"]

    def response_add(
        self, request: HttpRequest, obj: UploadedLevel, post_url_continue: str | None = None
    ) -> HttpResponse:
        """Redirects to the preview."""
        self.message_user(request, _("%(name)s is saved. This is how it looks.") % {"name": obj})
        return redirect("admin:nightwatch_uploadedlevel_change", obj.pk)

    @admin.display(description=_("preview"))
    def preview(self, uploaded: UploadedLevel) -> str:
        try:
            level = assets.parse_level(uploaded.source)
        except FileError as error:
            return str(error)
        drawing = msgspec.json.encode(assets.level_for_pages(level)).decode()
        return render_to_string("nightwatch/preview.html", {"level": level, "drawing": drawing})
