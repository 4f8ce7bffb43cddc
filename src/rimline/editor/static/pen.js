// Drawing on a canvas that covers the stage. Places are in image pixels, sizes in screen pixels.
/** @import {Point} from "./types.js" */
import { matrix, toScreen, view } from "./viewport.js";

const SHADOW = "#000a";

/** @param {Point[]} points @param {boolean} [closed] */
export function pathOf(points, closed = false) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  if (closed) path.closePath();
  return path;
}

/** @param {Path2D[]} paths */
function onScreen(paths) {
  const joined = new Path2D();
  const transform = matrix();
  for (const path of paths) joined.addPath(path, transform);
  return joined;
}

export class Pen {
  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  }

  /** Start afresh, with one canvas pixel to each of the screen's own. */
  clear() {
    const { canvas, context } = this;
    const [width, height] = [view.width, view.height].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, view.width + 1, view.height + 1);
    context.lineJoin = context.lineCap = "round";
  }

  /**
   * @param {HTMLCanvasElement | HTMLImageElement} image
   * @param {number} left @param {number} top
   * @param {number} [step] Image pixels to each of this picture's.
   */
  picture(image, left, top, step = 1) {
    // Edges go on whole screen pixels, or seams would show between tiles.
    const snap = (/** @type {number} */ n) => Math.round(n * devicePixelRatio) / devicePixelRatio;
    /** @param {number} x @param {number} y */
    const corner = (x, y) => toScreen([left + x * step - 0.5, top + y * step - 0.5]).map(snap);
    const [x, y] = corner(0, 0);
    const [right, bottom] = corner(image.width, image.height);
    this.context.imageSmoothingEnabled = step > 1 || view.scale < 3;
    this.context.drawImage(image, x, y, right - x, bottom - y);
  }

  /** @param {Path2D[]} paths @param {string} color @param {number} opacity */
  fill(paths, color, opacity) {
    Object.assign(this.context, { fillStyle: color, globalAlpha: opacity });
    this.context.fill(onScreen(paths), "evenodd");
    this.context.globalAlpha = 1;
  }

  /**
   * A line with a dark edge, which shows on any image.
   * @param {Path2D[]} paths @param {string} color @param {number} width @param {number[]} [dashes]
   */
  line(paths, color, width, dashes = []) {
    const path = onScreen(paths);
    this.context.setLineDash(dashes);
    Object.assign(this.context, { strokeStyle: SHADOW, lineWidth: width + 1.5 }).stroke(path);
    Object.assign(this.context, { strokeStyle: color, lineWidth: width }).stroke(path);
    this.context.setLineDash([]);
  }

  /** @param {Point[]} points @param {number} radius @param {string} color */
  brush(points, radius, color) {
    const [x, y] = points[0];
    const path = onScreen([pathOf([[x + 0.001, y], ...points])]); // A dab needs some length.
    Object.assign(this.context, { strokeStyle: `${color}a0`, lineWidth: 2 * radius }).stroke(path);
  }

  /** @param {Point} point @param {number} radius @param {string} fill @param {string} [edge] */
  dot(point, radius, fill, edge = SHADOW) {
    const { context } = this;
    context.beginPath();
    context.arc(...toScreen(point), radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: fill, strokeStyle: edge, lineWidth: 1.5 });
    context.fill();
    context.stroke();
  }
}
