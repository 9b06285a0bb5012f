import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gamesite.settings")
django_application = get_asgi_application()

# These need the apps loaded.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from gamesite.middleware import SiteMiddleware  # noqa: E402
from gamesite.process import prepare_process  # noqa: E402
from gamesite.urls import websocket_urlpatterns  # noqa: E402

prepare_process()
application = SiteMiddleware(
    ProtocolTypeRouter({"http": django_application, "websocket": URLRouter(websocket_urlpatterns)})
)
