/**
 * What the server sends. editor/scene.py builds it.
 *
 * @typedef {[number, number]} Point In image pixels, with whole numbers at their centres.
 * @typedef {{points: Point[], closed: boolean, anchors: number[]}} Curve
 * @typedef {Curve & {id: number, label: string, filled: boolean, group: number | null}} Shape A finished outline.
 * @typedef {{name: string, color: string, summary: string}} Label
 * @typedef {{action: string, text: string, key: string, primary: boolean}} Command
 *
 * @typedef {object} Source What is open.
 * @property {string} key Differs for each thing opened.
 * @property {string} name
 * @property {number} count
 * @property {boolean} volume Whether its slices share one contrast.
 * @property {boolean} uniform Whether its slices have one size.
 * @property {boolean} sample
 * @property {string | null} unit
 * @property {string[]} notes What the user should hear on opening it.
 * @property {{name: string, text: string, suffix: string, refusal: string | null}[]} formats
 * @property {string[]} samples
 * @property {Record<string, string[]>} variants
 *
 * @typedef {object} Frame The slice on show.
 * @property {number} index
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {number} aspect A pixel's height over its width.
 * @property {boolean} inverted
 * @property {string[]} letters At the left, top, right and bottom.
 * @property {[number, number]} window The values to show as black and white at first.
 * @property {[number, number]} range
 *
 * @typedef {object} State
 * @property {Source} source
 * @property {Frame} frame
 * @property {{option: string, choices: [number, string][]} | null} choice What opening a folder waits for.
 * @property {string} tool
 * @property {string} label
 * @property {Label[]} labels
 * @property {Record<string, string | boolean>} settings
 * @property {string} hint
 * @property {Command[]} commands
 * @property {{undo: boolean, redo: boolean}} history
 * @property {{path: string, written: boolean, problem: string, suggestion: string}} saving
 * @property {{slice: number, filled: boolean}[]} outlined
 * @property {{id: number, label: string, anchor: number | null, summary: string} | null} selection
 * @property {{label: string, clicks: Point[], curve: Curve | null} | null} draft
 * @property {{stretches: Point[][], next: Point | null}} doubts
 * @property {{share: number | null, can: Record<string, boolean>}} filling `share` is null unless a fill is under way.
 * @property {{points: Point[], inside: boolean, radius: number}[]} marks
 * @property {{left: number, top: number, png: string} | null} sides
 *
 * @typedef {object} Hover What is under the cursor, and what a click there would do.
 * @property {string} value
 * @property {string} hint
 * @property {string} target
 * @property {number | null} outline
 * @property {Point | null} spot
 * @property {Point[] | null} preview
 * @property {boolean} settled Whether an anchor may drop by itself.
 *
 * @typedef {object} Reply
 * @property {number} [id]
 * @property {string} [error]
 * @property {any} [result]
 * @property {Partial<State>} [changes]
 * @property {Shape[]} [put]
 * @property {number[]} [drop]
 */
export {};
