// Opening, dropping, importing and exporting files.
import { act } from "./connection.js";
import { byId, dialog, field, make, notify } from "./dom.js";
import { on, state } from "./store.js";

/** @typedef {{path: string, file: File}} Upload */

/**
 * Send files to the server, then act on them.
 * @param {Upload[]} uploads @param {string} action @param {object} [args]
 */
async function send(uploads, action, args) {
  if (!uploads.length) return;
  const batch = crypto.randomUUID();
  for (const [index, { path, file }] of uploads.entries()) {
    notify(`Reading ${file.name} (${index + 1} of ${uploads.length})…`, "waiting");
    const address = `uploads/${batch}?${new URLSearchParams({ path })}`;
    const response = await fetch(address, { method: "PUT", body: file }).catch(() => null);
    if (!response?.ok) {
      notify((await response?.text()) ?? `${file.name} could not be read`, "problem");
      return;
    }
  }
  const { error, result } = await act(action, { batch, ...args });
  if (!error && !result) notify(state.source.notes.join(" "));
}

/** @param {FileSystemEntry} entry @returns {Promise<Upload[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => source.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A folder's entries come some at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return found;
    for (const child of some) found.push(...(await filesIn(child)));
  }
}

/** @param {FileList} files */
const named = (files) =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/** @param {string} name */
async function download(name) {
  notify("Exporting…", "waiting");
  const { error, result } = await act("export", { format: name });
  if (error) return;
  make("a", { href: `downloads/${result.key}`, download: result.name }).click();
  notify([`Exported ${result.name}.`, ...result.notes].join(" "));
}

/** @param {string} button @param {string} action @param {object} [args] */
function pickFiles(button, action, args) {
  const input = field(`${button}-picker`);
  byId(button).onclick = () => input.click();
  input.onchange = () => {
    if (input.files) send(named(input.files), action, args);
    input.value = "";
  };
}

pickFiles("open-files", "open_upload");
pickFiles("open-folder", "open_upload");
pickFiles("import", "import_upload");
pickFiles("import-here", "import_upload", { here: true });

for (const menu of [byId("open-menu"), byId("export-menu")]) {
  menu.onclick = () => {
    menu.hidePopover();
    byId("stage").focus();
  };
}

document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = async (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (!event.dataTransfer) return;
  const { items, files } = event.dataTransfer;
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const uploads = entries.length ? (await Promise.all(entries.map(filesIn))).flat() : named(files);
  send(uploads, "open_upload");
};

on(["source"], () => {
  const formats = state.source.formats.map(({ name, text, suffix, refusal }) => {
    const properties = { onclick: () => download(name), disabled: !!refusal, title: refusal ?? "" };
    return make("button", properties, text, make("span", { className: "dim" }, suffix));
  });
  const samples = state.source.samples.map((name) =>
    make("button", { onclick: () => act("open_sample", { name }) }, name),
  );
  byId("export-menu").replaceChildren(...formats);
  byId("import-here").hidden = state.source.count === 1;
  byId("samples").replaceChildren(...samples);
  notify(state.source.notes.join(" "));
});

on(["choice"], () => {
  if (!state.choice) return;
  const { option, choices } = state.choice;
  byId("choice-title").textContent = `Which ${option} do you want to open?`;
  const buttons = choices.map(([value, text]) =>
    make("button", { onclick: () => act("open_choice", { value }) }, text),
  );
  byId("choices").replaceChildren(...buttons);
  dialog("choice").showModal();
});
dialog("choice").oncancel = () => act("open_choice", { value: null });
