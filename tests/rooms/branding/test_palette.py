import re
from pathlib import Path
from random import Random

import pytest
from django.contrib.staticfiles import finders

from rooms.branding.palette import LIGHT, contrast, palette, stylesheet

rng = Random(1)
CORNERS = [f"#{r}{g}{b}" for r in ("00", "ff") for g in ("00", "ff") for b in ("00", "ff")]
COLOURS = [*CORNERS, "#777777", *(f"#{rng.randrange(2**24):06x}" for _ in range(300))]


def rules(css):
    """The colours of each rule that has any."""
    found = [dict(re.findall(r"--([\w-]+): (#\w{6})", body)) for body in css.split("}")]
    return [each for each in found if each]


def static_rules(name):
    return rules(Path(finders.find(name)).read_text())


def test_contrast_is_that_of_wcag():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.005)


def test_a_readable_colour_is_used_as_it_is():
    assert palette("#0a7d5a", LIGHT)["accent"] == "#0a7d5a"


def test_any_colour_can_be_read_in_both_themes_on_the_projector_and_in_the_admin():
    light, dark = static_rules("rooms/tokens.css")
    projector = static_rules("buzzar/question-slide.css")[0]
    projector |= {"page": light["ink"], "text": light["on-ink"]}
    for colour in COLOURS:
        own_light, own_dark = rules(stylesheet(colour))
        screen = {k.removeprefix("screen-"): v for k, v in own_light.items() if "screen-" in k}
        for theme in (light | own_light, dark | own_dark, projector | screen):
            pairs = [("on-accent", "accent", 4.5)]
            pairs += [(text, "accent-soft", 4.5) for text in ("text", "muted", "accent-text")]
            for background in ("page", "surface", "sunken"):
                pairs += [("accent-text", background, 4.5), ("accent", background, 3)]
            for one, other, minimum in pairs:
                assert contrast(theme[one], theme[other]) >= minimum, (colour, one, other)
        for background in ("accent-deep", "accent-deeper"):
            assert contrast(own_light[background], light["sun"]) >= 4.5, colour
