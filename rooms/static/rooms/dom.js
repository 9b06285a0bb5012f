// Building and finding elements. Strings only ever become text.

export { keyed, refill } from "./live-list.js";

const TOAST_MS = 5000;
const LOG_LINES = 200;
// A reader who is this close to a log's end is following it.
const FOLLOWING_PX = 40;

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page has no #${id}`);
  return /** @type {T} */ (found);
}

/**
 * Leaves the same text alone, since a screen reader would say it again.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(id: string, isVisible: unknown) => void} */
export const show = (id, isVisible) => void (byId(id).hidden = !isVisible);

/** @type {(id: string, action: (event: MouseEvent) => unknown) => void} */
export const onClick = (id, action) => byId(id).addEventListener("click", action);

/** @type {(id: string, action: () => unknown) => void} */
export const onSubmit = (id, action) =>
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });

/** And the dock of a room on a phone, which also covers the game. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.getElementById("side-toggle")?.setAttribute("aria-expanded", "false");
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string | false | null | undefined)[]} children Falsy ones are left out.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} name A symbol of icons.svg. */
export const icon = (name) => symbol(new URL(`icons.svg#${name}`, import.meta.url), "icon");

/**
 * @param {URL} url Of a symbol in an SVG file.
 * @param {string} className
 */
export function symbol(url, className) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  const use = document.createElementNS(namespace, "use");
  use.setAttribute("href", url.href);
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

/**
 * Returns a function that asks for `render` on the next frame, once however often it is called.
 * @param {() => void} render
 */
export function renderer(render) {
  let frame = 0;
  return () => {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      render();
    });
  };
}

/** @type {(event: Event, selector: string) => boolean} */
export const comesFrom = ({ target }, selector) => target instanceof Element && target.closest(selector) !== null;

/** @param {Element} element */
export function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && Math.floor(bottom) <= innerHeight;
}

/**
 * Adds a line, and follows it unless the reader has scrolled up.
 * @param {HTMLElement} log
 * @param {HTMLElement} line
 * @param {string} [memberId] The line goes if that member, or one of several with spaces, deletes their data.
 */
export function appendToLog(log, line, memberId) {
  if (memberId) line.dataset.member = memberId;
  const following = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOWING_PX;
  log.append(line);
  if (log.childElementCount > LOG_LINES) {
    const { scrollTop, scrollHeight } = log;
    log.firstElementChild?.remove();
    // Safari would let the lines slide up under the reader.
    log.scrollTop = scrollTop - (scrollHeight - log.scrollHeight);
  }
  if (following) log.scrollTop = log.scrollHeight;
}

/** @param {string} memberId Somebody who has deleted their data. */
export function eraseLines(memberId) {
  for (const line of document.querySelectorAll(`[data-member~="${memberId}"]`)) line.remove();
}

/**
 * Keeps a log's end in view as it shrinks or its lines wrap anew, unless the reader has scrolled up.
 * @param {HTMLElement} log
 */
export function followOnResize(log) {
  let [width, height] = [log.clientWidth, log.clientHeight];
  new ResizeObserver(() => {
    const following = log.scrollHeight - log.scrollTop - height < FOLLOWING_PX;
    if (following || width !== log.clientWidth) log.scrollTop = log.scrollHeight;
    [width, height] = [log.clientWidth, log.clientHeight];
  }).observe(log);
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const box = byId("toast");
  box.hidden = false;
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), TOAST_MS);
}
