from collections.abc import Callable
from functools import partial
from pathlib import Path

from nightwatch.art import objects
from nightwatch.art.lif import write_level
from nightwatch.art.painter import Drawing, Painter, strip
from nightwatch.art.plans import PLANS
from nightwatch.art.scenery import SHEETS
from nightwatch.files.resources import read_resources

APP = Path(__file__).parents[1]
STATIC = APP / "static/nightwatch"

ANIMATIONS: dict[str, tuple[Callable[[Painter, float], None], int]] = {
    "thief": (objects.thief, 8),
    "guard": (objects.guard, 8),
    "fallen": (objects.fallen_guard, 6),
    "camera": (objects.camera, 2),
    "exit": (objects.exit_sign, 8),
    "smoke": (objects.smoke, 8),
    "water": (objects.water, 8),
}


def pictures() -> dict[str, list[Drawing]]:
    return {
        "portrait.png": [objects.portrait],
        "treasures.spr": objects.TREASURES,
        **{f"{name.lower()}.spr": list(cells.values()) for name, cells in SHEETS.items()},
        **{
            f"{name}.anm": [partial(draw, phase=frame / frames) for frame in range(frames)]  # type: ignore[call-arg]
            for name, (draw, frames) in ANIMATIONS.items()
        },
    }


def texture_ids() -> dict[str, int]:
    """By the names that plans use. The resource file says where each sheet's ids begin."""
    rdf = (STATIC / "nightwatch.rdf").read_bytes()
    ids = {each.name: each.id for each in read_resources(rdf, lambda s: (STATIC / s).read_bytes())}
    cells = {name: list(sheet) for name, sheet in SHEETS.items()}
    cells["Treasures"] = [drawing.__name__ for drawing in objects.TREASURES]
    return ids | {
        name: ids[sheet] + place
        for sheet, names in cells.items()
        for place, name in enumerate(names)
    }


def level_files() -> dict[Path, str]:
    ids = texture_ids()
    return {APP / f"levels/{p.settings['Name'].lower()}.lif": write_level(p, ids) for p in PLANS}


def main() -> None:
    for name, drawings in pictures().items():
        strip(drawings, name).save(STATIC / "res" / name, "PNG", optimize=True)
    for path, text in level_files().items():
        path.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
