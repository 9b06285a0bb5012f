from django import template
from django.conf import settings

from rooms.views.languages import catalogue_url

register = template.Library()
register.simple_tag(catalogue_url)


@register.simple_tag
def offered_languages() -> list[tuple[str, str]]:
    """Django's own tag would translate the names, which a reader must find in their language."""
    return settings.LANGUAGES


@register.simple_tag
def site_time_zone() -> str:
    return settings.TIME_ZONE
