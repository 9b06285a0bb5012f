// The games that a party can play, and their cards.

import { byId, el } from "../rooms/dom.js";

/** @typedef {{title: string, picture: string, min: number, max: number}} Summary */

/** @type {Record<string, Summary>} */
export const games = JSON.parse(byId("party-games").textContent ?? "{}");

/** @param {string} slug It may have been added to the site after this page was loaded. */
export const titleOf = (slug) => games[slug]?.title ?? slug;

/** @param {string} slug */
export const pictureOf = (slug) => games[slug] && el("img", { src: games[slug].picture, alt: "" });

/**
 * @param {string} slug
 * @param {Partial<HTMLButtonElement>} properties
 * @param {Node} note
 */
export function gameCard(slug, properties, note) {
  return el("button", { className: "party-game", ...properties }, pictureOf(slug), el("strong", {}, titleOf(slug)), note);
}
