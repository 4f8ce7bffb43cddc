// Asking what is under the cursor. One request is in flight, and the newest place wins.
/** @import {Point} from "./types.js" */
import { act, newestOnly, request } from "./connection.js";
import { byId } from "./dom.js";
import { announce, on, pointer, state } from "./store.js";
import { view } from "./viewport.js";

/** @type {Record<string, string>} */
const CURSORS = { anchor: "move", line: "copy", outline: "pointer", nothing: "default" };

/** Where the drag of an anchor began, while it lasts. @type {{from: Point | null}} */
export const grab = { from: null };

/** The pointer as the server wants it. @param {Point} point */
export const cursorAt = (point) => ({ point, scale: view.scale, alt: pointer.alt });

export const hovering = newestOnly(async () => {
  if (pointer.at && !pointer.stroke) {
    const { result } = await request("hover", { cursor: cursorAt(pointer.at), grabbed: grab.from });
    pointer.hover = pointer.at && !pointer.stroke ? (result ?? null) : null;
    if (pointer.hover?.settled) await act("drop_anchor");
  } else {
    pointer.hover = null;
  }
  announce("pointer");
});

on(["draft", "frame", "tool", "selection", "shapes"], () => {
  pointer.hover = pointer.hover && { ...pointer.hover, preview: null, spot: null, hint: "" };
  hovering.run();
});
on(["pointer", "hint"], () => {
  const hint = pointer.hover?.hint || state.hint;
  // A screen reader speaks this line whenever it is written.
  if (byId("hint").textContent !== hint) byId("hint").textContent = hint;
  byId("readout").textContent = pointer.hover?.value ?? "";
  byId("stage").style.cursor = CURSORS[pointer.hover?.target ?? ""] ?? "";
});
