// The site may be under a path, such as /games. This file is in static/rooms/ or static/VERSION/rooms/ below it.

const PREFIX = new URL(import.meta.url).pathname.replace(/\/static(\/\w+)?\/rooms\/paths\.js$/, "");

/** @type {(route: string) => string} The path of a route such as "/ws/lobby". */
export const sitePath = (route) => PREFIX + route;
