"""A made-up language: each text in brackets, about 40% longer, and without an ASCII letter."""

import re
from pathlib import Path
from string import ascii_letters

import django
from babel.messages.catalog import Catalog

from gamesite.translations import catalogues
from gamesite.translations.extraction import DOMAINS, extract_texts

# Browsers and Babel need a real language's code.
CODE = "it"
LETTERS = str.maketrans(ascii_letters, "áƀçðéƒĝĥíĵķļɱñóþʠŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞǪŔŠŢÚṼŴẊÝŽ")
KEPT_OR_WORD = re.compile(r"%(?:\(\w+\))?[.\d]*[sdfr%]|\{\w*\}|</?[a-z][^>]*>|&\w+;|([A-Za-z]+)")
DJANGO_APPS = ("conf", "contrib/admin", "contrib/auth")


def pseudo(text):
    def longer(match):
        word = match[1]
        return (
            (word + word[: round(len(word) * 0.4)].lower()).translate(LETTERS) if word else match[0]
        )

    return f"[{KEPT_OR_WORD.sub(longer, text)}]"


def write_pseudo_language(folder):
    """For GAMESITE_LOCALE. It has Django's texts too."""
    for domain in DOMAINS:
        folders = (Path(django.__file__).parent / app / "locale" for app in DJANGO_APPS)
        paths = (catalogues.catalogue_path(each, "en", domain) for each in folders)
        sources = [catalogues.read_catalogue(path) for path in paths if path.exists()]
        catalogue = Catalog(CODE, fuzzy=False)
        for source in (*sources, extract_texts(domain)):
            for message in source:
                if message.id:
                    one, *many = map(pseudo, catalogues.forms(message.id))
                    text = [one, *many * (catalogue.num_plurals - 1)] if many else one
                    catalogue.add(message.id, text, context=message.context)
        path = catalogues.catalogue_path(folder, CODE, domain).with_suffix(".mo")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(catalogues.compile_catalogue(catalogue))
