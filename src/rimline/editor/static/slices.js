// Turning slices. Slices that the user has already passed are never asked for.
import { act, newestOnly } from "./connection.js";
import { byId, field, make } from "./dom.js";
import { on, state } from "./store.js";

const slider = field("slice");

// The slider holds the wanted slice, counted from 1, and runs ahead of the one on show.
export const paging = newestOnly(async () => {
  await act("go", { slice: slider.valueAsNumber - 1 });
});

/** @param {number} step */
export function stepSlices(step) {
  slider.valueAsNumber += step;
  paging.run();
}

/** Go to the nearest outlined slice in one direction. @param {1 | -1} direction */
export function stepOutlined(direction) {
  const steps = state.outlined.map(({ slice }) => (slice + 1 - slider.valueAsNumber) * direction);
  const ahead = steps.filter((step) => step > 0);
  if (ahead.length) stepSlices(Math.min(...ahead) * direction);
}

slider.oninput = paging.run;
on(["source", "frame"], () => {
  const { count, volume } = state.source;
  const { index, name } = state.frame;
  byId("slices").hidden = count === 1;
  slider.max = String(count);
  if (!paging.running) slider.valueAsNumber = index + 1;
  const text = volume ? `Slice ${index + 1} of ${count}` : `${index + 1}/${count} ${name}`;
  Object.assign(byId("slice-name"), { textContent: text, title: name });
});
on(["source", "outlined"], () => {
  const ticks = state.outlined.map(({ slice, filled }) => {
    const tick = make("i", { className: filled ? "filled" : "" });
    tick.style.left = `${(100 * slice) / (state.source.count - 1)}%`;
    return tick;
  });
  byId("ticks").replaceChildren(...ticks);
});
