// Uploading pictures and clips, and putting them into questions.

import { byId } from "../rooms/dom.js";
import { sitePath } from "../rooms/paths.js";
import { gettext } from "../rooms/text.js";
import { draft } from "./draft.js";
import { limits, setup } from "./setup.js";
import { upload } from "./upload.js";

/** @import {MediaKind} from "./types.js" */
/** @typedef {{id: string, kind: MediaKind, name: string}} Uploaded */

/** Named types make an iPhone convert its own picture format. */
export const ACCEPTED = {
  picture: "image/jpeg,image/png,image/webp,image/gif",
  audio: ".mp3,.m4a,.ogg,.oga,.opus,.wav,audio/mpeg,audio/mp4,audio/ogg,audio/wav",
};

export const uploads = { running: 0 };

/** @type {(id: string, isSmall?: boolean) => string} */
export const mediaUrl = (id, isSmall) => sitePath(`/packs/media/${id}${isSmall ? "/small" : ""}`);

/** @type {(accept: string, multiple: boolean, onChosen: (files: File[]) => unknown) => void} */
export function pickFiles(accept, multiple, onChosen) {
  const picker = byId("file-picker", HTMLInputElement);
  Object.assign(picker, { accept, multiple, value: "", onchange: () => onChosen([...(picker.files ?? [])]) }).click();
}

/** @param {string} name A sheet may give a folder or an address too. */
export function fileKey(name) {
  const isAddress = /^https?:/i.test(name);
  const last = (isAddress ? name.replace(/[?#].*/, "") : name).split(/[/\\]/).at(-1) ?? "";
  return (isAddress ? (new URLSearchParams(`name=${last}`).get("name") ?? "") : last).trim().normalize().toLowerCase();
}

/** @type {(name: string) => MediaKind | null} */
function kindByName(name) {
  if (/\.(jpe?g|png|webp|gif|heic|avif|svg|bmp|tiff?)$/.test(fileKey(name))) return "picture";
  return /\.(mp3|m4a|og[ga]|opus|wav|flac|aac|wma)$/.test(fileKey(name)) ? "audio" : null;
}

/**
 * @param {File} file
 * @param {(fraction: number) => void} onProgress
 * @param {string} replaces The id of the file whose place it takes.
 * @returns {Promise<Uploaded>}
 */
export async function uploadMedia(file, onProgress, replaces = "") {
  if (file.size > limits.file) {
    const max = Math.round((limits.file / 2 ** 20) * 10) / 10;
    throw new Error(gettext("A picture or clip may have up to %(max)s MB.", { max }));
  }
  uploads.running++;
  draft.dispatchEvent(new Event("status"));
  try {
    // So that the server counts the pack's media as it is here.
    await draft.saver.flush();
    const media = await upload(sitePath(`/packs/media/for/${setup.uid}`), { replaces, file }, onProgress);
    draft.mediaNames[media.id] = media.name;
    return media;
  } finally {
    uploads.running--;
    draft.dispatchEvent(new Event("status"));
  }
}

/**
 * @param {string} questionId
 * @param {Uploaded} media
 * @param {string} [named] The missing file that it stands for. Without one, any of the same kind.
 */
export function attach(questionId, media, named) {
  draft.edit(questionId, ({ missing_media }) => {
    const found =
      named ??
      missing_media.find((name) => kindByName(name) === media.kind) ??
      missing_media.find((name) => !kindByName(name));
    return { [media.kind]: media.id, missing_media: missing_media.filter((name) => name !== found) };
  });
}
