"""Django settings, read from environment variables. docs/configuration.md lists them."""

from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import django_stubs_ext
from corsheaders.defaults import default_headers
from csp.constants import NONE, SELF
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from gamesite.data_folder import DATABASE_FILE, KEY_FILE, prepare_data_folder, stored_secret_key
from gamesite.environment import (
    env,
    env_apps,
    env_folders,
    env_int,
    env_networks,
    env_service_url,
    env_site_url,
    env_str,
    env_time_zone,
)
from gamesite.logs import is_not_aborted_request
from gamesite.translations.languages import installed_languages
from gamesite.versions import check_versions

check_versions()
django_stubs_ext.monkeypatch()

KIB = 1024
MIB = 1024 * KIB
PACKAGE_DIR = Path(__file__).resolve().parent
DEBUG = env.bool("GAMESITE_DEBUG", False)

# Storage

DATA_DIR = Path(env_str("GAMESITE_DATA", user_data_dir("gamesite"))).expanduser().resolve()
SECRET_KEY = env_str("SECRET_KEY")
SECRET_KEY_FILE = None if SECRET_KEY else DATA_DIR / KEY_FILE
database: dict[str, Any]
if env_str("DATABASE_URL"):
    if not SECRET_KEY:
        raise ImproperlyConfigured("With DATABASE_URL, SECRET_KEY must be set too.")
    database = env.db_url_config(env_str("DATABASE_URL"))
else:
    prepare_data_folder(DATA_DIR)
    SECRET_KEY = SECRET_KEY or stored_secret_key(DATA_DIR)
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / DATABASE_FILE}

if database.get("ENGINE") == "django.db.backends.sqlite3":
    database["ENGINE"] = "gamesite.sqlite"
    # Short, since a connection that opened while the file was read-only stays so.
    database["CONN_MAX_AGE"] = 5
    database["OPTIONS"] = {
        # A deferred transaction that reads and then writes fails at once when another writes.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
elif database.get("ENGINE") == "django.db.backends.postgresql":
    if not find_spec("psycopg") or not find_spec("psycopg_pool"):
        raise ImproperlyConfigured("DATABASE_URL needs a driver: pip install '.[postgres]'")
    from gamesite.postgres import Connection

    database["CONN_HEALTH_CHECKS"] = True
    database["OPTIONS"] = {
        # One per concurrent request, plus the writer, the lease and the sockets' lookups.
        "pool": {
            "min_size": 3,
            "max_size": 21,
            "timeout": 3,
            "reconnect_timeout": 2,
            "connection_class": Connection,
        },
        "connect_timeout": 3,
        "tcp_user_timeout": 10_000,
    } | database.get("OPTIONS", {})
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
DATABASES = {"default": database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env_service_url("REDIS_URL")
layer: dict[str, Any]
if not REDIS_URL:
    layer = {
        "BACKEND": "channels.layers.InMemoryChannelLayer",
        # Past either of these it would drop events silently.
        "CONFIG": {"capacity": 100_000, "expiry": 10**9, "group_expiry": 10**9},
    }
elif REDIS_URL.startswith(("redis://", "rediss://", "unix://")):
    layer = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {
            "hosts": [{"address": REDIS_URL, "socket_timeout": 3}],
            # Pub/sub ignores the database number, so each site on one Redis needs a prefix.
            "prefix": f"gamesite-{sha256(f'bus {SECRET_KEY}'.encode()).hexdigest()[:12]}",
        },
    }
else:
    raise ImproperlyConfigured("REDIS_URL must start with redis://, rediss:// or unix://.")
CHANNEL_LAYERS = {"default": layer}
LEASE_SECONDS = max(3, env_int("GAMESITE_LEASE_SECONDS", 6))
METRICS_TOKEN = env_str("GAMESITE_METRICS_TOKEN")

# Addresses of the site and of its clients

SITE_ORIGIN, SITE_PATH = env_site_url("GAMESITE_URL")
HOST = env_str("GAMESITE_HOST")
LAN_ADDRESS = env_str("GAMESITE_LAN_ADDRESS")
PROXIES = env_networks("GAMESITE_PROXIES", "127.0.0.0/8 ::1" if SITE_ORIGIN else "")
UNLIMITED_IPS = env_networks("GAMESITE_UNLIMITED_IPS")
# gamesite.hosts checks the host, also for sockets. This list cannot allow every IP address.
ALLOWED_HOSTS = ["*"]
CSRF_TRUSTED_ORIGINS = [SITE_ORIGIN] if SITE_ORIGIN else []
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = SITE_ORIGIN.startswith("https:")
CSRF_COOKIE_PATH = SESSION_COOKIE_PATH = LANGUAGE_COOKIE_PATH = SITE_PATH or "/"
# HSTS under a path, for subdomains or with preloading would affect other sites of the domain.
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT and not SITE_PATH else 0
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021", *["security.W004"] * bool(SITE_PATH)]
CSRF_FAILURE_VIEW = "rooms.views.errors.stale_form"
# Browsers ignore this header on plain HTTP, with an error in the console.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SESSION_COOKIE_SECURE else None

CORS_URLS_REGEX = rf"^{SITE_PATH}/(\w+/)?api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = [*default_headers, "x-snake-client", "rejectunauthorized", "*"]
CORS_EXPOSE_HEADERS = ["retry-after"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

# Limits

SOCKETS_PER_WORKER = env_int("GAMESITE_SOCKETS_PER_WORKER", 15_000)
OVERLOAD_MS = env_int("GAMESITE_OVERLOAD_MS", 50)
SOCKETS_PER_ADDRESS = env_int("GAMESITE_SOCKETS_PER_ADDRESS", 1000)
CONNECTIONS_PER_ADDRESS = env_int("GAMESITE_CONNECTIONS_PER_ADDRESS", 2000)
REQUEST_SECONDS = env_int("GAMESITE_REQUEST_SECONDS", 30)
ROOMS_PER_HOUR = env_int("GAMESITE_ROOMS_PER_HOUR", 60)
GUESTS_PER_HOUR = env_int("GAMESITE_GUESTS_PER_HOUR", 2000)
ACCOUNTS_PER_HOUR = env_int("GAMESITE_ACCOUNTS_PER_HOUR", 300)
WRONG_SIGN_INS = env_int("GAMESITE_WRONG_SIGN_INS", 10)
SIGN_IN_REFILL_SECONDS = env_int("GAMESITE_SIGN_IN_REFILL_SECONDS", 60)
WRONG_GUESSES = env_int("GAMESITE_WRONG_GUESSES", 300)
GUESS_REFILL_SECONDS = env_int("GAMESITE_GUESS_REFILL_SECONDS", 10)
REPORTS_PER_HOUR = env_int("GAMESITE_REPORTS_PER_HOUR", 60)
EVIDENCE_DAYS = env_int("GAMESITE_EVIDENCE_DAYS", 30)
KEEP_GUEST_DAYS = max(7, env_int("GAMESITE_KEEP_GUEST_DAYS", 90))
CODE_REST_DAYS = env_int("GAMESITE_CODE_REST_DAYS", 30)
MESSAGE_BYTES = env_int("GAMESITE_MESSAGE_BYTES", 256 * KIB)
ROOM_DATA_BYTES = env_int("GAMESITE_ROOM_DATA_BYTES", 256 * KIB)
PLAYER_STATE_BYTES = env_int("GAMESITE_PLAYER_STATE_BYTES", 64 * KIB)
PLAYER_STATES_BYTES = env_int("GAMESITE_PLAYER_STATES_BYTES", 512 * KIB)
STATE_KEYS = env_int("GAMESITE_STATE_KEYS", 1000)
REPLAY_EVENTS = env_int("GAMESITE_REPLAY_EVENTS", 5000)
REPLAY_BYTES = env_int("GAMESITE_REPLAY_BYTES", 1024 * KIB)
JSON_DEPTH = env_int("GAMESITE_JSON_DEPTH", 64)
MESSAGES_PER_SECOND = env_int("GAMESITE_MESSAGES_PER_SECOND", 200)
MESSAGE_BURST = env_int("GAMESITE_MESSAGE_BURST", 1000)
BYTES_PER_SECOND = env_int("GAMESITE_BYTES_PER_SECOND", 512 * KIB)
BYTE_BURST = env_int("GAMESITE_BYTE_BURST", 1024 * KIB)
ROOM_WORK_PER_SECOND = env_int("GAMESITE_ROOM_WORK_PER_SECOND", 1_500_000)
BACKLOG_BYTES = env_int("GAMESITE_BACKLOG_BYTES", 4096 * KIB)
DATA_UPLOAD_MAX_MEMORY_SIZE = env_int("GAMESITE_REQUEST_BYTES", 1024 * KIB)
UPLOAD_BYTES = env_int("GAMESITE_UPLOAD_BYTES", 54 * MIB)
# The routes that take UPLOAD_BYTES. deploy/nginx.conf has the same pattern.
UPLOAD_URLS_REGEX = (
    rf"^({SITE_PATH})?/(packs/(import|media)|admin/(catalogue/release/add|branding/identity))/"
)
GAME_FILES = env_int("GAMESITE_GAME_FILES", 2000)
GAME_FILE_BYTES = env_int("GAMESITE_GAME_FILE_BYTES", 16 * MIB)
GAME_BYTES = env_int("GAMESITE_GAME_BYTES", 100 * MIB)
REPORTED_SCORES_PER_HOUR = env_int("GAMESITE_REPORTED_SCORES_PER_HOUR", 360)
NAME_LENGTH = env_int("GAMESITE_NAME_LENGTH", 32)
SEAT_WAIT_SECONDS = env_int("GAMESITE_SEAT_WAIT_SECONDS", 30)
GROUP_WAIT_SECONDS = env_int("GAMESITE_GROUP_WAIT_SECONDS", 20)
GROUP_GAME_SECONDS = env_int("GAMESITE_GROUP_GAME_SECONDS", 180)
PARTY_SIZE = env_int("GAMESITE_PARTY_SIZE", 50)
PARTY_ROOMS_PER_HOUR = env_int("GAMESITE_PARTY_ROOMS_PER_HOUR", 240)
PARTY_RESULT_SECONDS = env_int("GAMESITE_PARTY_RESULT_SECONDS", 15)
PARTY_BREAK_SECONDS = env_int("GAMESITE_PARTY_BREAK_SECONDS", 10)
WATCHERS_PER_ROOM = env_int("GAMESITE_WATCHERS_PER_ROOM", 500)
SWEEP_SECONDS = env_int("GAMESITE_SWEEP_SECONDS", 60)
QUIZ_PARTICIPANTS = env_int("GAMESITE_QUIZ_PARTICIPANTS", 500)
QUIZ_ANSWER_LENGTH = env_int("GAMESITE_QUIZ_ANSWER_LENGTH", 500)
QUIZ_HISTORY_BYTES = env_int("GAMESITE_QUIZ_HISTORY_BYTES", 64 * KIB * KIB)
QUIZ_TAGS = env_int("GAMESITE_QUIZ_TAGS", 8)
QUIZ_HEARTBEAT_SECONDS = env_int("GAMESITE_QUIZ_HEARTBEAT_SECONDS", 15)
KEEP_QUIZ_SECONDS = env_int("GAMESITE_KEEP_QUIZ_SECONDS", 90 * 24 * 3600)
LEAGUES_PER_PLAYER = env_int("GAMESITE_LEAGUES_PER_PLAYER", 20)
LEAGUES_PER_HOUR = env_int("GAMESITE_LEAGUES_PER_HOUR", 20)
SITE_LEAGUES = env_int("GAMESITE_SITE_LEAGUES", 10_000)
PACKS_PER_PLAYER = env_int("GAMESITE_PACKS_PER_PLAYER", 200)
PACKS_PER_HOUR = env_int("GAMESITE_PACKS_PER_HOUR", 200)
PLAYER_PACK_BYTES = env_int("GAMESITE_PLAYER_PACK_BYTES", 10 * MIB)
SITE_PACK_BYTES = env_int("GAMESITE_SITE_PACK_BYTES", 2048 * MIB)
MEDIA_FILE_BYTES = env_int("GAMESITE_MEDIA_FILE_BYTES", 15 * MIB)
PLAYER_MEDIA_BYTES = env_int("GAMESITE_PLAYER_MEDIA_BYTES", 200 * MIB)
SITE_MEDIA_BYTES = env_int("GAMESITE_SITE_MEDIA_BYTES", 4096 * MIB)
STORED_BYTES_PER_DAY = env_int("GAMESITE_STORED_BYTES_PER_DAY", 200 * MIB)
NIGHTWATCH_HELLO_SECONDS = env_int("GAMESITE_NIGHTWATCH_HELLO_SECONDS", 10)
NIGHTWATCH_SEARCHES_PER_HOUR = env_int("GAMESITE_NIGHTWATCH_SEARCHES_PER_HOUR", 2000)
KEEP_NIGHTWATCH_SECONDS = env_int("GAMESITE_KEEP_NIGHTWATCH_SECONDS", 3600)
KEEP_SNAKE_SECONDS = env_int("GAMESITE_KEEP_SNAKE_SECONDS", 24 * 3600)
KEEP_CITY_SECONDS = env_int("GAMESITE_KEEP_CITY_SECONDS", 365 * 24 * 3600)
KEEP_SKETCH_SECONDS = env_int("GAMESITE_KEEP_SKETCH_SECONDS", 24 * 3600)
KEEP_CATALOGUED_SECONDS = env_int("GAMESITE_KEEP_CATALOGUED_SECONDS", 24 * 3600)
KEEP_RELAY_SECONDS = env_int("GAMESITE_KEEP_RELAY_SECONDS", 7 * 24 * 3600)
KEEP_PARTY_SECONDS = env_int("GAMESITE_KEEP_PARTY_SECONDS", 24 * 3600)
KEEP_QUICK_SECONDS = env_int("GAMESITE_KEEP_QUICK_SECONDS", 3600)
KEEP_UNOWNED_RELAY_SECONDS = env_int("GAMESITE_KEEP_UNOWNED_RELAY_SECONDS", 3600)

# Django

INSTALLED_APPS = [
    "daphne",
    "gamesite",
    "rooms",
    "rooms.accounts",
    "rooms.moderation",
    "rooms.branding",
    # The games, in the lobby's order.
    "snake",
    "buzzar",
    "buzzar.packs",
    "buzzar.leagues",
    "nightwatch",
    "simplecity",
    "sketch",
    "rooms.relay",
    "rooms.parties",
    "rooms.catalogue",
    *env_apps("GAMESITE_APPS"),
    "corsheaders",
    "servestatic",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "gamesite.assets.pages.PageMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "rooms.views.languages.LanguageMiddleware",
    "rooms.views.submissions.SubmitOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "rooms.parties.middleware.BigScreenMiddleware",
    "rooms.players.PlayerCookieMiddleware",
    "rooms.accounts.backend.KnownBrowserMiddleware",
    "rooms.views.bans.BanMiddleware",
    "rooms.views.errors.RefusalMiddleware",
]
# A wheel holds the npm package's files inside the package; a checkout, beside it.
NPM_PACKAGE_DIR = PACKAGE_DIR / "npm"
if not NPM_PACKAGE_DIR.exists():
    NPM_PACKAGE_DIR = PACKAGE_DIR.parent / "clients/js"

ROOT_URLCONF = "gamesite.urls"
ASGI_APPLICATION = "gamesite.asgi.application"
OWN_TEMPLATES = env_folders("GAMESITE_TEMPLATES")
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel holds the templates inside the package; a checkout, beside it.
        "DIRS": [*OWN_TEMPLATES, PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "rooms.views.context.page_context",
            ]
        },
    }
]
AUTHENTICATION_BACKENDS = ["rooms.accounts.backend.ThrottledBackend"]
PASSWORD_HASHERS = ["rooms.hashers.QueuedHasher"]
LOGIN_URL = "sign_in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# The language of the source, of rooms and of the protocols. Each visitor gets their own.
LANGUAGE_CODE = "en"
OWN_LOCALE_DIR = env_str("GAMESITE_LOCALE")
LOCALE_PATHS = [Path(each) for each in (OWN_LOCALE_DIR, PACKAGE_DIR / "locale") if each]
LANGUAGES = installed_languages(LOCALE_PATHS)
LANGUAGE_COOKIE_NAME = "gamesite_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_SAMESITE = "Lax"
LANGUAGE_COOKIE_SECURE = SESSION_COOKIE_SECURE
TIME_ZONE = env_time_zone("GAMESITE_TIME_ZONE")

STATIC_URL = f"{SITE_PATH}/static/"
STATICFILES_DIRS = [each / "static" for each in OWN_TEMPLATES if (each / "static").is_dir()]
STORAGES = global_settings.STORAGES | {
    "staticfiles": {"BACKEND": "gamesite.assets.files.VersionedStorage"}
}
# For URLs without a version, which browsers must revalidate. An unchanged file gets a 304.
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "gamesite.logs.Formatter"}},
    "filters": {
        "errors": {"()": "django.utils.log.CallbackFilter", "callback": lambda line: line.exc_info}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Client errors are not logged, since a path can contain a room's secret uid.
        "django": {"handlers": [], "level": "ERROR"},
        "rooms": {"level": "INFO"},
        "gamesite": {"level": "INFO"},
        # These log every retry while their server is down. The runtime logs the outage once.
        "channels_redis": {"level": "CRITICAL"},
        "psycopg": {"level": "ERROR"},
        "asyncio": {"filters": [is_not_aborted_request]},
        "django.request": {"filters": ["errors"]},
        "django.security": {"handlers": [], "level": "CRITICAL"},
    },
}
