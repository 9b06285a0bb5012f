from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from nightwatch import assets
from nightwatch.files.levels import read_level
from nightwatch.files.parsing import FileError
from nightwatch.rules.computer import simulate
from nightwatch.rules.level import Level
from nightwatch.rules.tilemap import COVER, LOUD, NARROW, OPAQUE, SOLID

# A tile is shown as the first symbol whose flags it has.
SYMBOLS = {SOLID | OPAQUE: "#", SOLID: "+", NARROW: "=", COVER: '"', LOUD: ":", OPAQUE: "%", 0: "."}


class Command(BaseCommand):
    help = "Reads a Nightwatch level (.lif) or resource file (.rdf), and prints what it holds."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--matches", type=int, default=0, help="let the computer play the level this often"
        )

    def handle(self, file: Path, matches: int, **options: Any) -> None:
        try:
            if file.suffix.lower() == ".rdf":
                for resource in assets.read_resource_file(file):
                    self.stdout.write(str(resource))
                return
            level = read_level(file.read_bytes(), assets.resources())
        except (FileError, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(f"{level.name} ({level.key}), {level.seconds} s. {level.description}")
        self.stdout.write(draw_as_text(level))
        if matches:
            outcomes = [simulate(level, seed).outcome for seed in range(matches)]
            reasons = Counter(outcome.reason for outcome in outcomes if outcome)
            self.stdout.write(", ".join(f"{reason} {n}" for reason, n in sorted(reasons.items())))


def draw_as_text(level: Level) -> str:
    tilemap = level.tilemap
    marks = {
        **{post.tile: "C" for post in level.cameras},
        **{post.tile: "G" for post in level.guards},
        **dict.fromkeys(level.exits, "X"),
        **{item.tile: str(number) for number, item in enumerate(level.items)},
        level.thief.tile: "T",
    }

    def symbol(x: int, y: int) -> str:
        fitting = (each for flags, each in SYMBOLS.items() if tilemap.at(x, y) & flags == flags)
        return marks.get((x, y)) or next(fitting)

    rows = ("".join(symbol(x, y) for x in range(tilemap.width)) for y in range(tilemap.height))
    return "\n".join(rows)
