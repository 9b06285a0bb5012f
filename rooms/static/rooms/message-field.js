// A field whose text is sent to the room, such as the chat's.

import { byId, el, isInView, onSubmit, toast } from "./dom.js";

/**
 * Empties the field at once, so that the next line can be typed. What is refused comes back,
 * ahead of whatever has been typed since, and the reason stands under the field.
 * @param {string} formId
 * @param {string} inputId
 * @param {(text: string) => Promise<unknown>} send
 */
export function sendOnSubmit(formId, inputId, send) {
  const input = byId(inputId, HTMLInputElement);
  const reason = el("p", { id: `${inputId}-error`, className: "error field-refusal", role: "alert" });
  byId(formId).after(reason);
  input.setAttribute("aria-describedby", reason.id);
  let returned = "";

  onSubmit(formId, async () => {
    const text = input.value.trim();
    input.value = returned = reason.textContent = "";
    if (!text) return;
    try {
      await send(text);
    } catch (error) {
      const at = input.value.startsWith(returned) ? returned.length : 0;
      const inserted = at ? ` ${text}` : `${text}${input.value && " "}`;
      input.setRangeText(inserted, at, at, input.value.length > at ? "preserve" : "end");
      returned = input.value.slice(0, at + inserted.length).trimEnd();
      reason.textContent = /** @type {Error} */ (error).message;
      if (document.activeElement === input) reason.scrollIntoView({ block: "nearest" });
      else if (!isInView(reason)) toast(reason.textContent);
    }
  });
}
