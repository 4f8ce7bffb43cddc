// Tiles of real values from the server, kept for a while and shaded by the current contrast.
import { contrast } from "./contrast.js";
import { announce, state } from "./store.js";
import { toImage, view } from "./viewport.js";

const SIZE = 512; // As TILE in editor/display.py.
const KEPT = 160;
const AHEAD = [1, -1, 2, -2];

/**
 * @typedef {{address: string, left: number, top: number, step: number}} Place
 * @typedef {object} Tile
 * @property {Uint8Array | Float32Array} values
 * @property {number} channels
 * @property {HTMLCanvasElement} canvas
 * @property {string} shading The contrast that the canvas shows.
 */

/** In order of last use. @type {Map<string, Tile>} */
const loaded = new Map();
/** @type {Map<string, AbortController>} */
const loading = new Map();

/** The tiles of one level that cover the stage. @param {number} slice @param {number} level */
function placesAt(slice, level) {
  const step = 2 ** level;
  const side = SIZE * step;
  const [left, top] = toImage([0, 0]);
  const [right, bottom] = toImage([view.width, view.height]);
  /** @param {number} from @param {number} to @param {number} size */
  const covering = (from, to, size) =>
    [...Array(Math.ceil(size / side)).keys()].filter(
      (index) => size <= side || ((index + 1) * side > from && index * side < to + 1),
    );
  return covering(top, bottom, state.frame.height).flatMap((row) =>
    covering(left, right, state.frame.width).map((column) => ({
      address: `tiles/${state.source.key}/${slice}/${level}/${column}/${row}`,
      left: column * side,
      top: row * side,
      step,
    })),
  );
}

/** @param {string} address */
async function load(address) {
  const controller = new AbortController();
  loading.set(address, controller);
  try {
    const response = await fetch(address, { signal: controller.signal });
    // A refused tile stays in `loading`, so it is not asked for again while it is in view.
    if (!response.ok) return;
    const { shape, bytes } = JSON.parse(response.headers.get("Tile") ?? "");
    const [height, width, channels] = shape;
    const buffer = await response.arrayBuffer();
    const values = bytes ? new Uint8Array(buffer) : new Float32Array(buffer);
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    loaded.set(address, { values, channels, canvas, shading: "" });
    for (const old of [...loaded.keys()].slice(0, -KEPT)) loaded.delete(old);
    announce("display");
  } catch {
    // Dropped as stale, or the server is gone, which the connection reports.
  }
  if (loading.get(address) === controller) loading.delete(address);
}

/** @param {Tile} tile */
function shade(tile) {
  const { values, channels, canvas } = tile;
  const shading = [contrast.level, contrast.width, state.frame.inverted].join();
  if (tile.shading === shading) return canvas;
  const gain = (state.frame.inverted ? -255 : 255) / contrast.width;
  const offset = 127.5 - contrast.level * gain;
  const pixels = new ImageData(canvas.width, canvas.height);
  const out = pixels.data; // It clamps, and makes NaN black.
  const next = channels === 3 ? 1 : 0;
  for (let from = 0, to = 0; to < out.length; from += channels, to += 4) {
    out[to] = values[from] * gain + offset;
    out[to + 1] = values[from + next] * gain + offset;
    out[to + 2] = values[from + 2 * next] * gain + offset;
    out[to + 3] = 255;
  }
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  tile.shading = shading;
  return canvas;
}

/**
 * What can be drawn now, coarse before fine. Asks for what is missing and drops stale requests.
 * @returns {(Place & {canvas: HTMLCanvasElement})[]}
 */
export function visibleTiles() {
  const { index, width, height, aspect } = state.frame;
  const coarsest = Math.max(Math.ceil(Math.log2(Math.max(width, height) / SIZE)), 0);
  const density = view.scale * Math.max(aspect, 1) * devicePixelRatio;
  const level = Math.min(Math.max(Math.floor(0.3 - Math.log2(density)), 0), coarsest);
  const fine = placesAt(index, level);
  const whole = placesAt(index, coarsest);
  const complete = fine.every(({ address }) => loaded.has(address));

  const neighbours = AHEAD.map((step) => index + step)
    .filter((slice) => state.source.volume && slice >= 0 && slice < state.source.count)
    .flatMap((slice) => placesAt(slice, coarsest));
  const wanted = [...whole, ...fine, ...(complete ? neighbours : [])].map((p) => p.address);
  for (const [address, controller] of loading) {
    if (wanted.includes(address)) continue;
    controller.abort();
    loading.delete(address);
  }
  for (const address of wanted) if (!loaded.has(address) && !loading.has(address)) load(address);

  return (complete && fine.length ? fine : [...whole, ...fine]).flatMap((place) => {
    const tile = loaded.get(place.address);
    if (!tile) return [];
    loaded.delete(place.address);
    loaded.set(place.address, tile);
    return [{ ...place, canvas: shade(tile) }];
  });
}
