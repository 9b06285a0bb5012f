// Players' pictures. rooms/avatars.py lists them.

import { symbol } from "./dom.js";

/**
 * It is decoration: put the name beside it. CSS sets its size with `--avatar-size`.
 * @param {string} id
 * @param {number} [hue] Of its background. In a room, `avatarOf` in members.js gives the member's.
 */
export function avatar(id, hue) {
  const picture = symbol(new URL(`avatars.svg#${id}`, import.meta.url), "avatar");
  picture.dataset.avatar = id;
  if (hue !== undefined) picture.style.setProperty("--hue", String(hue));
  return picture;
}
