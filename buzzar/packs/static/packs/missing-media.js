// The files that an imported sheet named: added several at once, and matched by name.

import { byId, el, onClick, show, write } from "../rooms/dom.js";
import { gettext, ngettext, truncate } from "../rooms/text.js";
import { draft } from "./draft.js";
import { ACCEPTED, attach, fileKey, pickFiles, uploadMedia } from "./media.js";

const MAX_LISTED_LENGTH = 600;

/** @param {string} name */
const stem = (name) => fileKey(name).replace(/\.[a-z0-9]{3,4}$/, "");
const wanted = () => draft.questions.flatMap(({ id, missing_media }) => missing_media.map((name) => ({ id, name })));

export function drawMissingMedia() {
  const names = new Set(wanted().map(({ name }) => name));
  show("missing", names.size);
  write("missing-names", truncate([...names].join(", "), MAX_LISTED_LENGTH));
}

/**
 * The whole name decides. Failing that, the name without its extension, if only one file has it.
 * @param {string} name
 * @param {File[]} files
 */
function match(name, files) {
  const alike = files.filter((file) => stem(file.name) === stem(name));
  return files.find((file) => fileKey(file.name) === fileKey(name)) ?? (alike.length === 1 ? alike[0] : null);
}

/** @param {File[]} files */
export async function addNamedFiles(files) {
  const [report, chooser] = [byId("missing-report"), byId("add-missing", HTMLButtonElement)];
  const matches = wanted().map((each) => ({ ...each, file: match(each.name, files) }));
  const problems = [];
  let added = 0;
  [report.hidden, chooser.disabled] = [!files.length, true];
  report.scrollIntoView({ block: "nearest" });
  for (const [index, file] of files.entries()) {
    const progress = el("progress");
    const counts = { name: file.name, number: index + 1, total: files.length };
    report.replaceChildren(el("p", {}, gettext("Uploading %(name)s (%(number)s of %(total)s)", counts)), progress);
    const own = matches.filter((each) => each.file === file);
    try {
      if (!own.length) throw new Error(gettext("No question names this file."));
      const media = await uploadMedia(file, (fraction) => (progress.value = fraction));
      // "song.mp3" is not the "song.jpg" that the same question names too.
      const exact = own.filter(({ name }) => fileKey(name) === fileKey(file.name));
      for (const { id, name } of exact.length ? exact : own) attach(id, media, name);
      added++;
    } catch (error) {
      problems.push(`${file.name}: ${/** @type {Error} */ (error).message}`);
    }
  }
  const lines = [ngettext("%(count)s file was added.", "%(count)s files were added.", added), ...problems];
  report.replaceChildren(...lines.map((line) => el("p", {}, line)));
  chooser.disabled = false;
}

onClick("add-missing", () => pickFiles(Object.values(ACCEPTED).join(","), true, addNamedFiles));
