// SPDX-License-Identifier: GPL-2.0-only
// The page's state is its address. Most parameters are command-line options of kmag.

import { html } from './dom.js';

/** @import { Attributes, Child } from './dom.js' */
/** @typedef {Readonly<Record<string, string | undefined>>} State a flag has the value '' */

const PAGE_KEYS = ['view', 'at', 'in', 'tab', 'call', 'find'];
const VIEW_KEYS = ['overview', 'parts', 'nodes', 'cluster', 'callers', 'callees', 'by', 'sort', 'grep',
	'bars', 'zoom', 'highlight', 'errors', 'object'];

/** The options that select functions. Other options select among those functions' calls. */
export const FOCUS_KEYS = ['filter', 'function', 'module', 'under', 'above', 'depth', 'inside',
	'indirect', 'callers', 'callees'];

/** @type {() => void} */
let listener = () => {};
/** @type {'search' | 'hash'} */
let statePart = 'search';

/** For a saved file, whose query string is the business of whatever serves it. */
export function keepStateInFragment() {
	statePart = 'hash';
}

/** @returns {State} */
export function currentState() {
	const parameters = new URLSearchParams(location[statePart].slice(1));

	return Object.fromEntries([...parameters.keys()].map(
		key => [key, parameters.getAll(key).filter(Boolean).join(',')]));
}

/** @param {State} state */
export function queryOf(state) {
	const encode = (/** @type {string} */ text) =>
		encodeURIComponent(text).replace(/%2C|%2F|%40/g, decodeURIComponent);

	return Object.entries(state).flatMap(([key, value]) => value === undefined ? [] :
		[encode(key) + (value && `=${encode(value)}`)]).join('&');
}

/**
 * @param {State} state
 * @param {string[]} keys
 * @returns {State}
 */
export function only(state, keys) {
	return Object.fromEntries(Object.entries(state).filter(([key]) => keys.includes(key)));
}

/**
 * @param {State} state
 * @param {string[]} keys
 * @returns {State}
 */
export function without(state, keys) {
	return Object.fromEntries(Object.entries(state).filter(([key]) => !keys.includes(key)));
}

/** @param {State} state */
export function selectionOf(state) {
	return without(state, [...PAGE_KEYS, ...VIEW_KEYS]);
}

/** @param {State} state */
function addressOf(state) {
	const now = currentState();
	// "zoom" names a frame by its rank in width, which means another frame in another selection.
	const same = queryOf(selectionOf(state)) === queryOf(selectionOf(now));

	return (statePart === 'hash' ? '#' : '?') + queryOf(same ? state : without(state, ['zoom']));
}

/** @param {State} state becomes a new entry in the browser's history */
export function go(state) {
	if (addressOf(state) !== addressOf(currentState()))
		history.pushState('visited', '', addressOf(state));
	listener();
}

/** @param {State} changes */
export function change(changes) {
	go({ ...currentState(), ...changes });
}

/** @param {State} changes are applied without a new history entry */
export function amend(changes) {
	history.replaceState('visited', '', addressOf({ ...currentState(), ...changes }));
	listener();
}

/** @param {string} key is taken out of the address, once the running update has ended */
export function forget(key) {
	queueMicrotask(() => amend({ [key]: undefined }));
}

/**
 * A link to the state that step() returns. It has an href, so it can open in a new tab too.
 * @param {(state: State) => State} step
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function link(step, attributes, ...children) {
	const element = html('a', { href: addressOf(step(currentState())), ...attributes }, ...children);

	element.addEventListener('click', event => {
		if (event.ctrlKey || event.metaKey || event.shiftKey)
			return;
		event.preventDefault();
		go(step(currentState()));
	});
	return element;
}

/** @param {() => void} callback */
export function onState(callback) {
	listener = callback;
	window.addEventListener('popstate', callback);
}
