// The site may be under a path, such as /games. This file is in static/rooms/ below it.

const PREFIX = new URL("../..", import.meta.url).pathname.slice(0, -1);

/** @type {(route: string) => string} The path of a route such as "/ws/lobby". */
export const sitePath = (route) => PREFIX + route;
