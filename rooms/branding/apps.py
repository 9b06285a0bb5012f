from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class BrandingConfig(AppConfig):
    name = "rooms.branding"
    verbose_name = _("Your site")

    def ready(self) -> None:
        import rooms.branding.current  # noqa: F401  # It listens to signals.

        post_migrate.connect(create_rows, sender=self)


def create_rows(**kwargs: Any) -> None:
    from rooms.branding.models import Identity, LegalPage

    Identity.objects.bulk_create([Identity(Identity.ONLY_ROW)], ignore_conflicts=True)
    pages = [LegalPage(slug) for slug in LegalPage.Slug]
    LegalPage.objects.bulk_create(pages, ignore_conflicts=True)
