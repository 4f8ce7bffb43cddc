// The line to the server: each request names an action, and its reply carries what changed.
/** @import {Reply} from "./types.js" */
import { byId, dialog, notify } from "./dom.js";
import { announce, apply, shapes, state } from "./store.js";

const TAKEN_OVER = 4000; // The close code with which the server hands over to a newer tab.

/** @type {WebSocket} */
let socket;
/** @type {Map<number, {resolve: (reply: Reply) => void, action: string}>} */
const waiting = new Map();
let lastId = 0;
let retryTimer = 0;

/** Whether a change may be on its way to the disk. */
export const busy = () => [...waiting.values()].some(({ action }) => action !== "hover");

export function connect() {
  clearTimeout(retryTimer);
  if (socket && socket.readyState <= WebSocket.OPEN) return;
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => {
    shapes.clear();
    dialog("away").close();
  };
  socket.onmessage = ({ data }) => {
    const reply = /** @type {Reply} */ (JSON.parse(data));
    const request = waiting.get(reply.id ?? 0);
    waiting.delete(reply.id ?? 0);
    apply(reply);
    if (request?.action !== "hover") announce("busy");
    request?.resolve(reply);
  };
  socket.onclose = ({ code }) => {
    for (const { resolve } of waiting.values()) resolve({ error: "not connected" });
    waiting.clear();
    showAway(code === TAKEN_OVER);
    if (code !== TAKEN_OVER) retryTimer = setTimeout(connect, 1000);
  };
}

/** @param {boolean} takenOver */
function showAway(takenOver) {
  const { path, written, problem } = state.saving ?? {};
  const saved = written && !problem ? `Your work is saved in ${path}. ` : "";
  byId("away-title").textContent = takenOver ? "Open in another tab" : "rimline is not answering";
  byId("away-text").textContent = takenOver
    ? "One tab edits at a time, so that neither undoes the other's work."
    : `${saved}If rimline has stopped, start it again, and it opens a new tab.`;
  byId("reconnect").textContent = takenOver ? "Edit here" : "Try again";
  dialog("away").showModal();
}

/** @param {string} action @param {object} [args] @returns {Promise<Reply>} */
export function request(action, args = {}) {
  if (socket.readyState !== WebSocket.OPEN) return Promise.resolve({ error: "not connected" });
  return new Promise((resolve) => {
    waiting.set(++lastId, { resolve, action });
    socket.send(JSON.stringify({ id: lastId, action, args }));
    if (action !== "hover") announce("busy");
  });
}

/** Do an action, and pass on its refusal or its news. @param {string} action @param {object} [args] */
export async function act(action, args) {
  const reply = await request(action, args);
  if (reply.error) notify(reply.error, "problem");
  else if (typeof reply.result === "string") notify(reply.result);
  return reply;
}

/**
 * Keep one call of `work` in flight. Calls made meanwhile become one more, which reads the
 * newest state.
 * @param {() => Promise<void>} work
 */
export function newestOnly(work) {
  let again = false;
  const runner = {
    running: false,
    async run() {
      again = true;
      if (runner.running) return;
      runner.running = true;
      try {
        while (again) {
          again = false;
          await work();
        }
      } finally {
        runner.running = false;
      }
    },
  };
  return runner;
}

byId("reconnect").onclick = connect;
dialog("away").oncancel = (event) => event.preventDefault();
