// Tools, history, the guide's buttons and the settings.
import { act } from "./connection.js";
import { all, byId, field, make } from "./dom.js";
import { on, state } from "./store.js";

for (const button of all("[data-tool]")) {
  button.onclick = () => act("use_tool", { tool: button.dataset.tool });
}
on(["tool"], () => {
  for (const button of all("[data-tool]")) {
    button.ariaPressed = String(button.dataset.tool === state.tool);
  }
  for (const panel of all("[data-tools]")) panel.hidden = panel.dataset.tools !== state.tool;
});

byId("undo").onclick = () => act("undo");
byId("redo").onclick = () => act("redo");
on(["history"], () => {
  field("undo").disabled = !state.history.undo;
  field("redo").disabled = !state.history.redo;
});

on(["source", "labels", "selection"], () => {
  // It gives way when the side panel needs the room.
  byId("welcome").hidden = !state.source.sample || state.labels.length > 1 || !!state.selection;
});

on(["commands"], () => {
  const buttons = state.commands.map(({ action, text, key, primary }) =>
    make(
      "button",
      { className: primary ? "primary" : "", onclick: () => act(action) },
      text,
      key && make("kbd", { ariaHidden: "true" }, key),
    ),
  );
  byId("commands").replaceChildren(...buttons);
});

on(["source"], () => {
  byId("name").textContent = state.source.name;
  for (const [name, variants] of Object.entries(state.source.variants)) {
    all(`select[name=${name}]`)[0].replaceChildren(...variants.map((text) => new Option(text)));
  }
});

// A control whose name is a setting's shows that setting and changes it.
on(["source", "settings"], () => {
  for (const [name, value] of Object.entries(state.settings)) {
    for (const control of all(`[name=${name}]`)) {
      if (control.type === "checkbox") control.checked = value === true;
      else if (control.type === "radio") control.checked = control.value === value;
      else control.value = String(value);
      control.onchange = () => {
        const chosen = control.type === "checkbox" ? control.checked : control.value;
        act("configure", { settings: { [name]: chosen } });
      };
    }
  }
});
