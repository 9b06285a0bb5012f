from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CatalogueConfig(AppConfig):
    name = "rooms.catalogue"
    verbose_name = _("Catalogue")

    def ready(self) -> None:
        # These listen to signals.
        import rooms.catalogue.kinds
        import rooms.catalogue.store  # noqa: F401
