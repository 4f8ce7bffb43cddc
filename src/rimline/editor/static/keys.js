// The keyboard, and the list that ? shows. Keys on the guide's buttons come from the server.
import { act } from "./connection.js";
import { all, byId, make } from "./dom.js";
import { copyOn, fill } from "./filling.js";
import { dropGesture, held } from "./gestures.js";
import { hovering } from "./hover.js";
import { stepOutlined, stepSlices } from "./slices.js";
import { pointer, state } from "./store.js";
import { fit, pan, zoom } from "./viewport.js";

/** @param {string} tool */
const use = (tool) => () => act("use_tool", { tool });

/** Each row: how it is shown, what it does, and its keys. @type {[string, string, Record<string, () => unknown>?][]} */
const ROWS = [
  [
    "G, W, M, E",
    "Grow, Wire, Marks, Edit",
    { g: use("grow"), w: use("wire"), m: use("marks"), e: use("edit") },
  ],
  ["Enter", "Accept or close the outline", { Enter: () => act("accept") }],
  ["Shift+Enter", "Finish as an open line", { "Shift+Enter": () => act("finish_open") }],
  ["Esc", "Cancel, or deselect", { Escape: () => dropGesture() || act("cancel") }],
  [
    "Backspace, Delete",
    "Remove the last click, or the selection",
    { Backspace: () => act("remove"), Delete: () => act("remove") },
  ],
  [
    "Ctrl+Z, Ctrl+Shift+Z",
    "Undo, redo",
    { "Ctrl+z": () => act("undo"), "Ctrl+Shift+z": () => act("redo"), "Ctrl+y": () => act("redo") },
  ],
  ["Alt-click, Alt-drag", "Straight or freehand wire"],
  ["N", "Select the next outline", { n: () => act("select_next") }],
  ["1 to 9", "Choose a label"],
  [
    "Drag, Shift+arrows",
    "Pan (or Space-drag in any tool)",
    {
      "Shift+ArrowLeft": () => pan(60, 0),
      "Shift+ArrowRight": () => pan(-60, 0),
      "Shift+ArrowUp": () => pan(0, 60),
      "Shift+ArrowDown": () => pan(0, -60),
    },
  ],
  [
    "Ctrl+wheel, +, −",
    "Zoom",
    { "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5) },
  ],
  ["F", "Fit to the window", { f: fit }],
  [
    "Wheel, arrows",
    "Turn slices",
    {
      ArrowUp: () => stepSlices(-1),
      ArrowLeft: () => stepSlices(-1),
      ArrowDown: () => stepSlices(1),
      ArrowRight: () => stepSlices(1),
    },
  ],
  [
    "Page Up, Page Down",
    "Nearest outlined slice",
    { PageUp: () => stepOutlined(-1), PageDown: () => stepOutlined(1) },
  ],
  [
    "C, Shift+C",
    "Copy to the next or previous slice",
    { c: () => copyOn(1), "Shift+c": () => copyOn(-1) },
  ],
  ["P", "Fill between outlined slices", { p: fill }],
  [
    "U, K",
    "Least certain slice; keep this one",
    { u: () => act("go_to_doubt"), k: () => act("approve_slice") },
  ],
  ["Right-drag", "Window and level"],
  ["?", "This list", { "?": () => byId("help").togglePopover() }],
];
/** @type {Record<string, (() => unknown) | undefined>} */
const BINDINGS = Object.assign({}, ...ROWS.map((row) => row[2]));

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const symbol = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  const prefix = (ctrlKey || metaKey ? "Ctrl+" : "") + (shiftKey && !symbol ? "Shift+" : "");
  return prefix + (key.length === 1 ? key.toLowerCase() : key);
}

/** Whether the key is meant for a dialog, a menu or the control in focus. @param {KeyboardEvent} event */
function belongsElsewhere({ target, key }) {
  if (!(target instanceof HTMLElement) || all("dialog[open]").length) return true;
  if (target.matches("select, [type=text], [type=number]")) return true;
  if (all(":popover-open").length) return key !== "?";
  if (target.matches("input") && /^(Arrow|Page| )/.test(key)) return true;
  return target.matches("button") && (key === "Enter" || key === " ");
}

/** @param {string} name */
function actionFor(name) {
  const label = /^[1-9]$/.test(name) && state.labels[Number(name) - 1];
  if (label) return () => act("use_label", { name: label.name });
  const command = state.commands.find(({ key }) => key.toLowerCase() === name);
  return BINDINGS[name] ?? (command && (() => act(command.action)));
}

/** @param {KeyboardEvent} event */
function followAlt(event) {
  if (event.key !== "Alt") return;
  event.preventDefault(); // Or the browser's menu bar takes the focus.
  pointer.alt = event.altKey;
  hovering.run();
}

document.onkeydown = (event) => {
  if (!state.frame || belongsElsewhere(event)) return;
  followAlt(event);
  if (event.key === " ") held.space = true;
  const action = !event.altKey && actionFor(nameOf(event));
  if (!action) return;
  event.preventDefault();
  action();
};
document.onkeyup = (event) => {
  followAlt(event);
  if (event.key === " ") held.space = false;
};
window.onblur = () => {
  held.space = pointer.alt = false;
};
// After a mouse click on a button, Enter should accept the outline, not press the button again.
document.onclick = ({ target, detail }) => {
  const button = target instanceof Element && target.closest("button:not([popovertarget])");
  if (detail && button && button === document.activeElement) byId("stage").focus();
};

byId("keys").append(
  ...ROWS.flatMap(([keys, text]) => [make("dt", {}, keys), make("dd", {}, text)]),
);
