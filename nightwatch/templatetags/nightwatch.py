from django import template

from nightwatch import catalogue

register = template.Library()
register.simple_tag(catalogue.offers, name="offered_levels")
