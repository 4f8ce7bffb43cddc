// The page's copy of the editor's state. Python owns it; the page only draws it.
/** @import {Hover, Point, Reply, Shape, State} from "./types.js" */

export const state = /** @type {State} */ ({});

/** The finished outlines on this slice. @type {Map<number, Shape>} */
export const shapes = new Map();

/** What the pointer is doing, which is never saved. */
export const pointer = {
  /** @type {Point | null} */ at: null,
  /** @type {Hover | null} */ hover: null,
  /** @type {Point[] | null} */ stroke: null,
  alt: false,
};

/** @typedef {keyof State | "shapes" | "pointer" | "view" | "display" | "busy"} Topic */
/** @type {{topics: Topic[], listener: () => void}[]} */
const listeners = [];

/** @param {Topic[]} topics @param {() => void} listener */
export function on(topics, listener) {
  listeners.push({ topics, listener });
}

/** @param {Topic[]} changed */
export function announce(...changed) {
  if (!state.frame) return;
  for (const { topics, listener } of listeners) {
    if (topics.some((topic) => changed.includes(topic))) listener();
  }
}

/** @param {Reply} reply */
export function apply({ changes = {}, put = [], drop = [] }) {
  Object.assign(state, changes);
  for (const id of drop) shapes.delete(id);
  for (const shape of put) shapes.set(shape.id, shape);
  const changed = /** @type {Topic[]} */ (Object.keys(changes));
  if (put.length || drop.length) changed.push("shapes");
  announce(...changed);
}

/** @param {string} name */
export const colorOf = (name) => state.labels.find((label) => label.name === name)?.color ?? "#fff";
