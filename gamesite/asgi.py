import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gamesite.settings")
try:
    django.setup(set_prefix=False)
except ImproperlyConfigured as error:
    sys.exit(f"gamesite: {error}")

# These need the apps loaded.
from channels.routing import ProtocolTypeRouter, URLRouter

from gamesite.handler import Handler
from gamesite.middleware import SiteMiddleware
from gamesite.process import prepare_process
from gamesite.urls import websocket_urlpatterns

prepare_process()
application = SiteMiddleware(
    ProtocolTypeRouter({"http": Handler(), "websocket": URLRouter(websocket_urlpatterns)})
)
