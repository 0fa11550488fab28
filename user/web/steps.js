// SPDX-License-Identifier: GPL-2.0-only
// The user's actions on a function or a directory, each as a function from state to state.

import { FOCUS_KEYS, without } from './state.js';

/** @import { State } from './state.js' */
/** @import { Named } from './types.js' */

/** @type {Set<string>} */
const sharedNames = new Set();

/** @param {Named[]} functions all of the recording's, to find names that occur twice */
export function learnNames(functions) {
	const seen = new Set();

	for (const { name } of functions)
		(seen.has(name) ? sharedNames : seen).add(name);
}

/**
 * Escapes a name for an option's comma-separated list of globs.
 * @param {string} name
 */
export function literal(name) {
	return name.replace(/[*?[\\]/g, '\\$&').replace(/,|^ | $/g, '?');
}

/** @param {string | undefined} list */
export function itemsOf(list) {
	return list ? list.split(',') : [];
}

/**
 * @param {string | undefined} list
 * @param {string} item
 */
export function toggled(list, item) {
	const items = itemsOf(list);

	return (items.includes(item) ? items.filter(other => other !== item) : [...items, item])
		.join(',') || undefined;
}

/**
 * Returns the state keys that show a function in the side panel, or none for null.
 * @param {Named | null} fn
 * @returns {State}
 */
export function pointAt(fn) {
	return { at: fn?.name, in: (fn && sharedNames.has(fn.name) && fn.file) || undefined };
}

/**
 * @param {State} state
 * @param {Named} fn
 * @param {State} selection
 * @returns {State}
 */
function refocused(state, fn, selection) {
	const hide = itemsOf(state.hide).filter(item => item !== literal(fn.name)).join(',');

	return {
		...without(state, FOCUS_KEYS),
		view: 'graph',
		...selection,
		hide: hide || undefined,
		inline: fn.inlined ? '' : state.inline,
		...pointAt(fn),
	};
}

/** @param {Named} fn */
export function focusOn(fn) {
	return (/** @type {State} */ state) =>
		refocused(state, fn, { function: literal(fn.name), filter: pointAt(fn).in });
}

/**
 * @param {Named} fn
 * @param {'under' | 'above'} way
 */
export function reach(fn, way) {
	return (/** @type {State} */ state) => refocused(state, fn, {
		[way]: literal(fn.name),
		view: state.view === 'overview' ? 'graph' : state.view,
	});
}

/**
 * @param {Named} from
 * @param {Named} to
 */
export function pathsBetween(from, to) {
	return (/** @type {State} */ state) => ({
		...refocused(state, from, { under: literal(from.name), above: literal(to.name) }),
		...to.inlined && { inline: '' },
	});
}

/**
 * @param {Named} fn
 * @param {'callers' | 'callees'} side
 */
export function expand(fn, side) {
	return (/** @type {State} */ state) =>
		({ ...state, view: 'graph', [side]: toggled(state[side], literal(fn.name)) });
}

/** @param {Named} fn */
export function hide(fn) {
	return (/** @type {State} */ state) =>
		({ ...state, hide: toggled(state.hide, literal(fn.name)), ...pointAt(null) });
}

/**
 * A directory opens as an overview; a file or a module, as the graph of its functions.
 * @param {string} part "net/ipv4/", "net/socket.c" or "[module]"
 */
export function enter(part) {
	return (/** @type {State} */ state) => {
		const module = /^\[(.*)\]$/.exec(part)?.[1];
		const next = { ...state, view: 'graph', nodes: undefined, ...pointAt(null) };

		if (part.endsWith('/'))
			return { ...next, view: 'overview', overview: part };
		return module ? { ...next, module: literal(module) } : { ...next, filter: `/${part}` };
	};
}
