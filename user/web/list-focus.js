// SPDX-License-Identifier: GPL-2.0-only
// Moves the keyboard's focus through the side panel's lists, and keeps it there when they change.

import { fill, onKeys } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * The rows' names and buttons, without those of a folded list of targets.
 * @param {Element} container
 */
function stopsIn(container) {
	return [...container.querySelectorAll('.name, summary, .more')].flatMap(stop =>
		stop instanceof HTMLElement && !stop.closest('details:not([open]) > ul') ? [stop] : []);
}

/** @param {HTMLElement} container gets the focus itself if it has no row */
export function focusFirstRow(container) {
	(stopsIn(container).at(0) ?? container).focus();
}

/**
 * Focuses the first row of the list with this title, or else of any list.
 * @param {HTMLElement} body
 * @param {string} title
 */
export function focusList(body, title) {
	const list = [...body.querySelectorAll('section')].find(section => section.ariaLabel === title);

	focusFirstRow(list ?? body);
}

/**
 * As fill(), but if the keyboard was in a list, it goes on in the new list of the same title.
 * @param {HTMLElement} body
 * @param {Child[]} children
 */
export function refillLists(body, children) {
	const active = body.matches(':focus-visible') ? body : body.querySelector(':focus-visible');
	const title = active?.closest('section')?.ariaLabel;

	fill(body, ...children);
	body.scrollTo(0, 0);
	if (active)
		focusList(body, title === 'Called by' ? title : 'Calls');
}

/** @param {HTMLElement} body */
export function listenToArrows(body) {
	const move = (/** @type {number} */ by) => {
		const stops = stopsIn(body);

		stops[stops.findIndex(stop => stop === document.activeElement) + by]?.focus();
	};

	onKeys(body, { ArrowDown: () => move(1), ArrowUp: () => move(-1) });
}
