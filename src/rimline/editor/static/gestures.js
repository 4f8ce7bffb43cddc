// The mouse on the stage. A press picks one gesture, which gets the moves and the release.
/** @import {Point} from "./types.js" */
import { act } from "./connection.js";
import { dragContrast } from "./contrast.js";
import { all, byId } from "./dom.js";
import { cursorAt, grab, hovering } from "./hover.js";
import { BRUSH_RADIUS, marksInside } from "./overlay.js";
import { paging, stepSlices } from "./slices.js";
import { announce, pointer, state } from "./store.js";
import { pan, toImage, view, zoom } from "./viewport.js";

const SLIP = 7; // Screen pixels that a hurried click may move without becoming a drag.
const DOUBLE_CLICK_MS = 450;
const WHEEL_NOTCH = 40;
const stage = byId("stage");

/**
 * @typedef {object} Gesture
 * @property {(dx: number, dy: number, point: Point) => void} [drag]
 * @property {(point: Point) => Promise<unknown>} [drop] After a drag.
 * @property {() => Promise<unknown>} [click] If there was no drag.
 */
/** @type {(Gesture & {last: Point, dragged: boolean}) | null} */
let gesture = null;
/** @type {PointerEvent | null} */
let lastPress = null;
let wheeled = 0;
export const held = { space: false };

/** @param {MouseEvent} event @returns {Point} */
function onStage(event) {
  const { left, top } = stage.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {Point} start @param {(points: Point[]) => Promise<unknown>} send @returns {Gesture} */
function stroking(start, send) {
  const points = [start];
  return {
    drag(_dx, _dy, point) {
      points.push(point);
      pointer.stroke = points;
    },
    drop: () => send(points),
  };
}

/** Whether a press is the second of a double click. @param {PointerEvent} event */
function isRepeat(event) {
  const before = lastPress;
  lastPress = event;
  if (!before || event.timeStamp - before.timeStamp > DOUBLE_CLICK_MS) return false;
  return Math.hypot(event.x - before.x, event.y - before.y) < SLIP / 2;
}

/** @param {PointerEvent} event @param {Point} start @returns {Gesture} */
function gestureFor(event, start) {
  if (event.button === 2) return { drag: dragContrast };
  // While slices are turning, a click could land on one that the user has not seen.
  if (event.button === 1 || held.space || paging.running) return { drag: pan };
  const cursor = cursorAt(start);
  const click = isRepeat(event) ? () => act("double_click") : () => act("click", { cursor });
  if (state.tool === "marks") {
    const brush = { inside: marksInside(), radius: BRUSH_RADIUS / view.scale };
    const send = (/** @type {Point[]} */ points) => act("mark", { points, ...brush });
    return { ...stroking(start, send), click: () => send([start]) };
  }
  if (state.tool === "wire" && event.altKey) {
    return { ...stroking(start, (points) => act("draw", { points })), click };
  }
  if (state.tool === "edit" && ["anchor", "line"].includes(pointer.hover?.target ?? "")) {
    return {
      drag: () => Object.assign(grab, { from: start }),
      drop: (to) => act("drag", { cursor, to }),
      click,
    };
  }
  return { drag: pan, click };
}

/** End the gesture with no effect. Says whether there was one. */
export function dropGesture() {
  const active = gesture !== null;
  gesture = grab.from = pointer.stroke = null;
  hovering.run();
  return active;
}

stage.onpointerdown = (event) => {
  // A click that only closes a menu must not draw.
  if (!state.frame || gesture || all(":popover-open").length) return;
  stage.setPointerCapture(event.pointerId);
  pointer.alt = event.altKey;
  const last = onStage(event);
  gesture = { ...gestureFor(event, toImage(last)), last, dragged: false };
};

stage.onpointermove = (event) => {
  if (!state.frame) return;
  const place = onStage(event);
  if (gesture) {
    const [dx, dy] = [place[0] - gesture.last[0], place[1] - gesture.last[1]];
    gesture.dragged ||= Math.hypot(dx, dy) > (gesture.drop ? SLIP / 2 : SLIP);
    if (gesture.dragged) {
      gesture.last = place;
      gesture.drag?.(dx, dy, toImage(place));
    }
  }
  Object.assign(pointer, { at: toImage(place), alt: event.altKey });
  hovering.run();
};

stage.onpointerup = async (event) => {
  const ended = gesture;
  gesture = grab.from = null;
  await (ended?.dragged ? ended.drop?.(toImage(onStage(event))) : ended?.click?.());
  // The stroke stays up until the server has drawn it in.
  if (!gesture) pointer.stroke = null;
  announce("pointer");
};

stage.onpointercancel = dropGesture;
stage.oncontextmenu = (event) => event.preventDefault();
stage.onpointerleave = () => {
  pointer.at = null;
  hovering.run();
};

stage.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    if (!state.frame || gesture) return;
    const distance = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as Ctrl with small steps of the wheel.
    if (event.ctrlKey || event.metaKey || state.source.count === 1) {
      zoom(Math.exp(-Math.max(Math.min(distance, 25), -25) / 120), onStage(event));
      return;
    }
    wheeled += distance;
    if (Math.abs(wheeled) < WHEEL_NOTCH) return;
    stepSlices(Math.sign(wheeled));
    wheeled = 0;
  },
  { passive: false },
);
