// SPDX-License-Identifier: GPL-2.0-only
// The side panel: details of the selected function, or else a list of the picture's boxes.

import { Line, ask, messageOf } from './ask.js';
import { barRow, callLists, section } from './calls.js';
import { button, fill, html, refill } from './dom.js';
import { amountText, counted, countsText, inclusiveText } from './format.js';
import { focusList, listenToArrows, refillLists } from './list-focus.js';
import { allNames } from './names.js';
import { retryButton, sentence } from './notices.js';
import { sourceView } from './source.js';
import { amend, currentState, go, link, only, selectionOf } from './state.js';
import { enter, expand, focusOn, hide, itemFor, itemsOf, pathsBetween, pointAt, reach } from './steps.js';
import { xref } from './xref.js';

/** @import { Question } from './ask.js' */
/** @import { Child } from './dom.js' */
/** @import { Search } from './search.js' */
/** @import { State } from './state.js' */
/** @import { About, Detail, Heading, Listing, Named, Sketch } from './types.js' */

/**
 * @typedef {object} Action
 * @property {string} key
 * @property {string} label
 * @property {string} help
 * @property {string} [list] the list option in which the action toggles the function
 * @property {(fn: Named, search: Search) => void} act
 */

/** @type {Action[]} */
export const ACTIONS = [
	{ key: 'f', label: 'Focus', help: 'only it, its callers and its callees',
		act: fn => take(focusOn(fn)) },
	{ key: 'a', label: 'Above', help: 'all that leads to it',
		act: fn => take(reach(fn, 'above')) },
	{ key: 'u', label: 'Under', help: 'all that it leads to',
		act: fn => take(reach(fn, 'under')) },
	{ key: 'p', label: 'Paths to…', help: 'the paths from it to another function',
		act: (fn, search) => search.open(`Paths from ${fn.name} to…`,
			other => take(pathsBetween(fn, other))) },
	{ key: '[', label: '+ Callers', help: 'add its callers to the picture', list: 'callers',
		act: fn => take(expand(fn, 'callers')) },
	{ key: ']', label: '+ Callees', help: 'add its callees to the picture', list: 'callees',
		act: fn => take(expand(fn, 'callees')) },
	{ key: 'h', label: 'Hide', help: 'leave it out', act: fn => take(hide(fn)) },
];

/** @param {(state: State) => State} step */
export function take(step) {
	go(step(currentState()));
}

/**
 * @param {Sketch & Heading} sketch
 * @param {string} dir
 */
export function partList(sketch, dir) {
	const { parts } = sketch;
	const prefix = dir.replace(/^\/+/, '');

	return [
		html('p', { class: 'quiet' }, 'Click a box or a name to go from directory to file to function.'),
		section(prefix ? 'In this directory' : 'Subsystems', parts, part =>
			barRow('li', part, parts, sketch,
				link(enter(part.name), { class: 'name cut' }, part.name.slice(prefix.length)),
				html('span', { class: 'xref' }, counted(part.functions, 'function')))),
	];
}

/** @param {Sketch & Heading} sketch */
export function boxList(sketch) {
	const { boxes } = sketch;

	return [
		html('p', { class: 'quiet' },
			'Click a function for its calls and its source; double-click to focus on it.'),
		section('In the picture', boxes, fn => barRow('li', fn, boxes, sketch,
			button({ class: 'name cut', title: fn.file }, () => amend(pointAt(fn)), fn.name))),
	];
}

/** @param {Detail & Heading} detail */
function summaryOf(detail) {
	const { calls, before, inclusive, hosts, goal, isGoal } = detail;

	return html('p', { class: 'summary' }, [
		calls || before ? countsText(detail, detail, amountText) : !hosts && `No ${detail.weight} counted`,
		(goal ? inclusive > 0 && !isGoal : inclusive > calls) && inclusiveText(inclusive, detail),
		hosts && `inlined into ${counted(hosts, 'function')}`,
	].filter(Boolean).join(' · '));
}

export class Panel {
	#element;
	#about;
	#search;
	#line = new Line();
	#head = html('div', { class: 'head' });
	#body = html('div', { class: 'body scroll', tabindex: -1 });
	/** @type {Child[] | undefined} what the body shows in place of a function */
	#otherwise;
	/** @type {Named | null} */
	#fn = null;
	/** @type {(Detail & Heading) | null} */
	#detail = null;

	/**
	 * @param {HTMLElement} element
	 * @param {About} about
	 * @param {Search} search
	 */
	constructor(element, about, search) {
		this.#element = fill(element, this.#head, this.#body);
		this.#about = about;
		this.#search = search;
		listenToArrows(this.#body);
	}

	/** @param {string} title */
	focusList(title) {
		focusList(this.#body, title);
	}

	/** @param {Action} action */
	act(action) {
		if (this.#fn)
			action.act(this.#detail ?? this.#fn, this.#search);
	}

	/**
	 * @param {State} state
	 * @param {Child[] | undefined} otherwise what to show if the state names no function
	 */
	update(state, otherwise) {
		this.#element.hidden = !state.at && !otherwise;
		this.#element.classList.toggle('wide', Boolean(state.at) && state.tab === 'source');
		if (state.at !== this.#fn?.name || state.in !== this.#fn?.file)
			this.#detail = null;
		this.#fn = state.at ? { name: state.at, file: state.in } : null;
		this.#drawHead();
		if (this.#fn) {
			this.#otherwise = undefined;
			this.#load(state);
			return;
		}
		this.#line.drop();
		this.#element.ariaBusy = 'false';
		if (otherwise !== this.#otherwise || !otherwise)
			refillLists(this.#body, otherwise ?? []);
		this.#otherwise = otherwise;
	}

	/** @param {State} state */
	async #load(state) {
		/** @type {Question[]} */
		const questions = [['function.json', { ...selectionOf(state), ...only(state, ['at', 'in']) }]];

		if (state.tab === 'source')
			questions.push(['source.json', questions[0][1]]);
		const signal = this.#line.take(...questions);

		if (!signal)
			return;
		this.#element.ariaBusy = 'true';
		try {
			/** @type {[Detail & Heading, (Listing & Heading) | undefined, unknown]} */
			const [detail, listing] = await Promise.all([ask(questions[0], signal),
				questions[1] && ask(questions[1], signal), allNames()]);

			signal.throwIfAborted();
			this.#drawBody(detail, listing);
		} catch (error) {
			if (signal.aborted)
				return;
			this.#line.drop();
			this.#detail = null;
			this.#drawHead();
			refillLists(this.#body,
				[html('p', { class: 'quiet' }, sentence(messageOf(error))), retryButton()]);
		}
		this.#element.ariaBusy = 'false';
	}

	/**
	 * @param {Detail & Heading} detail
	 * @param {(Listing & Heading) | undefined} listing
	 */
	#drawBody(detail, listing) {
		const { kernel } = this.#about;
		const error = detail.error ?? listing?.error;

		this.#detail = detail.error ? null : detail;
		this.#drawHead();
		if (error)
			refillLists(this.#body, [html('p', { class: 'quiet' }, error)]);
		else
			refillLists(this.#body, listing ? sourceView(listing, kernel) : callLists(detail, kernel));
	}

	#drawHead() {
		const state = currentState();
		const fn = this.#fn, detail = this.#detail;
		const isIn = (/** @type {string} */ list) => fn && itemsOf(state[list]).includes(itemFor(detail ?? fn));

		this.#head.hidden = !fn;
		if (!fn)
			return;
		refill(this.#head,
			html('div', { class: 'title' }, html('h2', {}, fn.name),
				button({ 'class': 'plain', 'aria-label': 'Close the panel', 'title': 'Close (Esc)' },
					() => amend(pointAt(null)), '✕')),
			html('p', { class: 'where' },
				detail?.file && xref(this.#about.kernel, detail, `${detail.file}:${detail.line}`),
				detail?.module && detail.module !== 'vmlinux' && ` [${detail.module}]`),
			detail ? summaryOf(detail) : html('p', { class: 'summary' }),
			html('div', { class: 'actions' }, ...ACTIONS.map(action => button({
				'data-key': action.key,
				'title': `${action.help} (${action.key})`,
				'aria-pressed': action.list && String(isIn(action.list)),
			}, () => this.act(action), action.label))),
			html('nav', { class: 'tabs' }, ...['calls', 'source'].map(tab => button({
				'data-key': tab,
				'aria-current': (state.tab ?? 'calls') === tab && 'page',
			}, () => amend({ tab: tab === 'source' ? tab : undefined }),
			tab === 'source' ? 'Source' : 'Calls'))));
	}
}
