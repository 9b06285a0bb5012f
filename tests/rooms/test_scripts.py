import pytest

from rooms.scripts import NotJoinableError, as_block, in_import_order


def block(source):
    return as_block("game/page.js", source, "/static/game/page.js", lambda path: ["a", "b"])


def test_modules_come_after_what_they_import_and_only_once():
    sources = {
        "game/page.js": 'import { a } from "../rooms/a.js";\nimport "./b.js";',
        "game/b.js": "import {\n  a,\n} from '../rooms/a.js'\n",
        "rooms/a.js": "",
    }
    order = in_import_order(["game/page.js", "game/b.js"], sources.get)
    assert order == ["rooms/a.js", "game/b.js", "game/page.js"]
    with pytest.raises(NotJoinableError, match="cycle"):
        in_import_order(["game/page.js"], (sources | {"rooms/a.js": 'import "../game/b.js";'}).get)


def test_exports_are_found_and_strings_are_kept():
    strings = 'const url = "http://a/*b*/", text = `a  ${url ? `//  ${b}` : ""}`;'
    text, exports = block(
        f'/** A `note. */\nexport {{ a as c }} from "./a.js";\n  // A note\n{strings}\n'
        "export const [D, E] = [1, 2];\nexport async function f() {}\nexport class G {}\n"
    )
    assert exports == ["c", "D", "E", "f", "G"]
    assert strings in text
    assert "note" not in text


@pytest.mark.parametrize(
    "source",
    [
        "export default 1;",
        "export let score = 0;",
        "const a = 1; export { a };",
        'export * from "./a.js";',
        'import a from "./a.js";',
        'import { a } from "/static/rooms/a.js";',
        'import { c } from "./a.js";',
        'import * as all from "./a.js";\nall.c();',
        'const later = () => import("./a.js");',
        "var shared = 1;",
        "const text = `\n  // kept\n`;",
        "const text = `${rows.map((row) => `\n  ${row}`)}`;",
    ],
)
def test_what_could_change_its_meaning_is_not_joined(source):
    with pytest.raises(NotJoinableError):
        block(source)
