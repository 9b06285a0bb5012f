"""This worker's copy of the branding. It is renewed with `policy`, so reading it needs no query."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.templatetags.static import static
from django.urls import reverse

from rooms.branding.models import Identity, LegalPage
from rooms.branding.palette import stylesheet
from rooms.moderation.policy import policy_reloading
from rooms.moderation.signals import changed

DEFAULT_NAME = "Gamesite"


@dataclass(frozen=True)
class Branding:
    name: str = DEFAULT_NAME
    tagline: str = ""
    # By name: those that the operator's choices need.
    files: dict[str, bytes] = field(default_factory=dict)
    # Those that are published.
    pages: tuple[LegalPage, ...] = (LegalPage(LegalPage.Slug.PRIVACY),)

    @cached_property
    def version(self) -> str:
        """Part of the files' addresses, so browsers may keep them for good."""
        return sha256(b"".join(self.files.values())).hexdigest()[:16]

    @property
    def has_logo(self) -> bool:
        return "logo.png" in self.files

    @property
    def logo_url(self) -> str:
        return self._url("logo.png") or static("rooms/logo.svg")

    @property
    def icon_url(self) -> str:
        return self._url("icon.png") or static("rooms/logo.svg")

    @property
    def preview_url(self) -> str:
        """Link previews take no SVG."""
        return self._url("icon.png") or static("branding/icon.png")

    @property
    def stylesheet_url(self) -> str:
        return self._url("accent.css")

    def _url(self, name: str) -> str:
        return reverse("branding_file", args=[self.version, name]) if name in self.files else ""


_current = Branding()


def current_branding() -> Branding:
    return _current


@receiver(policy_reloading)
def reload(**kwargs: Any) -> None:
    global _current
    identity = Identity.objects.first() or Identity()
    files = {
        "logo.png": bytes(identity.logo),
        "icon.png": bytes(identity.icon),
        "accent.css": stylesheet(identity.accent).encode() if identity.accent else b"",
    }
    stored = LegalPage.objects.in_bulk()
    pages = [stored.get(slug) or LegalPage(slug) for slug in LegalPage.Slug]
    _current = Branding(
        identity.name or DEFAULT_NAME,
        identity.tagline,
        {name: content for name, content in files.items() if content},
        tuple(page for page in pages if page.is_published),
    )


for model in (Identity, LegalPage):
    post_save.connect(changed, sender=model)
