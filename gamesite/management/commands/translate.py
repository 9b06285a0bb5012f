from pathlib import Path
from typing import Any

from babel.messages.pofile import PoFileError
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import to_locale

from gamesite.translations import catalogues
from gamesite.translations.extraction import DOMAINS, extract_texts
from gamesite.translations.languages import code, find_name


class Command(BaseCommand):
    help = "Creates or updates a language's .po files in GAMESITE_LOCALE, and compiles them."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("languages", nargs="+", help="such as it or pt_BR")

    def handle(self, *args: Any, languages: list[str], **options: Any) -> None:
        if not settings.OWN_LOCALE_DIR:
            raise CommandError("Set GAMESITE_LOCALE to the folder for your translations.")
        for locale in [locale_name(each) for each in languages]:
            for domain, path in self.paths(locale).items():
                self.translate(path, locale, domain)

    def paths(self, locale: str) -> dict[str, Path]:
        folder = Path(settings.OWN_LOCALE_DIR)
        return {domain: catalogues.catalogue_path(folder, locale, domain) for domain in DOMAINS}

    def translate(self, path: Path, locale: str, domain: str) -> None:
        try:
            catalogue = catalogues.update_catalogue(path, locale, extract_texts(domain))
        except (PoFileError, ValueError) as error:
            raise CommandError(f"{path} cannot be read: {error}") from None
        if wrong := list(catalogues.mismatches(catalogue)):
            problem = f"{path}: these translations must keep the placeholders and tags of the text:"
            raise CommandError("\n  ".join([problem, *wrong]))
        path.with_suffix(".mo").write_bytes(catalogues.compile_catalogue(catalogue))
        translated = len(catalogue) - len(catalogues.untranslated(catalogue))
        self.stdout.write(f"{path}: {translated} of {len(catalogue)} texts are translated.")


def locale_name(language: str) -> str:
    if not find_name(locale := to_locale(code(language.strip()))):
        raise CommandError(f"{language!r} is not a language code, such as it or pt_BR.")
    return locale
