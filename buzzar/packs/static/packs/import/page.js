// The import page: from a file or pasted cells, through a preview, to a pack.

import { byId, el, onClick, onSubmit, show, write } from "../../rooms/dom.js";
import { newFormId } from "../../rooms/forms.js";
import { keepOverReload, readSaved } from "../../rooms/storage.js";
import { gettext, ngettext } from "../../rooms/text.js";
import { upload } from "../upload.js";
import { showColumns } from "./columns.js";
import { clearProblems, showProblems } from "./problems.js";
import { showQuestions } from "./questions.js";

/** @import { Draft, Preview } from "./draft.js" */
/** @typedef {{draft: Draft, preview: Preview, formId: string}} Import */

const STORAGE_KEY = `quiz-import ${location.search}`;
const MEDIA_TYPE = /^(image|audio)\//;
const BYTE_ORDER_MARK = "\ufeff";

const chooser = byId("file", HTMLInputElement);
const cells = byId("cells", HTMLTextAreaElement);
const title = byId("title", HTMLInputElement);
const target = byId("target", HTMLSelectElement);

/** @type {Import | null} */
let current = null;
let isBusy = false;
/** The draft as it was last sent for a preview. */
let checked = "";

/** @type {(id: string, error?: unknown) => void} */
function showError(id, error) {
  write(id, error instanceof Error ? error.message : "");
  show(id, error);
  if (error) byId(id).scrollIntoView({ block: "nearest" });
}

/** @type {(encoded: string) => File} */
const draftFile = (encoded) => new File([encoded], "draft.json");

/** @param {string} url */
function leaveFor(url) {
  current = null;
  location.assign(url);
}

/** @param {File[]} files A sheet may be dropped together with its pictures and clips. */
async function open(files) {
  const file = files.find((each) => !MEDIA_TYPE.test(each.type)) ?? files[0];
  if (!file || isBusy) return;
  isBusy = true;
  showError("source-error");
  write("progress", gettext("Reading “%(name)s”…", { name: file.name }));
  byId("progress").scrollIntoView({ block: "nearest" });
  try {
    if (/\.zip$/i.test(file.name)) {
      return leaveFor((await upload("archive", { file, pack: target.dataset.initial ?? "" })).url);
    }
    const { draft, preview } = await upload("read", { file });
    title.value = preview.title;
    begin({ draft, preview, formId: newFormId() });
    byId("summary").focus();
    scrollTo(0, 0);
  } catch (error) {
    showError("source-error", error);
  }
  write("progress", "");
  isBusy = false;
}

/** @param {Import | null} started */
function begin(started) {
  current = started;
  show("source", !started);
  show("preview", started);
  showError("error");
  clearProblems();
  if (!started) return;
  const { draft } = started;
  checked = JSON.stringify(draft);
  showColumns(draft, started.preview, (sheet, layout) => {
    draft.layouts[sheet] = layout;
    // They were made for the columns' earlier meanings.
    delete draft.corrections[sheet];
    clearProblems();
    void check();
  });
  render(started);
}

/** @param {Import} shown */
function render({ draft, preview }) {
  const hasColumns = preview.layouts.some(Boolean);
  const entries = hasColumns ? preview.entries : [];
  const good = entries.filter((entry) => entry.question).length;
  const bad = entries.length - good;
  const ready = ngettext("%(count)s question is ready.", "%(count)s questions are ready.", good);
  const toCorrect = bad ? ngettext("%(count)s row has a problem.", "%(count)s rows have a problem.", bad) : "";
  write("summary", hasColumns ? `${ready} ${toCorrect}` : gettext("No header was recognised. Say what the columns mean."));
  write("save", ngettext("Import %(count)s question", "Import %(count)s questions", good));
  write("left-out", bad ? ngettext("%(count)s row will be left out.", "%(count)s rows will be left out.", bad) : "");
  byId("save", HTMLButtonElement).disabled = !good;
  byId("notes").replaceChildren(...preview.notes.map((note) => el("li", {}, note)));
  show("title-field", !target.value);
  showProblems(draft, entries, check);
  const files = new Set(entries.flatMap(({ question }) => question?.missing_media ?? [])).size;
  write("media-note", ngettext("The sheet names %(count)s picture or clip. You add its file on the next page.", "The sheet names %(count)s pictures or clips. You add their files on the next page.", files));
  show("media-note", files);
  showQuestions(draft, entries);
}

async function check() {
  const checking = current;
  const encoded = JSON.stringify(checking?.draft);
  if (!checking || encoded === checked) return;
  checked = encoded;
  const isLatest = () => current === checking && checked === encoded;
  try {
    const preview = await upload("preview", { file: draftFile(encoded) });
    if (!isLatest()) return;
    checking.preview = preview;
    showError("error");
    render(checking);
  } catch (error) {
    if (!isLatest()) return;
    checked = "";
    showError("error", error);
  }
}

async function save() {
  if (!current || isBusy) return;
  const saving = current;
  isBusy = true;
  write("save", gettext("Importing…"));
  try {
    const fields = {
      file: draftFile(JSON.stringify(saving.draft)),
      title: title.value,
      pack: target.value,
      // The same for each try, so that a lost reply makes no second pack.
      form_id: saving.formId,
    };
    leaveFor((await upload("save", fields)).url);
  } catch (error) {
    isBusy = false;
    render(saving);
    showError("error", error);
  }
}

const readCells = () => open([new File([BYTE_ORDER_MARK, cells.value], `${gettext("My quiz")}.tsv`)]);

chooser.addEventListener("change", () => {
  void open([...(chooser.files ?? [])]);
  // Or choosing the same file again, after editing it, would do nothing.
  chooser.value = "";
});
onSubmit("paste-form", readCells);
onSubmit("save-form", save);
onClick("restart", () => {
  if (isBusy) return;
  if (Object.keys(current?.draft.corrections ?? {}).length && !confirm(gettext("Discard your corrections?"))) return;
  begin(null);
  chooser.focus();
});
target.addEventListener("change", () => show("title-field", !target.value));

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  if (!current) void open(files);
  else showError("error", new Error(gettext("To read another file, press “Start again” first.")));
});

document.addEventListener("paste", (event) => {
  if (current || isBusy || !event.clipboardData) return;
  // A spreadsheet copies cells as text and as a picture.
  const text = event.clipboardData.getData("text/plain");
  const files = [...event.clipboardData.files];
  if (files.some((file) => !MEDIA_TYPE.test(file.type))) {
    event.preventDefault();
    void open(files);
  } else if (text.trim() && event.target !== cells) {
    cells.value = text;
    void readCells();
  }
});

// The page may come back from the browser's history after it has left for the new pack.
addEventListener("pageshow", ({ persisted }) => persisted && !current && location.reload());

const saved = readSaved(STORAGE_KEY);
if (saved?.draft) {
  title.value = saved.title;
  if ([...target.options].some((option) => option.value === saved.target)) target.value = saved.target;
  begin(saved);
  // The last correction may not have been checked yet.
  checked = "";
  void check();
}
keepOverReload(STORAGE_KEY, () => current && { ...current, title: title.value, target: target.value });
