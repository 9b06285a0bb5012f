import json
from contextlib import suppress
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from nightwatch import assets
from nightwatch.art.__main__ import level_files
from nightwatch.files.levels import read_level
from nightwatch.files.parsing import MAX_BYTES, FileError
from nightwatch.files.resources import read_resources
from nightwatch.rules.tilemap import OPAQUE, SOLID
from tests.support.nightwatch import level_document, level_of, read

AS_THE_DOCUMENT_WRITES = """
"N_Level" :
{
  "Version" : 1.0,
  "Name" : "Old Bank", // two words
  "Data" : {
    "Static" : [
      {
        "Id" : 1, //this is the id of the object
        "X" : 10, "Y" : 10, "Layer" : 3, "Solid" : false,
        "Children" : {
          //nothing yet
        }
      }
    ],
    "Dynamic" : [
      {"Id" : 12, "X" : 20, "Y" : 20, "Direction" : "N",},
      {"Id" : 200, "X" : 2, "Y" : 3},
      {"Id" : 201, "X" : 1, "Y" : 1},
      {"Id" : 14, "X" : 0, "Y" : 9},
    ]
  }
} // the end"""
SHEET = (assets.RESOURCE_FILE.parent / "res/park.spr").read_bytes()


def level_from(data):
    return read_level(data, assets.resources())


def resources_from(entries):
    text = json.dumps({"N_Resources": {"Version": 1.0, "Data": entries}})
    return read_resources(text.encode(), lambda path: b"GIF89a" if "gif" in path else SHEET)


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"/* mine */ // all mine\n{{{text}\n}}\n\n".encode(),
        lambda text: text.replace("1.0", '"1.0"').replace('"N"', '" n "').encode(),
    ],
    ids=["plain", "Windows", "old Mac", "outer braces", "typed loosely"],
)
def test_a_level_reads_the_same_however_it_was_saved(save):
    level = level_from(save(AS_THE_DOCUMENT_WRITES))
    assert (level.key, level.name, level.thief) == ("N_OldBank", "Old Bank", ((20, 20), "N"))
    assert level.scenery == [(1, (10, 10), 3)]
    assert [item.texture for item in level.items] == [200, 201]
    assert len(level.guards) == 3
    assert level.allows_posts([post.tile for post in level.guards])


@pytest.mark.parametrize("form", [lambda c: [c], lambda c: c, lambda c: {"lamp": c}])
def test_children_lie_relative_to_their_parent_and_are_drawn_by_layer(form):
    document = level_document()
    grandchild = {"Id": 18, "X": 1, "Y": 0, "Solid": True}
    child = {"Id": 17, "X": 2, "Y": -1, "Layer": 2, "Children": form(grandchild)}
    parent = {"Id": 1, "X": 20, "Y": 8, "Layer": 6, "Children": form(child)}
    document["N_Level"]["Data"]["Static"].insert(0, parent)
    level = read(document)
    assert level.scenery[-3:] == [(17, (22, 7), 2), (18, (23, 7), 2), (1, (20, 8), 6)]
    assert [level.tilemap.at(x, 7) for x in (22, 23)] == [0, SOLID | OPAQUE]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.0", "2.0", r"N_Level.Version: .* 1.0 only"),
        ('"Version" : 1.0,', "", r"N_Level.Version"),
        ('"N_Level"', '"N_Resources"', 'one object, "N_Level"'),
        ('"X" : 10,', '"X" : 10', r"Line 10, column 18: '\"' cannot stand here"),
        ('"Old Bank"', "“Old Bank”", "Line 5, column 12: '“'"),
        ("} // the end", "", "not finished"),
        ('"Old Bank"', '"?!"', "N_Level.Name"),
        ('"Solid"', '"solid"', r"Static\[0\]: .*unknown field `solid`"),
        ('"X" : 10', '"X" : 1.5', r"Static\[0\].X: Expected `int`"),
        ('"X" : 10', '"X" : NaN', r"Static\[0\].X"),
        ('"X" : 10', '"X" : 640', r"Static\[0\]: X 640, Y 10 is outside"),
        ("//nothing yet", '"Id": 999, "X": 0, "Y": 0', r"Static\[0\].Children: .* Id 999"),
        ("//nothing yet", '"a": {' * 40 + "}" * 40, "nested at most 32 deep"),
        ("//nothing yet", " " * MAX_BYTES, "at most 512 KiB"),
        ("two words", "two\0words", "Line 5: this is not plain text"),
        ("Old Bank", "\\U00110000", "The file: .* no character"),
        ("Old Bank", "\u0958" * 40, "N_Level.Name: it may have at most 40"),
        ('"N"', '"Up"', r"Dynamic\[0\].Direction"),
        ('"Id" : 12', '"Id" : 202', r"Dynamic: there is no Thief \(Id 12\)"),
        ('"Id" : 200', '"Id" : 12', r"Dynamic\[1\]: one Thief too many"),
        ('"Id" : 14', '"Id" : 202', "there is no Exit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_level_is_refused_with_the_place_and_the_reason(old, new, message):
    with pytest.raises(FileError, match=message):
        level_from(AS_THE_DOCUMENT_WRITES.replace(old, new).encode())


def test_a_name_may_be_in_any_script_and_have_emoji():
    level = level_of(Name=" Вахта\t👮\u200d♀️ ")
    assert (level.key, level.name) == ("N_Вахта", "Вахта 👮\u200d♀️")


def test_another_encoding_is_named_as_the_cause():
    with pytest.raises(FileError, match="Line 5: this is not UTF-8"):
        level_from(AS_THE_DOCUMENT_WRITES.replace("Old", "Öld").encode("cp1252"))


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("T.X..<#$", r"Dynamic\[3\]: the Item at X 7, Y 0 is walled off"),
        ("T.$..<+X", r"the Exit at X 7, Y 0 is walled off"),
        ("T<$....X", r"Dynamic\[1\]: the Guard at X 1, Y 0 is nearer to the thief than 3"),
        ("T$X", "no room for guards"),
        (f"X<{'.' * 25}T{'.' * 30}$", "N_Level.Seconds: .* takes 20 s, not 10"),
        (f"<..T{'=' * 38}$X", "N_Level.Seconds: .* takes 14 s, not 10"),
    ],
)
def test_a_level_that_cannot_be_won_is_refused(plan, message):
    with pytest.raises(FileError, match=message):
        level_of(plan, Seconds=10)


def test_an_item_inside_a_wall_is_refused():
    document = level_document()
    document["N_Level"]["Data"]["Dynamic"][1]["Y"] = 0
    with pytest.raises(FileError, match="the Item at X 3, Y 0 is inside something solid"):
        read(document)


def test_repeats_cannot_multiply_past_the_limit():
    document = level_document()
    document["N_Level"]["Data"]["Static"] = [
        {"Id": 16, "X": 0, "Y": 0, "Columns": 64, "Rows": 64}
    ] * 5
    with pytest.raises(FileError, match="at most 20,000 tiles"):
        read(document)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.integers(0, len(AS_THE_DOCUMENT_WRITES)), st.integers(0, 6), st.text('{}[]",:/*-9e\\u\0'))
def test_any_damage_gives_a_level_or_a_file_error(at, cut, insert):
    text = AS_THE_DOCUMENT_WRITES[:at] + insert + AS_THE_DOCUMENT_WRITES[at + cut :]
    with suppress(FileError):
        assert level_from(text.encode()).items


def test_a_sheet_takes_an_id_a_cell_and_an_animation_or_a_picture_one():
    sheet, animation, picture = resources_from(
        {
            "Museum": {"Id": 16, "Source": "res/a.spr", "Width": 32, "Height": 32},
            "Thief": {"Id": 12, "Source": "res/b.ANM"},
            "Mona Lisa": {"Id": 200, "Source": "res/c.png"},
        }
    )
    assert (sheet.ids, animation.ids, picture.ids) == (
        range(16, 64),
        range(12, 13),
        range(200, 201),
    )
    assert (animation.cells, animation.width, picture.width) == (12, 64, 768)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"Id": 20, "Source": "b.png"}, "Data.B: A has the id 20 already"),
        ({"Id": 1, "Source": "../b.png"}, "in or below this folder"),
        ({"Id": 1, "Source": "b.jpg"}, "must be a .spr"),
        ({"Id": 1, "Source": "gif.spr"}, "not a PNG"),
        ({"Id": 1, "Source": "b.spr", "Width": 50}, "do not make cells of 50 by 64"),
        ({"Id": 1}, "Data.B: .*`Source`"),
    ],
)
def test_a_broken_resource_is_refused_by_name(entry, message):
    with pytest.raises(FileError, match=message):
        resources_from({"A": {"Id": 16, "Source": "a.spr"}, "B": entry})


def test_the_level_files_are_what_the_plans_say():
    for path, text in level_files().items():
        assert path.read_text() == text


def test_the_manuals_example_is_a_level():
    manual = (assets.APP.parent / "docs/nightwatch-levels.md").read_text()
    assert level_from(manual.split("```js")[1].split("```")[0].encode()).key == "N_Vault"


def test_the_check_command_draws_a_level_or_says_what_is_wrong(tmp_path):
    (path := tmp_path / "cellar.lif").write_text(json.dumps(level_document()))
    call_command("nightwatch_check", path, matches=2, stdout=(out := StringIO()))
    assert "#T.0.X######" in out.getvalue()
    assert "Escaped 2" in out.getvalue()
    path.write_text("{")
    with pytest.raises(CommandError, match="Line 1"):
        call_command("nightwatch_check", path)
