from django import template

from buzzar.leagues import nights

register = template.Library()
register.simple_tag(nights.last_time)
