"""Finds the translatable texts in the source, without the gettext programs."""

from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.apps import apps
from django.template import engines
from django.utils.translation import templatize

# Django's names: the server's texts and the browser's. By suffix, the files that hold them.
DOMAINS = {"django": (".py", ".html"), "djangojs": (".js",)}
# They bring translations of their own, or have no texts.
DEPENDENCIES = ("django", "daphne", "corsheaders", "servestatic")
LAZY = {f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")}
KEYWORDS = DEFAULT_KEYWORDS | LAZY | {"gettext_noop": None}
JS_OPTIONS = {"jsx": False, "parse_template_string": True}


def source_folders() -> set[Path]:
    own = (app for app in apps.get_app_configs() if app.name.split(".")[0] not in DEPENDENCIES)
    return {*(Path(app.path) for app in own), *(Path(each) for each in engines["django"].dirs)}


def source_files(domain: str) -> Iterator[tuple[Path, str]]:
    """Each with the name that a translator sees."""
    names: dict[Path, str] = {}
    for folder in sorted(source_folders()):
        for path in folder.rglob("*"):
            if path.suffix in DOMAINS[domain] and "migrations" not in path.parts:
                names.setdefault(path, path.relative_to(folder.parent).as_posix())
    yield from sorted(names.items())


@cache
def extract_texts(domain: str) -> Catalog:
    texts = Catalog(domain=domain)
    for path, name in source_files(domain):
        source = path.read_text(encoding="utf-8")
        if path.suffix == ".html":
            # What Django makes of a template is Python enough, except for its indentation.
            source = "\n".join(line.lstrip() for line in templatize(source).split("\n"))
        found = extract(
            "javascript" if path.suffix == ".js" else "python",
            BytesIO(source.encode()),
            KEYWORDS,
            comment_tags=["Translators:"],
            options=JS_OPTIONS,
            strip_comment_tags=True,
        )
        for _line, text, comments, context in found:
            texts.add(text, locations=[(name, 0)], auto_comments=comments, context=context)
    return texts
