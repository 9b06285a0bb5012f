from django.contrib import admin

# Importing a module registers its pages.
from rooms.moderation.admin import reports, sanctions, site  # noqa: F401

admin.site.index_template = "moderation/index.html"
