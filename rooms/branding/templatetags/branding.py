from django import template
from django.template import Context

from rooms.branding.current import Branding, current_branding
from rooms.links import site_origin

register = template.Library()


@register.simple_tag
def get_branding() -> Branding:
    """Not a context processor, since an error page may have no request."""
    return current_branding()


@register.simple_tag(takes_context=True)
def absolute(context: Context, path: str) -> str:
    request = context.get("request")
    return site_origin(request) + path if request else path
