"""Joined stylesheets and scripts. A joined file's URL says what is in it, so any worker has it."""

import json
from functools import cache
from hashlib import sha256
from io import BytesIO
from typing import NamedTuple

from django.core.signing import Signer
from django.templatetags.static import static
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog

from gamesite.assets.files import contents
from rooms.scripts import REGISTRY, NotJoinableError, as_block, in_import_order

PARAMETER = "joined"
SALT = "gamesite.assets"

Group = tuple[str, ...]


class Recipe(NamedTuple):
    # The file holds the last group. Earlier ones are the scripts that its page loads before it.
    groups: tuple[Group, ...]
    # Empty for stylesheets.
    language: str = ""


@cache
def joined_url(recipe: Recipe) -> str:
    """Signed, so that nobody can make the server build and keep other combinations."""
    token = Signer(salt=SALT).sign_object([*recipe, digest(joined(recipe))])
    return f"{static(recipe.groups[-1][-1])}?{PARAMETER}={token}"


def read_token(token: str, name: str) -> bytes | None:
    """None if the page came from a server with other code or texts. Raises BadSignature."""
    groups, language, expected = Signer(salt=SALT).unsign_object(token)
    content = joined(Recipe(tuple(map(tuple, groups)), language))
    return content if (name, digest(content)) == (groups[-1][-1], expected) else None


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]


@cache
def joined(recipe: Recipe) -> bytes:
    if not recipe.language:
        return b"\n".join(contents()[name] for name in recipe.groups[0])
    *earlier, group = recipe.groups
    loaded = in_import_order([name for each in earlier for name in each], source)
    paths = [path for path in in_import_order(group, source) if path not in loaded]
    if earlier:
        previous = joined_url(Recipe(tuple(earlier), recipe.language))
        start = f"import {{ {REGISTRY} }} from {json.dumps(previous)};"
    else:
        start = f"const {REGISTRY} = {{}};\n{text_functions(recipe.language)}"
    texts = json.dumps(texts_of(paths, recipe.language), ensure_ascii=False, sort_keys=True)
    lines = [start, f"export {{ {REGISTRY} }};", f"Object.assign(django.catalog, {texts});"]
    return "\n".join([*lines, *(block(path)[0] for path in paths)]).encode()


def source(path: str) -> str:
    try:
        return contents()[path].decode("utf-8-sig").replace("\r\n", "\n")
    except (KeyError, UnicodeDecodeError) as error:
        raise NotJoinableError(f"{path} is missing, too large, or not UTF-8.") from error


@cache
def block(path: str) -> tuple[str, list[str]]:
    return as_block(path, source(path), static(path), lambda imported: block(imported)[1])


# In place of the whole catalogue, a joined script brings the texts of its own modules.


def catalogue_view(language: str) -> JavaScriptCatalog:
    view = JavaScriptCatalog()
    view.translation = DjangoTranslation(language, domain="djangojs")
    return view


def text_functions(language: str) -> str:
    """Django's script, with the language's plural rule and no texts."""
    view = catalogue_view(language)
    script = view.render_to_response({"catalog": {}, "formats": {}, "plural": view.get_plural()})
    return f"(function () {{{script.content.decode()}}}).call(globalThis);"


def texts_of(paths: list[str], language: str) -> dict[str, object]:
    if not (catalogue := catalogue_view(language).get_catalog()):
        return {}
    # Finding a module's texts is slow, and most modules have none.
    keys = (key for path in paths if "gettext" in source(path) for key in text_keys(path))
    return {key: catalogue[key] for key in keys if key in catalogue}


@cache
def text_keys(path: str) -> list[str]:
    # Only a worker that serves another language than English spends Babel's memory.
    from babel.messages.extract import extract

    from gamesite.translations.extraction import JS_OPTIONS, KEYWORDS

    keys = []
    found = extract("javascript", BytesIO(contents()[path]), KEYWORDS, options=JS_OPTIONS)
    for _line, text, _comments, context in found:
        singular = text if isinstance(text, str) else text[0]
        keys.append(f"{context}\x04{singular}" if context else singular)
    return keys
