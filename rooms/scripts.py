"""Joins JavaScript modules into one file, without Node.

It reads only plain `import` and `export` statements. Whatever else could change a module's
meaning raises NotJoinableError, and browsers then load the modules one by one.
"""

import json
import re
from collections.abc import Callable, Iterable
from posixpath import dirname, normpath

import regex

IMPORT = re.compile(
    r"""^(import|export) (?:(\{[^}]*\}|\*(?: as \w+)?) from )?["'](\.\.?/[^"']+)["'];?$\n?""",
    re.MULTILINE,
)
EXPORT = re.compile(
    r"^export (?:\{\};|(?=(?:class|const|(?:async )?function\*?) (\w+|\{[\w, ]+\}|\[[\w, ]+\])\W))",
    re.MULTILINE,
)
# Indentation, comments that begin a line, and type casts. None of these needs a parser.
COMMENT = re.compile(r"^\s*(?://.*|/\*(?s:.*?)\*/)|^\s+|/\*\* @type .*?\*/", re.MULTILINE)
TEMPLATE = regex.compile(r"`(?:[^`\\$\n]|\\.|\$(\{(?:[^{}`\n]|(?1)|(?R))*+\})|\$(?!\{))*+`")
# A backtick that is left begins a template of several lines, which COMMENT may have changed.
UNSUPPORTED = re.compile(
    r"`|\\$|\bvar\s|(?:^|[;}]\s*)(?:import|export)[\s{*\"']|\bimport\s*\(|\bimport\.meta",
    re.MULTILINE,
)
# The variable that holds each module's exports, by its path.
REGISTRY = "$modules"


class NotJoinableError(Exception):
    pass


def resolve(path: str, relative: str) -> str:
    return normpath(f"{dirname(path)}/{relative}")


def in_import_order(entries: Iterable[str], read: Callable[[str], str]) -> list[str]:
    """The modules and all that they import, in the order in which a browser runs them."""
    ordered: list[str] = []

    def visit(path: str, importers: tuple[str, ...]) -> None:
        if path in importers:
            raise NotJoinableError(f"{path} is in a cycle of imports.")
        if path not in ordered:
            for _keyword, _names, relative in IMPORT.findall(read(path)):
                visit(resolve(path, relative), (*importers, path))
            ordered.append(path)

    for entry in entries:
        visit(entry, ())
    return ordered


def named(clause: str) -> list[tuple[str, str]]:
    """`{ a, b as c }` gives (a, a) and (b, c)."""
    items = (item.split() for item in clause.strip("{}[]").split(","))
    return [(words[0], words[-1]) for words in items if words]


def as_block(
    path: str, source: str, url: str, exports_of: Callable[[str], list[str]]
) -> tuple[str, list[str]]:
    """A module as a block with a scope of its own, and the names that it exports."""
    source = re.sub(r"\n\n+", "\n", COMMENT.sub("", source))
    imports: list[str] = []
    exports: dict[str, str] = {}
    for keyword, clause, relative in IMPORT.findall(source):
        imported = resolve(path, relative)
        module = f"{REGISTRY}[{json.dumps(imported)}]"
        if clause.startswith("*"):
            if (keyword, len(clause.split())) != ("import", 3):
                raise NotJoinableError(f"{path} has `export *`.")
            imports.append(f"const {(alias := clause.split()[-1])} = {module};")
            used = re.findall(rf"(?<![\w./-]){alias}\.(\w+)", source)
        else:
            used = [name for name, _alias in named(clause)]
            if keyword == "export":
                exports |= {alias: f"{alias}: {module}.{name}" for name, alias in named(clause)}
            elif used:
                imports.append(f"const {re.sub(r' as ', ': ', clause)} = {module};")
        if missing := set(used) - set(exports_of(imported)):
            raise NotJoinableError(f"{imported} has no plain export of {missing}.")
    body = IMPORT.sub("", source)
    exports |= {name: name for found in EXPORT.findall(body) for name, _alias in named(found)}
    own_url = f"new URL({json.dumps(url)}, location).href"
    body = EXPORT.sub("", body).replace("import.meta.url", f"({own_url})")
    if found := UNSUPPORTED.search(TEMPLATE.sub(lambda each: each[0].replace("`", ""), body)):
        raise NotJoinableError(f"{path} has {found[0].strip()!r}.")
    registration = f";{REGISTRY}[{json.dumps(path)}] = {{{', '.join(exports.values())}}};"
    return "\n".join(["{", *imports, body.strip(), registration, "}\n"]), list(exports)
