// SPDX-License-Identifier: GPL-2.0-only
// Formats numbers as kmag's text output does, whatever the browser's language.

/** @import { Counts, Heading } from './types.js' */

const GROUPED = new Intl.NumberFormat('en-US');
const SHORT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** @param {number} n */
export function grouped(n) {
	return GROUPED.format(n);
}

/** @param {number} n */
export function compact(n) {
	return SHORT.format(n).replace('K', 'k').replace('B', 'G');
}

/** @param {number} n */
export function abbreviated(n) {
	return n < 10000 ? grouped(n) : compact(n);
}

/** @param {number} n */
export function signed(n) {
	return (n < 0 ? '−' : '+') + grouped(Math.abs(n));
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
	const share = 100 * part / (whole || 1);

	return share > 0 && share < 0.1 ? '<0.1%' : `${Number(share.toFixed(1))}%`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function counted(n, noun) {
	return `${grouped(n)} ${noun}${n === 1 ? '' : 's'}`;
}

/**
 * @param {Counts} counts
 * @param {Heading} heading
 */
export function countsText({ calls, before }, { isDiff }) {
	return isDiff && calls !== before ? `${grouped(before)} → ${grouped(calls)}` : grouped(calls);
}

/**
 * Does the text contain the wanted part? As in strcasestr(), only ASCII letters have a case.
 * @param {string} text
 * @param {string} wanted
 */
export function containsText(text, wanted) {
	return lowered(text).includes(lowered(wanted));
}

/** @param {string} text */
function lowered(text) {
	return text.replace(/[A-Z]+/g, letters => letters.toLowerCase());
}

/** @param {number} color as 0xRRGGBB */
export function cssColor(color) {
	return `#${color.toString(16).padStart(6, '0')}`;
}
