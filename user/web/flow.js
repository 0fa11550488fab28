// SPDX-License-Identifier: GPL-2.0-only
// A trace's calls in order, and its errors: what kmag report shows with --flow and --errors.
// The address holds "errors" for the second of these, the cursor's "call", and the text to "find".

import { TextField, button, fill, html, onKeys, refill } from './dom.js';
import { FlowCalls } from './flow-calls.js';
import { FlowList } from './flow-list.js';
import { callDescription, callLine, errorList, flowHead } from './flow-parts.js';
import { counted, grouped } from './format.js';
import { sentence } from './notices.js';
import { amend, change } from './state.js';

/** @import { Child } from './dom.js' */
/** @import { Flow } from './flow-calls.js' */
/** @import { State } from './state.js' */
/** @import { Named } from './types.js' */
/**
 * @typedef {object} FlowActions
 * @property {(fn: Named) => void} pick
 * @property {(object: string) => void} [follow] shows only an object's calls; else they are found
 */

/** How many of the enclosing calls the foot names. */
const MAX_CALLERS = 40;

export class FlowView {
	element;
	#flow;
	#calls;
	#actions;
	#list;
	#modes = html('span', { class: 'modes' });
	#callTools;
	#callPane;
	#errorPane;
	#foot = html('div', { class: 'current' });
	#found = html('span', { class: 'quiet', role: 'status' });
	#findField = new TextField('Find a name or a value', find => this.#find(find));
	#tasks;
	#isFailing;
	/** @type {(row: number) => boolean} */
	#isFound = () => false;
	/** @type {State | null} the part of the address that was last applied or written */
	#applied = null;

	/**
	 * @param {Flow} flow
	 * @param {FlowActions} actions
	 * @param {Child[]} controls
	 */
	constructor(flow, actions, ...controls) {
		this.#flow = flow;
		this.#actions = actions;
		this.#calls = new FlowCalls(flow);
		this.#isFailing = this.#calls.failing();
		this.#list = new FlowList(this.#calls.length, row => this.#line(row), () => this.#describe());
		this.#tasks = html('select', { 'aria-label': 'Go to a task' },
			...[...this.#calls.tasks.keys()].map(task => html('option', {}, task)));
		this.#callTools = this.#tools();
		this.#callPane = html('div', { class: 'pane' }, flowHead(flow.areHits), this.#list.element, this.#foot);
		this.#errorPane = errorList(flow, call => change({ errors: undefined, call: String(call) }));
		this.element = html('div', { class: flow.areHits ? 'flow hits' : 'flow' },
			html('div', { class: 'tools' }, !flow.areHits && this.#modes, ...controls, this.#callTools),
			flow.remark && html('p', { class: 'legend' }, sentence(flow.remark)),
			this.#callPane, this.#errorPane);
		this.#listen();
	}

	#tools() {
		const nrFailing = this.#calls.count(this.#isFailing);

		return html('span', { class: 'moves' },
			this.#flow.areHits && html('span', { class: 'quiet' }, counted(this.#calls.length, 'hit')),
			this.#findField.element, this.#found,
			html('span', { class: 'last' }),
			!this.#flow.areHits && this.#calls.tasks.size > 1 &&
				html('label', { class: 'menu' }, 'Task', this.#tasks),
			nrFailing > 0 && button({ title: 'The next call that returned an errno (e); E goes back' },
				() => this.#jump(this.#seek(1, this.#isFailing)),
				`Next failing call, of ${grouped(nrFailing)}`));
	}

	#listen() {
		const list = this.#list;
		const step = (/** @type {number} */ row) => row >= 0 && list.moveTo(row);
		// Without a text to find, go to the calls of the cursor's function.
		const again = (/** @type {number} */ way) => step(this.#seek(way, this.#applied?.find ?
			this.#isFound : row => this.#calls.kind(row).name === this.#calls.kind(list.cursor).name));

		if (!this.#calls.length)
			return;
		onKeys(list.element, {
			ArrowLeft: () => step(this.#calls.caller(list.cursor)),
			ArrowRight: () => step(this.#calls.after(list.cursor)),
			Enter: () => this.#pick(list.cursor),
			e: () => step(this.#seek(1, this.#isFailing)),
			E: () => step(this.#seek(-1, this.#isFailing)),
			n: () => again(1),
			N: () => again(-1),
		});
		// Not on each keydown: browsers refuse to change the address as fast as a key repeats.
		list.element.addEventListener('keyup', () => this.#remember());
		list.element.addEventListener('click', () => this.#remember());
		onKeys(this.#findField.element, { Enter: () => this.#jump(list.cursor) });
		this.#tasks.addEventListener('change', () => {
			step([...this.#calls.tasks.values()][this.#tasks.selectedIndex]);
			this.#remember();
		});
	}

	/**
	 * @param {number} way
	 * @param {(row: number) => boolean} test
	 */
	#seek(way, test) {
		return this.#calls.seek(this.#list.cursor, way, test);
	}

	/** @param {number} row */
	#jump(row) {
		if (row >= 0)
			this.#list.moveTo(row);
		this.#list.element.focus();
		this.#remember();
	}

	#firstRow() {
		return this.#flow.start === undefined ? 0 : this.#calls.rowOf(this.#flow.start);
	}

	#remember() {
		const call = String(this.#calls.at(this.#list.cursor).id);

		if (call === (this.#applied?.call ?? String(this.#calls.at(this.#firstRow()).id)))
			return;
		this.#applied = { ...this.#applied, call };
		amend({ call });
	}

	/** @param {string | undefined} find */
	#find(find) {
		amend({ find });
		const row = this.#isFound(this.#list.cursor) ? -1 : this.#seek(1, this.#isFound);

		if (row >= 0) {
			this.#list.moveTo(row);
			this.#remember();
		}
	}

	/** @param {number} row */
	#pick(row) {
		const { name, file, isMark } = this.#calls.kind(row);

		this.#remember();
		if (!isMark)
			this.#actions.pick({ name, file });
	}

	/** @param {string} object as it is shown: #3 or &init_net */
	#follow(object) {
		this.#remember();
		if (this.#actions.follow)
			this.#actions.follow(object.slice(1));
		else
			this.#find(object);
	}

	/** @param {number} row */
	#line(row) {
		const call = this.#calls.at(row);
		const line = callLine(call, () => this.#pick(row), object => this.#follow(object));

		line.classList.toggle('first', !this.#flow.areHits && row > 0 &&
			this.#calls.kind(row - 1).task !== call.task);
		line.classList.toggle('found', this.#isFound(row));
		return line;
	}

	#describe() {
		const row = this.#list.cursor, callers = [];

		if (!this.#calls.length)
			return;
		const call = this.#calls.at(row);

		for (let at = row; callers.length < MAX_CALLERS && (at = this.#calls.caller(at)) >= 0;)
			callers.unshift(at);
		this.#tasks.value = call.task;
		fill(this.#foot, ...callDescription(call,
			callers.map(at => button({ class: 'name' }, () => this.#jump(at), this.#calls.kind(at).name)),
			object => this.#follow(object)));
	}

	/** @param {boolean} showsErrors */
	#showMode(showsErrors) {
		const leaving = showsErrors ? this.#callPane : this.#errorPane;
		const takesFocus = document.activeElement === document.body || leaving.contains(document.activeElement);
		/** @type {(label: string, isErrors: boolean) => Node} */
		const mode = (label, isErrors) => button(
			{ 'data-key': `errors-${isErrors}`, 'aria-pressed': String(isErrors === showsErrors),
				'title': isErrors && 'Where the errors arose' },
			() => change({ errors: isErrors ? '' : undefined }), label);

		refill(this.#modes, mode(counted(this.#calls.length, 'call'), false),
			mode(this.#flow.isFlight ? 'errors' : counted(this.#flow.errors.length, 'error'), true));
		this.#callTools.hidden = this.#callPane.hidden = showsErrors;
		this.#errorPane.hidden = !showsErrors;
		if (takesFocus)
			(showsErrors ? this.#errorPane : this.#list.element).focus();
	}

	/** @param {State} state */
	update({ errors, call, find }) {
		const before = this.#applied;

		this.#applied = { errors, call, find };
		if (!before || errors !== before.errors)
			this.#showMode(errors !== undefined && !this.#flow.areHits);
		if (!before || find !== before.find) {
			this.#isFound = find ? this.#calls.matching(find) : () => false;
			this.#findField.show(find);
			fill(this.#found, find && `${grouped(this.#calls.count(this.#isFound))} found (n, N)`);
			this.#list.draw();
		}
		if (!before || call !== before.call || errors !== before.errors)
			this.#list.moveTo(call ? this.#calls.rowOf(Number(call)) : this.#firstRow());
	}
}
