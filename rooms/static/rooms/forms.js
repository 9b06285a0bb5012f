// Makes every POST form act once, with rooms/views/submissions.py, and keeps its CSRF token valid.

const DOUBLE_CLICK_MS = 2000;

/** @type {WeakMap<HTMLFormElement, string>} */
let ids = new WeakMap();

export const newFormId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** From the cookie, since signing in from another tab replaces the one that the page came with. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

addEventListener("formdata", (event) => {
  const { target: form, formData } = /** @type {FormDataEvent} */ (event);
  if (!(form instanceof HTMLFormElement) || !formData.has("csrfmiddlewaretoken")) return;
  const id = ids.get(form) ?? newFormId();
  ids.set(form, id);
  formData.set("form_id", id);
  formData.set("csrfmiddlewaretoken", csrfToken());
});

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
  if ((submitter?.getAttribute("formmethod") ?? form.getAttribute("method")) !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  // Not for good: the visitor may stop the page from loading, and try again.
  setTimeout(() => form.removeAttribute("aria-busy"), DOUBLE_CLICK_MS);
});

// Whoever comes back to a page and sends its form again means it.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  ids = new WeakMap();
  for (const form of document.forms) form.removeAttribute("aria-busy");
});
