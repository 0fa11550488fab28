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

/**
 * Three digits and a unit, as latency_text() in user/util/text.h.
 * @param {number} ns
 */
export function timeText(ns) {
	const units = ['ns', 'µs', 'ms', 's'];
	let value = ns, unit = 0;

	for (; value >= 999.5 && unit + 1 < units.length; unit++)
		value /= 1000;
	return `${value.toFixed(unit && Number(value < 99.95) + Number(value < 9.995))} ${units[unit]}`;
}

/**
 * A number in the weight of the heading: "1,234" or "2.50 ms".
 * @param {number} n
 * @param {{isTime: boolean}} heading
 */
export function weightText(n, { isTime }) {
	return isTime ? timeText(n) : grouped(n);
}

/**
 * @param {number} n
 * @param {{isTime: boolean}} heading
 */
export function changeText(n, heading) {
	return (n < 0 ? '−' : '+') + weightText(Math.abs(n), heading);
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
 * "1,234 calls" or "2.50 ms".
 * @param {number} n
 * @param {Heading} heading
 */
export function amountText(n, { isTime, unit }) {
	return isTime ? timeText(n) : counted(n, unit);
}

/**
 * @param {Counts} counts
 * @param {Heading} heading
 * @param {(n: number, heading: Heading) => string} lastText
 */
export function countsText({ calls, before }, heading, lastText = weightText) {
	return (heading.isDiff && calls !== before ? `${weightText(before, heading)} → ` : '') +
		lastText(calls, heading);
}

/**
 * Says what an inclusive number is. With --above, it adds up only the functions named there.
 * @param {number} n
 * @param {Heading} heading
 */
export function inclusiveText(n, heading) {
	const { goal, isTime } = heading;

	return goal ? `leads to ${amountText(n, heading)} ${isTime ? 'in' : 'of'} ${goal}` :
		`${amountText(n, heading)} in it and beneath it`;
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
