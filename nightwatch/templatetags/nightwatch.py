from django import template

from nightwatch import assets

register = template.Library()
register.simple_tag(assets.available_levels, name="available_levels")
