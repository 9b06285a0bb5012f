// A question's picture and clip.

import { el, toast } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { button, iconButton } from "./controls.js";
import { draft } from "./draft.js";
import { ACCEPTED, attach, mediaUrl, pickFiles, uploadMedia } from "./media.js";
import { offerUndo } from "./undo.js";

/** @import {MediaKind, Question} from "./types.js" */

const TEXTS = {
  picture: {
    add: gettext("Add a picture"),
    remove: gettext("Remove the picture"),
    removed: gettext("The picture is removed."),
  },
  audio: { add: gettext("Add a clip"), remove: gettext("Remove the clip"), removed: gettext("The clip is removed.") },
};

/** @type {Map<string, HTMLElement>} By question. An upload goes on when its form is closed. */
const statusLines = new Map();

/** @param {string} id */
function statusLine(id) {
  const line = statusLines.get(id) ?? el("p");
  line.setAttribute("role", "status");
  statusLines.set(id, line);
  return line;
}

/**
 * @param {string} id The question's.
 * @param {File} file
 */
export async function addFile(id, file) {
  const line = statusLine(id);
  const progress = el("progress");
  progress.setAttribute("aria-label", file.name);
  line.className = "help upload-status";
  line.replaceChildren(gettext("Uploading %(name)s", { name: file.name }), progress);
  try {
    const replaces = draft.find(id)?.question[file.type.startsWith("image/") ? "picture" : "audio"];
    const media = await uploadMedia(file, (fraction) => (progress.value = fraction), replaces);
    const replaced = draft.find(id)?.question[media.kind];
    attach(id, media);
    if (replaced && replaced !== media.id) offerRestoring(id, media.kind, replaced);
    line.replaceChildren();
  } catch (error) {
    line.className = "error";
    line.textContent = `${file.name}: ${/** @type {Error} */ (error).message}`;
    if (!line.isConnected) toast(line.textContent);
  }
}

/** @type {(id: string, kind: MediaKind, mediaId: string) => void} */
const offerRestoring = (id, kind, mediaId) =>
  offerUndo(TEXTS[kind].removed, () => draft.edit(id, () => ({ [kind]: mediaId })));

/** @type {(question: Question, kind: MediaKind) => HTMLElement} */
function slot(question, kind) {
  const { id, [kind]: mediaId } = question;
  const choose = () => pickFiles(ACCEPTED[kind], false, ([file]) => file && addFile(id, file));
  if (!mediaId) return button(kind, TEXTS[kind].add, choose);
  const name = draft.mediaNames[mediaId] ?? "";
  const shown =
    kind === "picture"
      ? el("img", { src: mediaUrl(mediaId, true), alt: gettext("Picture") })
      : el("audio", { src: mediaUrl(mediaId), controls: true, preload: "metadata" });
  const remove = () => {
    draft.edit(id, () => ({ [kind]: "" }));
    offerRestoring(id, kind, mediaId);
  };
  const caption = el("figcaption", { className: "row" }, el("bdi", { className: "truncated help" }, name));
  caption.append(iconButton(kind, "cross", TEXTS[kind].remove, remove));
  return el("figure", {}, shown, caption);
}

/** @param {Question} question */
export function mediaFields(question) {
  const missing = question.missing_media.map((name) => {
    const drop = () =>
      draft.edit(question.id, (now) => ({ missing_media: now.missing_media.filter((each) => each !== name) }));
    const text = el("span", {}, gettext("Your sheet names a file to add: %(name)s", { name }));
    return el(
      "p",
      { className: "notice news" },
      text,
      iconButton("picture", "cross", gettext("Do without %(name)s", { name }), drop),
    );
  });
  const slots = el("div", { className: "media-slots" }, slot(question, "picture"), slot(question, "audio"));
  return el("div", { className: "media-fields" }, ...missing, slots, statusLine(question.id));
}
