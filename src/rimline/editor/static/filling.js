// The panel that carries a label through the slices, and the loop that keeps a fill going.
import { act, newestOnly, request } from "./connection.js";
import { byId, field, notify } from "./dom.js";
import { on, state } from "./store.js";

const working = newestOnly(async () => {
  while (state.filling.share !== null) {
    const { error, result, changes } = await request("fill_more");
    if (error) notify(error, "problem");
    else if (result) notify(result);
    if (!changes) return; // The line is down.
  }
});

export const fill = () => act("fill", { beyond: field("beyond").checked });
/** @param {1 | -1} way */
export const copyOn = (way) => act("copy_on", { way });

byId("can-copy").onclick = () => copyOn(1);
byId("can-fill").onclick = fill;
byId("can-check").onclick = () => act("go_to_doubt");
byId("can-approve").onclick = () => act("approve_slice");
byId("stop-filling").onclick = () => act("stop_filling");

on(["source"], () => {
  byId("through").hidden = state.source.count === 1 || !state.source.uniform;
});
on(["filling"], () => {
  const { share, can } = state.filling;
  for (const [name, able] of Object.entries(can)) field(`can-${name}`).disabled = !able;
  byId("filling").hidden = share === null;
  byId("can-fill").hidden = share !== null;
  field("filled-share").value = String(share ?? 0);
  if (share !== null) working.run();
});
