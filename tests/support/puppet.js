// Runs the lines of JavaScript that a test sends, with the library at hand.

/* global process */
import { createInterface } from "node:readline";

const EVENTS = "join drop return leave message chat host status gap notice error close finish";
const game = crypto.randomUUID();
const [library, ...urls] = process.argv.slice(2);
const { Gamesite, Interpolator } = library ? await import(library) : {};
let made = 0;

const plain = (value) => value?.code ?? value?.name ?? value;

Object.assign(globalThis, {
  game,
  Interpolator,
  // Each is a new player. They take turns between the site's workers.
  site: (name, options) =>
    new Gamesite({ game, version: "1", name, url: urls[made++ % urls.length], ...options }),
  /** Keeps a room's events in its `heard`, with names for players and codes for errors. */
  async listen(entering) {
    const room = await entering;
    room.heard = [];
    for (const name of EVENTS.split(" ")) {
      room.on(name, (...args) => room.heard.push([name, ...args.map(plain)]));
    }
    room.all = (name) => room.heard.filter((each) => each[0] === name).map((each) => each.slice(1));
    return room;
  },
  refusal: (answer) => answer.then(() => "none", (error) => error.code),
  range: (count) => [...Array(count).keys()],
});

createInterface({ input: process.stdin }).on("line", async (line) => {
  try {
    const value = await (0, eval)(`(async () => (${JSON.parse(line)}))()`);
    console.log(JSON.stringify({ value }));
  } catch (error) {
    console.log(JSON.stringify({ error: `${error.code} ${error.stack}` }));
  }
}).on("close", () => process.exit());
