// Updating a list that somebody may be reading, scrolling or about to click.

/** Longer than a double click, and than it takes to see that a row has gone. */
export const HOLD_MS = 1000;
export const CONTROLS = "a, button, input, select";
const HANDLERS = /** @type {const} */ (["onclick", "onchange", "oninput"]);

/** @type {{x: number, y: number, at: number, isDown: boolean, hovers: boolean} | null} */
let pointer = null;
/** @type {Map<Element, ChildNode[]>} Lists that wait for the pointer, and the children that they should have. */
const held = new Map();
/** @type {Map<Element, number>} The space that a row has left, and when it did. */
const gaps = new Map();
let timer = 0;

/**
 * Names a row, so that `refill` knows it again. In a template, write `data-row="key"`.
 * @template {HTMLElement} T
 * @param {string | number} key Unique in its list, and the same for the row's whole life.
 * @param {T} row
 */
export function keyed(key, row) {
  row.dataset.row = String(key);
  return row;
}

/**
 * Makes an element's children look like `children`, by changing those that it has. Scroll and
 * focus stay, and so does the row under the pointer: only its contents change until the pointer leaves.
 * Give controls an `onclick`, since a listener cannot be copied.
 * @param {Element} parent
 * @param {Iterable<ChildNode>} children
 * @returns {ChildNode[]} For each child, the node on the page. Passing that again costs nothing.
 */
export function refill(parent, children) {
  return keepingPlace((pinned) => patchChildren(parent, [...children], pinned));
}

/**
 * @template T
 * @param {(pinned: Element | null) => T} change
 */
function keepingPlace(change) {
  const [focused, pinned] = [document.activeElement, pinnedRow()];
  const list = focused?.closest("[data-row]")?.parentElement;
  const top = pinned?.getBoundingClientRect().top ?? 0;
  const result = change(pinned);

  // What is above the row may have grown or shrunk.
  for (const scroller of pinned?.isConnected ? ancestors(pinned) : []) {
    const shift = (pinned?.getBoundingClientRect().top ?? 0) - top;
    if (Math.abs(shift) < 1) break;
    scroller.scrollTop += shift;
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    if (!focused.isConnected && list && !list.hasAttribute("tabindex")) list.tabIndex = -1;
    const successor = focused.isConnected ? focused : (document.getElementById(focused.id) ?? list);
    successor?.focus({ preventScroll: true });
  }
  for (const gap of gaps.keys()) if (!gap.isConnected) gaps.delete(gap);
  // A row that a mouse rests on waits for it to move. Every other hold ends with time.
  const isResting = pinned?.isConnected && !gaps.has(pinned) && !isAiming();
  if (held.size && !isResting) timer ||= setTimeout(release, HOLD_MS / 4);
  return result;
}

function release() {
  clearTimeout(timer);
  timer = 0;
  keepingPlace((pinned) => [...held].forEach(([parent, wanted]) => arrange(parent, wanted, pinned)));
}

/** @type {(element: Element) => Element[]} */
const ancestors = ({ parentElement: parent }) => (parent ? [parent, ...ancestors(parent)] : []);

const isAiming = () => pointer !== null && (pointer.isDown || performance.now() - pointer.at < HOLD_MS);

/** The row, or the gap of one, that must not move. */
function pinnedRow() {
  if (!pointer) return null;
  const { x, y, hovers } = pointer;
  for (const [gap, since] of gaps) {
    const { left, right, top, bottom } = gap.getBoundingClientRect();
    if (x < left || x >= right || y < top || y >= bottom) continue;
    return isAiming() || performance.now() - since < HOLD_MS ? gap : null;
  }
  const row = document.elementFromPoint(x, y)?.closest("[data-row]") ?? null;
  // A mouse that was left on a scoreboard must not keep a row out of order.
  return isAiming() || (hovers && row?.querySelector(CONTROLS)) ? row : null;
}

/** @param {ChildNode} node Nodes with the same key are matched in order. */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const name = node.getAttribute("data-row") ?? node.id;
  // Nothing says that a row without a key is the same row.
  return gaps.has(node) || (!name && node.matches("li, tr")) ? node : `${node.nodeName} ${name}`;
}

/**
 * @param {Element} parent
 * @param {ChildNode[]} children
 * @param {Element | null} pinned
 */
function patchChildren(parent, children, pinned) {
  const unchanged = new Set(children);
  /** @type {Map<unknown, ChildNode[]>} */
  const unused = new Map();
  for (const old of parent.childNodes) {
    if (unchanged.has(old)) continue;
    const key = keyOf(old);
    unused.set(key, [...(unused.get(key) ?? []), old]);
  }
  const wanted = children.map((child) => {
    const old = child.parentNode !== parent && unused.get(keyOf(child))?.shift();
    if (old) patch(old, child, pinned);
    return old || child;
  });
  arrange(parent, wanted, pinned);
  return wanted;
}

/**
 * @param {ChildNode} old
 * @param {ChildNode} fresh
 * @param {Element | null} pinned
 */
function patch(old, fresh, pinned) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The Content-Security-Policy refuses a style attribute, but not the style object.
    if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(old, name, Reflect.get(fresh, name));
  patchChildren(old, [...fresh.childNodes], pinned);
}

/**
 * Puts the children in order, as far as the pinned row allows.
 * @param {Element} parent
 * @param {ChildNode[]} wanted
 * @param {Element | null} pinned
 */
function arrange(parent, wanted, pinned) {
  const present = [...parent.childNodes];
  held.delete(parent);
  if (present.length === wanted.length && present.every((node, index) => node === wanted[index])) return;
  if (pinned?.parentNode !== parent) return setChildren(parent, wanted, document.activeElement);

  held.set(parent, wanted);
  const [staying, known] = [new Set(wanted), new Set(present)];
  if (staying.has(pinned) && !isAiming() && sortAround(parent, wanted, pinned)) return;
  const kept = present.flatMap((node) => (staying.has(node) ? node : gapFor(node)));
  setChildren(parent, [...kept, ...wanted.filter((node) => !known.has(node))], pinned);
}

/**
 * Sorts the other rows around one that a mouse rests on.
 * @param {Element} parent
 * @param {ChildNode[]} wanted
 * @param {Element} pinned
 * @returns {boolean} False if that would move it, as when the rows differ in height.
 */
function sortAround(parent, wanted, pinned) {
  const scrolls = ancestors(pinned).map((element) => ({ element, top: element.scrollTop }));
  const [present, before] = [[...parent.childNodes], pinned.getBoundingClientRect()];
  const rows = wanted.filter((node) => node !== pinned && node instanceof Element);
  rows.splice([...parent.children].indexOf(pinned), 0, pinned);
  setChildren(parent, rows, pinned);
  const after = pinned.getBoundingClientRect();
  if (Math.hypot(after.x - before.x, after.y - before.y) < 1) return true;
  setChildren(parent, present, pinned);
  for (const { element, top } of scrolls) element.scrollTop = top;
  return false;
}

/** @param {ChildNode} node */
function gapFor(node) {
  if (!(node instanceof Element)) return [];
  if (gaps.has(node)) return node;
  const { width, height } = node.getBoundingClientRect();
  const gap = document.createElement("div");
  gap.setAttribute("aria-hidden", "true");
  Object.assign(gap.style, { flex: "none", minWidth: `${width}px`, height: `${height}px`, margin: getComputedStyle(node).margin });
  gaps.set(gap, performance.now());
  return gap;
}

/**
 * @param {Element} parent
 * @param {ChildNode[]} nodes
 * @param {Element | null} fixed The child that holds this is not taken out, which would end a press or its focus.
 */
function setChildren(parent, nodes, fixed) {
  const staying = new Set(nodes);
  for (const old of [...parent.childNodes]) if (!staying.has(old)) old.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || (node.parentNode === parent && node.contains(fixed))) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {MouseEvent} event */
function track(event) {
  const hovers = !(event instanceof PointerEvent) || event.pointerType === "mouse";
  // A finger that starts to scroll is cancelled, with no position.
  const { x, y } = event.type === "pointercancel" && pointer ? pointer : { x: event.clientX, y: event.clientY };
  pointer = { x, y, at: performance.now(), isDown: event.buttons > 0 && event.type !== "pointercancel", hovers };
  if (held.size) timer ||= setTimeout(release, 0);
}

function forgetPointer() {
  pointer = null;
  if (held.size) release();
}

for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerup", "pointercancel", "wheel"])) {
  addEventListener(type, track, { capture: true, passive: true });
}
document.documentElement.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && forgetPointer());
// Whoever types a search or chooses an order wants to see the result.
addEventListener("input", forgetPointer, { capture: true });
