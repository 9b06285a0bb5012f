from django.contrib import admin
from django.utils.translation import gettext_lazy as _

# Importing a module registers its pages.
from rooms.admin import games, players, reports, sanctions, scores, servers, site, users  # noqa: F401

admin.site.site_header = _("Gamesite administration")
admin.site.site_title = _("Gamesite")
admin.site.index_template = "moderation/index.html"
