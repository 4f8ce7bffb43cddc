// The list of labels with their measurements, and the label of the selected outline.
import { act } from "./connection.js";
import { all, byId, field, make } from "./dom.js";
import { on, state } from "./store.js";

const list = byId("labels");

/** One row, which shows whichever label is at its place in the list. @param {number} index */
function makeRow(index) {
  const name = () => state.labels[index].name;
  const choose = () => act("use_label", { name: name() });
  const radio = make("input", { type: "radio", name: "label", onchange: choose });
  const color = make("input", { type: "color" });
  const text = make("input", { type: "text", spellcheck: false, title: "Rename", onclick: choose });
  const remove = make("button", { className: "icon" }, "×");
  const summary = make("p", { className: "dim", onclick: choose });
  color.onchange = () => act("recolor_label", { name: name(), color: color.value });
  remove.onclick = () => act("remove_label", { name: name() });
  text.onchange = async () => {
    await act("rename_label", { name: name(), to: text.value });
    text.value = name();
  };
  text.onkeydown = ({ key }) => {
    if (key === "Escape") text.value = name();
    if (key === "Enter" || key === "Escape") byId("stage").focus();
  };
  const show = () => {
    const label = state.labels[index];
    Object.assign(radio, { checked: name() === state.label, ariaLabel: `Draw as ${name()}` });
    Object.assign(color, { value: label.color, ariaLabel: `Colour of ${name()}` });
    remove.ariaLabel = remove.title = `Delete ${name()} and its outlines`;
    text.ariaLabel = `Name of label ${index + 1}`;
    if (document.activeElement !== text) text.value = name();
    summary.textContent = label.summary;
  };
  return { show, element: make("li", {}, radio, color, text, remove, summary) };
}

/** Rows are kept, so that a change of measurements does not take the focus from one. @type {ReturnType<typeof makeRow>[]} */
const rows = [];

on(["labels", "label"], () => {
  for (const { element } of rows.splice(state.labels.length)) element.remove();
  for (const index of state.labels.keys()) {
    rows[index] ??= makeRow(index);
    if (!rows[index].element.isConnected) list.append(rows[index].element);
    rows[index].show();
  }
});

byId("add-label").onclick = async () => {
  const { error } = await act("add_label");
  if (!error) all("#labels [type=text]").at(-1)?.select();
};

on(["labels", "selection"], () => {
  const { selection, labels } = state;
  byId("selection").hidden = !selection;
  if (!selection) return;
  byId("relabel").replaceChildren(...labels.map(({ name }) => new Option(name, name)));
  field("relabel").value = selection.label;
  byId("selection-size").textContent = selection.summary;
});
byId("relabel").onchange = () => act("relabel", { name: field("relabel").value });
