from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rooms.models import Game

MAX_PAGE_LENGTH = 50_000


class Identity(models.Model):
    """There is one row. What is empty in it keeps its default."""

    ONLY_ROW = 1

    name = models.CharField(_("name"), max_length=40, blank=True)
    tagline = models.CharField(
        _("tagline"),
        max_length=80,
        blank=True,
        help_text=_("The lobby’s headline. Big screens and link previews show it too."),
    )
    accent = models.CharField(_("accent colour"), max_length=7, blank=True)
    # Both are PNG files. The icon is the logo on a square.
    logo = models.BinaryField(default=b"")
    icon = models.BinaryField(default=b"")

    class Meta:
        verbose_name = verbose_name_plural = _("name, logo and colour")

    def __str__(self) -> str:
        return gettext("Name, logo and colour")


class LegalPage(models.Model):
    class Slug(models.TextChoices):
        # Also the names of their URLs.
        PRIVACY = "privacy", _("Privacy")
        TERMS = "terms", _("Terms of use")
        IMPRINT = "imprint", _("Imprint")

    slug = models.CharField(_("page"), max_length=7, primary_key=True, choices=Slug, editable=False)
    text = models.TextField(
        _("text"),
        max_length=MAX_PAGE_LENGTH,
        blank=True,
        help_text=_(
            "You can write “# Heading”, “- list item”, **bold** and [a link](https://example.org). "
            "HTML is shown as text."
        ),
    )
    lists_stored_data = models.BooleanField(
        _("list what the site stores"),
        default=True,
        help_text=_("The list comes after your text. It is translated, and follows the settings."),
    )

    class Meta:
        verbose_name = _("legal page")
        verbose_name_plural = _("legal pages")

    def __str__(self) -> str:
        return self.get_slug_display()

    def get_absolute_url(self) -> str:
        return reverse(self.slug)

    @property
    def shows_stored_data(self) -> bool:
        """The privacy page is never empty."""
        return self.slug == self.Slug.PRIVACY and (self.lists_stored_data or not self.text)

    @property
    def is_published(self) -> bool:
        return bool(self.text) or self.shows_stored_data


class GameCard(Game):
    """Gives the lobby's cards a page of their own in the admin."""

    class Meta:
        proxy = True
        verbose_name = _("game in the lobby")
        verbose_name_plural = _("games in the lobby")
