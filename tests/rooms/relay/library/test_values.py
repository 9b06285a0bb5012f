REFUSED = {
    "[new Uint8Array([1])]": "Uint8Array",
    "{deep: new ArrayBuffer(1)}": "ArrayBuffer",
    "new (class Pixels extends Uint8Array {})(1)": "Pixels",
    "new (class Path extends Array {})()": "Path",
    "new SharedArrayBuffer(1)": "SharedArrayBuffer",
    "{[Symbol()]: 1}": "Symbol",
    "'a'.match(/a/)": "Array",
    "new Number(1)": "Number",
    r"'\ufffd\u{e0800}'": "U+FFFD",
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
    "ann.setState({}, {if: {a: %s}})",
    "ann.setPrivateState({a: %s})",
    "ann.me.setLive(%s)",
    "ann.deck().create([%s])",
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


async def test_a_json_value_arrives_as_it_was_sent_by_every_route(node):
    await node(
        r"""void (globalThis.value = {
          list: [null, true, -1.5e300, 5e-324, 2 ** 63, "é😀\0", [], {}], toJSON: "a field",
          zero: -0, halves: ["😀"[0], "😀"[1] + "😀"[0], "\\ud83d", "\ufffd"], ["😀"[0]]: 1,
          ["__proto__"]: {polluted: true}, constructor: 1,
        })"""
    )
    await node.enter("ann", "create({state: {first: value}})")
    await node.enter("bob", "join(ann.code)")
    await node("ann.setState({value, zero: 0}), ann.setState({zero: -0}), ann.me.setLive(value)")
    await node("ann.deck().create([value]), ann.deck().deal(1, [ann.players[1]]), ann.send(value)")
    await node("bob.setPrivateState({value}), bob.setState({}, {if: {value}})")
    await node.until("bob.all('message').length && bob.host.live")
    await node("bob.deck().play(bob.deck().hand[0])")
    await node.enter("cat", "join(ann.code)")
    await node(
        """import("node:assert").then(({deepStrictEqual}) => {
          const got = [bob.all('message')[0][0], bob.privateState.value];
          for (const room of [ann, bob, cat]) {
            deepStrictEqual(room.state, {first: value, value, zero: -0});
            got.push(room.host.live, bob.deck().table[0].card);
          }
          for (const each of got) deepStrictEqual(each, value);
        })"""
    )
    await node("ann.send({absent: undefined, bare: Object.assign(Object.create(null), {a: 1})})")
    assert await node.until("bob.all('message')[1]?.[0]") == {"bare": {"a": 1}}
    await node("ann.chat('half ' + '😀'[0])")
    assert await node.until("bob.all('chat')[0]?.[0]") == "half \ufffd"
