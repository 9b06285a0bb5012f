"""For a real server's GAMESITE_APPS: games hardly pause, and Sketch has words of the test's own."""

from pathlib import Path
from unittest.mock import patch

from django.apps import AppConfig

SETTINGS = {"apps": f"{__name__}.ShortPauses", "PYTHONPATH": Path(__file__).parents[2]}
SECONDS = 0.1
# They occur in no frame by chance.
WORDS = [f"zq{letter * 6}" for letter in "abcdefghijklmnop"]


class ShortPauses(AppConfig):
    name = "tests.support"

    def ready(self):
        from buzzar import autopilot
        from sketch.forms import SketchForm
        from snake import forms as snake_forms

        slides = dict.fromkeys(autopilot.SLIDE_SECONDS, SECONDS)
        patch.multiple(
            autopilot, SLIDE_SECONDS=slides, READY_SECONDS=SECONDS, PAUSE_SECONDS=SECONDS
        ).start()
        patch.object(snake_forms, "COUNTDOWN_SECONDS", 0).start()
        chosen = SketchForm.options
        fixed = {"reveal_seconds": SECONDS, "words": WORDS, "only_own_words": True}
        SketchForm.options = lambda form: chosen(form) | fixed
