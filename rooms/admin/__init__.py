from django.contrib import admin

# Importing a module registers its pages.
from rooms.admin import games, players, reports, sanctions, scores, servers, site, users  # noqa: F401

admin.site.index_template = "moderation/index.html"
