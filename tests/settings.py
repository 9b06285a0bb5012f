"""Settings for tests that run Django in their own process. Real servers get theirs by variable."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith("GAMESITE_") or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]
os.environ["GAMESITE_DATA"] = tempfile.mkdtemp(prefix="gamesite-tests-")
atexit.register(shutil.rmtree, os.environ["GAMESITE_DATA"], ignore_errors=True)

from gamesite.settings import *  # noqa: E402, F403

DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
