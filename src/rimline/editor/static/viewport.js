// Where the image sits on the stage: zoom, pan and the way between screen and image.
/** @import {Point} from "./types.js" */
import { byId } from "./dom.js";
import { announce, on, state } from "./store.js";

const MARGIN = 24;
const CLOSEST = 80;
const stage = byId("stage");

/** `scale` is screen pixels to an image pixel's width; `x` and `y` are where pixel (0, 0) is. */
export const view = { scale: 1, x: 0, y: 0, width: 0, height: 0 };
let fitted = true;
let fittedFor = "";

const scaleY = () => view.scale * state.frame.aspect;

/** @param {Point} point @returns {Point} */
export const toScreen = ([x, y]) => [view.x + x * view.scale, view.y + y * scaleY()];
/** @param {Point} point @returns {Point} */
export const toImage = ([x, y]) => [(x - view.x) / view.scale, (y - view.y) / scaleY()];
export const matrix = () => new DOMMatrix([view.scale, 0, 0, scaleY(), view.x, view.y]);

function fittingScale() {
  const { width, height, aspect } = state.frame;
  const room = (/** @type {number} */ side) => Math.max(side - 2 * MARGIN, MARGIN);
  return Math.min(room(view.width) / width, room(view.height) / (height * aspect), CLOSEST);
}

export function fit() {
  view.scale = fittingScale();
  view.x = (view.width - (state.frame.width - 1) * view.scale) / 2;
  view.y = (view.height - (state.frame.height - 1) * scaleY()) / 2;
  fitted = true;
  announce("view");
}

/** @param {number} dx @param {number} dy */
export function pan(dx, dy) {
  view.x += dx;
  view.y += dy;
  fitted = false;
  announce("view");
}

/** @param {number} factor @param {Point} [centre] The place on screen that stays put. */
export function zoom(factor, centre = [view.width / 2, view.height / 2]) {
  const held = toImage(centre);
  view.scale = Math.min(Math.max(view.scale * factor, fittingScale() / 4), CLOSEST);
  const [x, y] = toScreen(held);
  pan(centre[0] - x, centre[1] - y);
}

function measure() {
  const { width, height } = stage.getBoundingClientRect();
  Object.assign(view, { width, height });
}

new ResizeObserver(() => {
  measure();
  if (fitted && state.frame) fit();
  else announce("view");
}).observe(stage);

on(["source", "frame"], () => {
  const { width, height, aspect } = state.frame;
  const layout = [state.source.key, width, height, aspect].join();
  if (layout === fittedFor) return;
  fittedFor = layout;
  measure();
  fit();
});
on(["view"], () => {
  byId("zoom").textContent = `${Math.round(view.scale * 100)}%`;
});
byId("fit").onclick = fit;
byId("zoom-in").onclick = () => zoom(1.5);
byId("zoom-out").onclick = () => zoom(1 / 1.5);
