from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PacksConfig(AppConfig):
    name = "buzzar.packs"
    verbose_name = _("Quiz packs")
