from django.db import models
from django.utils.translation import gettext_lazy as _


class UploadedLevel(models.Model):
    """A .lif file from staff. The other columns are copied from it, for lists."""

    key = models.CharField(_("name in the protocol"), max_length=50, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=40, editable=False)
    description = models.CharField(_("description"), max_length=200, blank=True, editable=False)
    source = models.TextField(_("text"), blank=True)
    offered = models.BooleanField(
        _("offered"), default=True, help_text=_("Players can choose only a level that is offered.")
    )
    changed_at = models.DateTimeField(_("changed"), auto_now=True)

    class Meta:
        verbose_name = _("level")
        verbose_name_plural = _("levels")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
