// Small helpers for the page's elements. Text only ever goes in as text.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));
/** @param {string} selector */
export const all = (selector) =>
  /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

let noticeTimer = 0;

/**
 * Say something over the image for long enough to read it. Empty text clears it.
 * @param {string} text
 * @param {"news" | "problem" | "waiting"} [kind]
 */
export function notify(text, kind = "news") {
  const sentence = text.charAt(0).toUpperCase() + text.slice(1);
  Object.assign(byId("notice"), { textContent: sentence, className: kind, hidden: !text });
  clearTimeout(noticeTimer);
  if (text && kind !== "waiting") {
    noticeTimer = setTimeout(() => notify(""), 3000 + 50 * text.length);
  }
}
