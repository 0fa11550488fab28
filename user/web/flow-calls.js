// SPDX-License-Identifier: GPL-2.0-only
// A trace's calls, as user/render/html/flow-data.c packs them, and the ways to move among them.
// A row is a call's place in the listing. Its id is its place in the whole trace.

import { containsText } from './format.js';

/**
 * What the calls of one function by one task have in common.
 * @typedef {object} CallKind
 * @property {string} name
 * @property {string | null} file
 * @property {string} position
 * @property {string | null} through the inlined functions that made the call
 * @property {string} task
 * @property {number} cpu -1 if it is unknown
 * @property {string} context
 * @property {boolean} entersContext the enclosing call has another context
 * @property {'upper' | 'lower' | 'unknown'} [bound] what the time is, if it is not exact
 * @property {boolean} [beganEarlier] than a flight recording's rings
 * @property {boolean} [isMark] a sleep or a trigger, and no call
 * @property {{name: string, position: string}[]} [backtrace] of a hit
 */
/** @typedef {{call: number, name: string, through: string | null, values: string, position: string}} ErrorStep */
/**
 * @typedef {object} Flow
 * @property {boolean} areHits the rows are hits of source lines, not calls
 * @property {boolean} isFlight the calls are a flight recording's, which knows of no errors
 * @property {string | null} remark says so if the times are estimates or bounds, or if helpers are left out
 * @property {number} [start] the id of the call to show first
 * @property {number[]} calls the numbers of FIELDS, for each row in turn
 * @property {string[]} texts
 * @property {CallKind[]} kinds
 * @property {{summary: string, steps: ErrorStep[]}[]} errors
 * @property {string} ifNoErrors
 */

/** id and ns are differences from the row before; took is -1 without a return. */
const FIELDS = { id: 0, ns: 1, took: 2, depth: 3, kind: 4, values: 5, result: 6 };
const NR_FIELDS = Object.keys(FIELDS).length;

/** @param {string} result */
export function failureOf(result) {
	return /^(-E|ERR_PTR\()/.test(result) ? 'failed' : /^-\d+ \(.*\?\)$/.test(result) && 'guessed';
}

export class FlowCalls {
	length;
	/** @type {Map<string, number>} each task's first row */
	tasks = new Map();
	#flow;
	#ids;
	#ns;

	/** @param {Flow} flow */
	constructor(flow) {
		this.#flow = flow;
		this.length = flow.calls.length / NR_FIELDS;
		this.#ids = new Uint32Array(this.length);
		this.#ns = new Float64Array(this.length);
		for (let row = 0, id = 0, ns = 0, last = ''; row < this.length; row++) {
			const { task } = this.kind(row);

			this.#ids[row] = id += this.#field(row, FIELDS.id);
			this.#ns[row] = ns += this.#field(row, FIELDS.ns);
			if (task !== last && !this.tasks.has(task))
				this.tasks.set(task, row);
			last = task;
		}
	}

	/**
	 * @param {number} row
	 * @param {number} field
	 */
	#field(row, field) {
		return this.#flow.calls[row * NR_FIELDS + field];
	}

	/** @param {number} row */
	kind(row) {
		return this.#flow.kinds[this.#field(row, FIELDS.kind)];
	}

	/** @param {number} row */
	at(row) {
		return {
			...this.kind(row),
			id: this.#ids[row],
			ns: this.#ns[row],
			took: this.#field(row, FIELDS.took),
			depth: this.#field(row, FIELDS.depth),
			values: this.#flow.texts[this.#field(row, FIELDS.values)],
			result: this.#flow.texts[this.#field(row, FIELDS.result)],
		};
	}

	/** @param {number} id if that call is not selected, the nearest in time is taken */
	rowOf(id) {
		let best = 0;

		for (let row = 1; row < this.length; row++)
			if (Math.abs(this.#ids[row] - id) < Math.abs(this.#ids[best] - id))
				best = row;
		return best;
	}

	/**
	 * Returns the nearest row that passes the test, going round at the ends; or -1.
	 * @param {number} from is tested last
	 * @param {number} step 1 or -1
	 * @param {(row: number) => boolean} test
	 */
	seek(from, step, test) {
		for (let i = 1; i <= this.length; i++) {
			const row = (from + step * i + this.length) % this.length;

			if (test(row))
				return row;
		}
		return -1;
	}

	/** @param {number} row returns -1 for an outermost call */
	caller(row) {
		const depth = this.#field(row, FIELDS.depth);

		return depth ? this.seek(row, -1, other => this.#field(other, FIELDS.depth) < depth) : -1;
	}

	/** @param {number} row returns the first row that is not beneath it, or -1 */
	after(row) {
		const depth = this.#field(row, FIELDS.depth);
		const next = this.seek(row, 1, other => this.#field(other, FIELDS.depth) <= depth);

		return next > row ? next : -1;
	}

	/** Returns a test for the rows whose result is an errno, or may be one. */
	failing() {
		const fails = this.#flow.texts.map(failureOf);

		return (/** @type {number} */ row) => Boolean(fails[this.#field(row, FIELDS.result)]);
	}

	/** @param {string} wanted returns a test for the rows that have it in a name or a value */
	matching(wanted) {
		// An object's number must not find the longer numbers that start with it.
		const whole = /^#\d+$/.test(wanted) && new RegExp(`${wanted}(?!\\d)`);
		const has = (/** @type {string} */ text) => whole ? whole.test(text) : containsText(text, wanted);
		const kinds = this.#flow.kinds.map(kind => has(kind.name) || has(kind.through ?? ''));
		const texts = this.#flow.texts.map(has);

		return (/** @type {number} */ row) => kinds[this.#field(row, FIELDS.kind)] ||
			texts[this.#field(row, FIELDS.values)] || texts[this.#field(row, FIELDS.result)];
	}

	/** @param {(row: number) => boolean} test */
	count(test) {
		let count = 0;

		for (let row = 0; row < this.length; row++)
			count += Number(test(row));
		return count;
	}
}
