import os
import sys

from django.core.asgi import get_asgi_application
from django.core.exceptions import ImproperlyConfigured

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gamesite.settings")
try:
    django_application = get_asgi_application()
except ImproperlyConfigured as error:
    sys.exit(f"gamesite: {error}")

# These need the apps loaded.
from channels.routing import ProtocolTypeRouter, URLRouter

from gamesite.middleware import SiteMiddleware
from gamesite.process import prepare_process
from gamesite.urls import websocket_urlpatterns

prepare_process()
application = SiteMiddleware(
    ProtocolTypeRouter({"http": django_application, "websocket": URLRouter(websocket_urlpatterns)})
)
