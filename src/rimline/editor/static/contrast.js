// Window and level, on the image's real values.
import { byId, field, make } from "./dom.js";
import { announce, on, state } from "./store.js";

/** Level and width in Hounsfield units. @type {Record<string, [number, number]>} */
const CT_PRESETS = {
  "Soft tissue": [40, 400],
  Liver: [60, 160],
  Lung: [-600, 1500],
  Bone: [400, 1800],
  Brain: [40, 80],
};

export const contrast = { level: 0, width: 1 };
let automatic = true;
let shownFor = "";

const span = () => state.frame.range[1] - state.frame.range[0];

/** @param {number} level @param {number} width */
function set(level, width) {
  if (Number.isFinite(level) && width > 0) Object.assign(contrast, { level, width });
  const decimals = Math.min(Math.max(2 - Math.floor(Math.log10(contrast.width)), 0), 20);
  const [low, high] = state.frame.range;
  Object.assign(field("level-slider"), { min: low, max: high, value: contrast.level });
  // The width's slider is logarithmic, so that narrow windows are as easy to set as wide ones.
  Object.assign(field("width-slider"), { min: -6, max: 1 });
  field("width-slider").valueAsNumber = Math.log(contrast.width / span());
  field("level").valueAsNumber = Number(contrast.level.toFixed(decimals));
  field("width").valueAsNumber = Number(contrast.width.toFixed(decimals));
  const preset = Object.entries(CT_PRESETS).find(([, [l, w]]) => l === level && w === width);
  field("preset").value = preset?.[0] ?? "Custom";
  announce("display");
}

/** @param {number} level @param {number} width */
function choose(level, width) {
  automatic = false;
  set(level, width);
}

function reset() {
  const [low, high] = state.frame.window;
  automatic = true;
  set((low + high) / 2, high - low);
}

/** A drag of so many screen pixels: right widens, down darkens. @param {number} dx @param {number} dy */
export function dragContrast(dx, dy) {
  choose(contrast.level + (dy * contrast.width) / 300, contrast.width * Math.exp(dx / 200));
}

on(["source", "frame"], () => {
  if (shownFor !== state.source.key || (automatic && !state.source.volume)) reset();
  shownFor = state.source.key;
  byId("presets").hidden = state.source.unit !== "HU";
});

byId("preset").append(
  ...Object.keys(CT_PRESETS).map((name) => new Option(name)),
  make("option", { hidden: true }, "Custom"),
);
byId("preset").onchange = () => choose(...CT_PRESETS[field("preset").value]);
byId("auto-contrast").onclick = reset;
byId("level").onchange = () => choose(field("level").valueAsNumber, contrast.width);
byId("width").onchange = () => choose(contrast.level, field("width").valueAsNumber);
byId("level-slider").oninput = () => choose(field("level-slider").valueAsNumber, contrast.width);
byId("width-slider").oninput = () =>
  choose(contrast.level, span() * Math.exp(field("width-slider").valueAsNumber));
byId("opacity").oninput = () => announce("display");
