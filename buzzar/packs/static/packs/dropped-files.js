// Files that are dropped or pasted anywhere in the editor. Left alone, the browser would open them in its place.

import { byId, toast } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { addFile } from "./media-fields.js";
import { addNamedFiles } from "./missing-media.js";
import { showQuestion } from "./outline.js";

/** @type {(target: unknown) => string | undefined} */
const questionAt = (target) =>
  target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(".question"))?.dataset.id : undefined;
const openQuestion = () => questionAt(document.querySelector(".question-form"));

/** @type {(files: File[], id: string | undefined) => Promise<void>} */
async function take(files, id) {
  const picture = files.find((file) => file.type.startsWith("image/"));
  const other = files.find((file) => !file.type.startsWith("image/"));
  const fitsOneQuestion = files.every((file) => file === picture || file === other);
  if (id && fitsOneQuestion) {
    if (id !== openQuestion()) showQuestion(id);
    for (const file of files) await addFile(id, file);
  } else if (!byId("missing").hidden) await addNamedFiles(files);
  else if (id) toast(gettext("A question can have one picture and one clip."));
  else toast(gettext("Drop a picture or clip onto its question. For a sheet, press “Import questions”."));
}

export function acceptFiles() {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void take([...event.dataTransfer.files], questionAt(event.target));
  });
  document.addEventListener("paste", (event) => {
    const data = event.clipboardData;
    // A spreadsheet copies cells as text and as a picture.
    if (!data?.files.length || data.types.includes("text/plain")) return;
    event.preventDefault();
    void take([...data.files], openQuestion());
  });
}
