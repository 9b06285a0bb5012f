// Loads levels, and the pictures that the resource file names.

import { sitePath } from "../rooms/paths.js";
import { Level } from "./level.js";

const API = sitePath("/nightwatch/api");

/** @typedef {{image: ImageBitmap, width: number, height: number, first: number, cells: number, ms: number}} Texture */

export class Textures {
  /** @type {Map<number | string, Texture>} By id. A resource's first texture is also stored by its name. */
  #all = new Map();

  /** @param {{Url: string, Resource: any}} entry */
  async add({ Url, Resource: { Name, Id, Width, Height, Cells, Milliseconds } }) {
    const image = await createImageBitmap(await (await get(Url)).blob());
    const texture = { image, width: Width, height: Height, first: 0, cells: 1, ms: 1 };
    if (Milliseconds) this.#all.set(Id, { ...texture, cells: Cells, ms: Milliseconds });
    else for (let first = 0; first < Cells; first++) this.#all.set(Id + first, { ...texture, first });
    this.#all.set(Name, /** @type {Texture} */ (this.#all.get(Id)));
  }

  /** @param {number} id */
  isAnimated(id) {
    return (this.#all.get(id)?.cells ?? 1) > 1;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number | string} id
   * @param {number} x Of the middle.
   * @param {number} y
   * @param {number} size
   * @param {number} time In ms. It picks an animation's frame.
   */
  draw(context, id, x, y, size, time = 0) {
    const texture = this.#all.get(id);
    if (!texture) return;
    const { image, width, height, first, cells, ms } = texture;
    const [cell, across] = [first + (Math.floor(time / ms) % cells), image.width / width];
    const [left, top] = [(cell % across) * width, Math.floor(cell / across) * height];
    context.drawImage(image, left, top, width, height, x - size / 2, y - size / 2, size, size);
  }
}

/** @param {string} url */
async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

async function fetchTextures() {
  const textures = new Textures();
  /** @type {{Url: string, Resource: any}[]} */
  const entries = await (await get(`${API}/resources`)).json();
  await Promise.all(entries.map((entry) => textures.add(entry)));
  return textures;
}

/** @type {Promise<Textures> | null} */
let loading = null;

/** Fetches them once, or again after a failure. */
export function loadTextures() {
  loading ??= fetchTextures();
  loading.catch(() => (loading = null));
  return loading;
}

/** @param {string} key */
export async function loadLevel(key) {
  return new Level(await (await get(`${API}/levels/${encodeURIComponent(key)}`)).json());
}
