REFUSED = {
    "new Uint8Array([1])": "Uint8Array",
    "new ArrayBuffer(1)": "ArrayBuffer",
    "new Blob(['x'])": "Blob",
    "new Map([[1, 2]])": "Map",
    "new Set([1])": "Set",
    "new Date()": "Date",
    "/x/": "RegExp",
    "new Error('x')": "Error",
    "Promise.resolve()": "Promise",
    "new (class Vector { #x = 1 })()": "Vector",
    "NaN": "NaN",
    "-Infinity": "-Infinity",
    "1n": "BigInt",
    "Symbol()": "Symbol",
    "(() => 1)": "Function",
    "[undefined]": "undefined",
    "new Array(2)": "undefined",
}
CALLS = (
    "ann.send(%s)",
    "ann.sendToHost({deep: [{down: %s}]})",
    "ann.players[1].send([%s])",
    "ann.setState({a: %s})",
    "ann.me.setState({a: {b: %s}})",
    "site().create({state: {a: %s}})",
    "site().quickJoin({state: {a: [%s]}})",
)


def thrown(call):
    return f"(async () => {call})().then(() => 'nothing', String)"


async def test_a_value_that_would_arrive_changed_is_refused_by_name_at_any_depth(pair):
    for value, name in REFUSED.items():
        errors = await pair(f"Promise.all([{','.join(thrown(call % value) for call in CALLS)}])")
        assert {tuple(error.split()[:2]) for error in errors} == {("TypeError:", name)}, errors
    assert (await pair(thrown("ann.setState(new Map([['a', 1]]))"))).startswith("TypeError: Map")
    for value, name in {
        "{a: 1}": "Object",
        "[1]": "Array",
        "new Map()": "Map",
        "": "undefined",
    }.items():
        error = await pair(thrown(f"ann.chat({value})"))
        assert error.startswith(f"TypeError: {name} "), error
    assert 'NaN at "x"' in await pair(thrown("ann.send({ball: {x: 0 / 0}})"))
    assert "circular" in await pair(thrown("{ const a = []; a.push(a); ann.send(a); }"))
    assert await pair("[ann.state, ann.me.state, bob.all('message')]") == [{}, {}, []]


async def test_a_json_value_arrives_as_it_was_sent(pair):
    await pair(
        """void (globalThis.value = {
          list: [null, true, -1.5e300, "é😀", [], {}], absent: undefined, toJSON: "a field",
          bare: Object.assign(Object.create(null), {a: 1}),
        })"""
    )
    await pair("Promise.all([ann.setState({value}), ann.send(value)])")
    [message, *_] = await pair.until("bob.all('message')[0]")
    expected = {
        "list": [None, True, -1.5e300, "é😀", [], {}],
        "toJSON": "a field",
        "bare": {"a": 1},
    }
    assert message == await pair("bob.state.value") == expected
