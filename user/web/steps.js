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
function literal(name) {
	return name.replace(/[*?[\\,]/g, '\\$&').replace(/^ | $/g, '?');
}

/** @param {string | undefined} list */
export function itemsOf(list) {
	return list ? list.split(/(?<!\\),/) : [];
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
 * Names just this function in an option's list: as NAME@FILE if another has the same name.
 * @param {Named} fn
 */
export function itemFor(fn) {
	const file = pointAt(fn).in;

	return literal(fn.name) + (file ? `@${file.replaceAll(',', '\\,')}` : '');
}

/**
 * @param {State} state
 * @param {Named} fn
 * @param {State} selection
 * @returns {State}
 */
function refocused(state, fn, selection) {
	const hide = itemsOf(state.hide).filter(item => item !== itemFor(fn)).join(',');

	return {
		...without(state, [...FOCUS_KEYS, 'overview']),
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
		refocused(state, fn, { function: itemFor(fn) });
}

/**
 * @param {Named} fn
 * @param {'under' | 'above'} way
 */
export function reach(fn, way) {
	return (/** @type {State} */ state) => refocused(state, fn, {
		[way]: itemFor(fn),
		view: state.view === 'overview' ? 'graph' : state.view,
	});
}

/**
 * @param {Named} from
 * @param {Named} to
 */
export function pathsBetween(from, to) {
	return (/** @type {State} */ state) => ({
		...refocused(state, from, { under: itemFor(from), above: itemFor(to) }),
		...to.inlined && { inline: '' },
	});
}

/**
 * @param {Named} fn
 * @param {'callers' | 'callees'} side
 */
export function expand(fn, side) {
	return (/** @type {State} */ state) =>
		({ ...state, view: 'graph', [side]: toggled(state[side], itemFor(fn)) });
}

/** @param {Named} fn */
export function hide(fn) {
	return (/** @type {State} */ state) =>
		({ ...state, hide: toggled(state.hide, itemFor(fn)), ...pointAt(null) });
}

/**
 * Returns the directory, with a slash at its end, or the file that --filter names exactly; or ''.
 * @param {State} state
 */
export function placeOf({ filter }) {
	return filter?.startsWith('./') && itemsOf(filter).length === 1 ? filter.slice(2).replaceAll('\\,', ',') : '';
}

/**
 * Returns the value of --filter for a directory or a file.
 * @param {string} path
 */
export function filterFor(path) {
	const place = path.replace(/^\.?\/+/, '');

	return place ? `./${place.replaceAll(',', '\\,')}` : undefined;
}

/**
 * Selects a directory, in the overview; or a file or a module, in the graph of its functions.
 * @param {string} part "net/ipv4/", "net/socket.c" or "[module]"
 * @param {boolean} isNeighbour it has no selected function, so the choice of functions must go
 */
export function enter(part, isNeighbour = false) {
	return (/** @type {State} */ state) => {
		const module = /^\[(.*)\]$/.exec(part)?.[1];
		const next = {
			...without(state, ['filter', 'overview', 'inside', 'callers', 'callees',
				...isNeighbour ? ['function', 'module'] : []]),
			view: part.endsWith('/') ? 'overview' : 'graph',
			...pointAt(null),
		};

		if (module)
			return { ...next, module: module === 'unknown' ? part : literal(module) };
		return { ...next, filter: filterFor(part) };
	};
}
