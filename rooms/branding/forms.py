import re
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from rooms.branding.current import DEFAULT_NAME
from rooms.branding.models import Identity
from rooms.files.subprocesses import ChildFailedError, content_for_child, run_limited
from rooms.names import tidy

MAX_LOGO_BYTES = 10 * 2**20
COLOUR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")
REASONS = {
    "unknown_format": _("That is no PNG, JPEG, WebP or GIF file. Export an SVG file as PNG first."),
    "damaged": _("That file is damaged or incomplete."),
    "too_many_pixels": _("That picture has too many pixels. Scale it down first."),
    "too_costly": _("That file takes too much time or memory to read."),
    "too_large": _("That file is larger than 10 MB. Scale it down first."),
}


def read_logo(file: UploadedFile) -> tuple[bytes, bytes] | str:
    """The logo and the icon, or the key of a reason. Call it outside a transaction."""
    # Only a worker that needs Pillow spends the memory.
    from rooms.branding.logos import clean_logo

    if (file.size or 0) > MAX_LOGO_BYTES:
        return "too_large"
    try:
        return run_limited(clean_logo, content_for_child(file))
    except ChildFailedError:
        return "too_costly"


class IdentityForm(forms.ModelForm[Identity]):
    # What `read_logo` made of the upload.
    logo: tuple[bytes, bytes] | str | None = None

    accent = forms.CharField(
        label=_("Accent colour"),
        required=False,
        widget=forms.TextInput({"placeholder": "#5238e0", "size": 9}),
        help_text=_(
            "Such as #0a7d5a. It is made lighter or darker where it would be hard to read."
        ),
    )
    new_logo = forms.FileField(
        label=_("New logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text=_("PNG, JPEG, WebP or GIF, up to 10 MB. A square one fits best."),
    )
    remove_logo = forms.BooleanField(label=_("Use the default logo"), required=False)

    class Meta:
        widgets = {"name": forms.TextInput({"placeholder": DEFAULT_NAME, "size": 40})}

    def clean_name(self) -> str:
        return tidy(self.cleaned_data["name"])

    def clean_tagline(self) -> str:
        return tidy(self.cleaned_data["tagline"])

    def clean_accent(self) -> str:
        if not (typed := self.cleaned_data["accent"].lower()):
            return ""
        if not (match := COLOUR.fullmatch(typed)):
            raise forms.ValidationError(_("Write the colour as six hexadecimal digits."))
        return "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])

    def clean_new_logo(self) -> Any:
        if isinstance(self.logo, str):
            raise forms.ValidationError(REASONS[self.logo])
        return self.cleaned_data["new_logo"]

    def clean(self) -> None:
        super().clean()
        if isinstance(self.logo, tuple):
            self.instance.logo, self.instance.icon = self.logo
        elif self.cleaned_data.get("remove_logo"):
            self.instance.logo = self.instance.icon = b""
