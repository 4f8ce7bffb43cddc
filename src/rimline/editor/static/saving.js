// Showing that work is saved and where, and choosing another place.
import { busy, request } from "./connection.js";
import { byId, dialog, field } from "./dom.js";
import { on, state } from "./store.js";

function askForPlace() {
  const { path, problem, suggestion } = state.saving;
  byId("place-title").textContent = problem ? "Choose where to save" : "Save somewhere else";
  byId("place-problem").textContent = problem && `Your work cannot be saved: ${problem}`;
  field("place-path").value = suggestion || path;
  dialog("place").showModal();
}

on(["saving", "busy"], () => {
  const { path, written, problem } = state.saving;
  const progress = written ? (busy() ? "Saving" : "Saved") : "Will save";
  byId("saved").classList.toggle("failed", problem !== "");
  byId("saved-state").textContent = problem ? "Not saved." : progress;
  byId("saved-path").textContent = problem ? "Choose a place…" : `in ${path}`;
});
on(["saving"], () => {
  if (state.saving.problem) askForPlace();
  else dialog("place").close();
});

byId("saved").onclick = askForPlace;
byId("place-cancel").onclick = () => dialog("place").close();
byId("place-form").onsubmit = async (event) => {
  event.preventDefault();
  const { error } = await request("save_as", { path: field("place-path").value });
  if (error) byId("place-problem").textContent = error;
  else dialog("place").close();
};
window.onbeforeunload = (event) => {
  if (state.saving?.problem && state.history.undo) event.preventDefault();
};
