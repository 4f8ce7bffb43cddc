// The lower canvas: the image, the marks and the finished outlines.
/** @import {Shape} from "./types.js" */
import { byId, field } from "./dom.js";
import { Pen, pathOf } from "./pen.js";
import { announce, colorOf, on, shapes, state } from "./store.js";
import { visibleTiles } from "./tiles.js";
import { view } from "./viewport.js";

export const SIDE_COLORS = { inside: "#3ddc84", outside: "#ff5c8a" };

const pen = new Pen(byId("picture"));
const stencil = new Pen(document.createElement("canvas"));
/** @type {WeakMap<Shape, Path2D>} */
const paths = new WeakMap();
const sides = new Image();
let scheduled = false;

/** Outlines that were filled in, and not drawn by the user, are dashed. @param {Shape} shape */
export const dashesOf = (shape) => (shape.filled ? [5, 5] : []);

/** @param {Shape} shape */
export function pathOfShape(shape) {
  const path = paths.get(shape) ?? pathOf(shape.points, shape.closed);
  paths.set(shape, path);
  return path;
}

/**
 * Tint one label as it will be exported: by the even-odd rule, except that groups may
 * overlap each other.
 * @param {Shape[]} closed @param {string} color
 */
function tint(closed, color) {
  const opacity = field("opacity").valueAsNumber;
  const groups = Map.groupBy(closed, (shape) => shape.group);
  const loose = (groups.get(null) ?? []).map(pathOfShape);
  groups.delete(null);
  if (!groups.size) return pen.fill(loose, color, opacity);
  stencil.clear();
  for (const parts of groups.values()) stencil.fill(parts.map(pathOfShape), color, 1);
  stencil.context.globalCompositeOperation = "xor";
  stencil.fill(loose, color, 1);
  stencil.context.globalCompositeOperation = "source-over";
  pen.context.globalAlpha = opacity;
  pen.context.drawImage(stencil.canvas, 0, 0, view.width, view.height);
  pen.context.globalAlpha = 1;
}

function draw() {
  scheduled = false;
  const tiles = visibleTiles();
  // The last slice stays up until this one has come, so paging never flashes black.
  if (!tiles.length) return;
  pen.clear();
  for (const { canvas, left, top, step } of tiles) pen.picture(canvas, left, top, step);
  if (state.sides && sides.complete) pen.picture(sides, state.sides.left, state.sides.top);
  for (const { points, inside, radius } of state.marks) {
    pen.brush(points, Math.max(radius * view.scale, 1), SIDE_COLORS[inside ? "inside" : "outside"]);
  }
  for (const [label, all] of Map.groupBy(shapes.values(), (shape) => shape.label)) {
    const color = colorOf(label);
    tint(
      all.filter((shape) => shape.closed),
      color,
    );
    for (const shape of all) pen.line([pathOfShape(shape)], color, 1.5, dashesOf(shape));
  }
  byId("stage").dataset.slice = String(state.frame.index);
}

on(["sides"], () => {
  if (state.sides) sides.src = `data:image/png;base64,${state.sides.png}`;
});
sides.onload = () => announce("display");
on(["frame", "shapes", "labels", "marks", "sides", "view", "display"], () => {
  if (!scheduled) requestAnimationFrame(draw);
  scheduled = true;
});
on(["frame"], () => {
  for (const [index, side] of ["left", "top", "right", "bottom"].entries()) {
    byId(`letter-${side}`).textContent = state.frame.letters[index] ?? "";
  }
});
