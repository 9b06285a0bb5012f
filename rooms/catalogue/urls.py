from django.urls import re_path

from rooms.catalogue.views import game_file

# Whatever follows the key, so that no request of a game gets one of the site's own error pages.
urlpatterns = [
    re_path(r"^catalogue/(?P<key>[0-9a-f]{16})/(?P<path>[\s\S]*)$", game_file, name="game_file")
]
