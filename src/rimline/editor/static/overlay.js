// The upper canvas: whatever is in hand. It is cheap to draw, so it follows every cursor move.
import { byId } from "./dom.js";
import { Pen, pathOf } from "./pen.js";
import { dashesOf, pathOfShape, SIDE_COLORS } from "./picture.js";
import { colorOf, on, pointer, shapes, state } from "./store.js";

const LIVE = "#3df5ff";
const CLEAR = "#0000";
export const BRUSH_RADIUS = 5;

const pen = new Pen(byId("overlay"));

/** Whether a stroke now would mark the inside. Alt swaps the brush. */
export const marksInside = () => (state.settings.brush === "inside") !== pointer.alt;

function drawDraft() {
  if (!state.draft) return;
  const { curve, label } = state.draft;
  if (!curve) return;
  const path = pathOf(curve.points, curve.closed);
  if (curve.closed) pen.fill([path], colorOf(label), 0.08);
  pen.line([path], colorOf(label), 2);
}

function drawDoubts() {
  const stretches = state.doubts.stretches.map((points) => pathOf(points));
  pen.line(stretches, "#222", 2);
  pen.line(stretches, "#fff", 2.5, [1, 5]);
  if (state.doubts.next) pen.dot(state.doubts.next, 11, `${LIVE}40`, LIVE);
}

function drawSelection() {
  const hovered = shapes.get(pointer.hover?.outline ?? -1);
  if (hovered) pen.line([pathOfShape(hovered)], colorOf(hovered.label), 2.5);
  const shape = shapes.get(state.selection?.id ?? -1);
  if (!shape) return;
  pen.line([pathOfShape(shape)], colorOf(shape.label), 2.5, dashesOf(shape));
  for (const [number, index] of shape.anchors.entries()) {
    const chosen = number === state.selection?.anchor;
    pen.dot(shape.points[index], chosen ? 6 : 4.5, chosen ? colorOf(shape.label) : "#fff");
  }
}

function drawPointer() {
  const { at, hover, stroke } = pointer;
  if (hover?.preview) pen.line([pathOf(hover.preview)], LIVE, 2);
  if (hover?.spot) pen.dot(hover.spot, hover.target === "line" ? 4.5 : 8, CLEAR, "#fff");
  if (state.tool === "marks") {
    const color = marksInside() ? SIDE_COLORS.inside : SIDE_COLORS.outside;
    if (stroke) pen.brush(stroke, BRUSH_RADIUS, color);
    if (at) pen.dot(at, BRUSH_RADIUS, CLEAR, color);
  } else if (stroke) {
    pen.line([pathOf([...(state.draft?.clicks.slice(-1) ?? []), ...stroke])], LIVE, 2);
  }
}

on(["draft", "doubts", "selection", "shapes", "labels", "tool", "pointer", "view"], () => {
  pen.clear();
  drawDraft();
  drawDoubts();
  drawSelection();
  drawPointer();
  for (const click of state.draft?.clicks ?? []) pen.dot(click, 4, "#fff");
});
