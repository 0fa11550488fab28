// SPDX-License-Identifier: GPL-2.0-only
// Draws the largest rows of the per-function table as bars.

import { button, html } from './dom.js';
import { changeText, grouped, weightText } from './format.js';
import { functionIn } from './table.js';

/** @import { Heading, Named, Table } from './types.js' */

export const DEFAULT_BARS = 30;

/** @param {Table} table has the weight, or in a diff its change, in the first column */
function largestRows(table) {
	return table.rows.map(row => ({
		fn: functionIn(table, row, 'function'),
		value: Number(row[0]),
	})).filter(bar => bar.value).sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
}

/**
 * @param {Table} table
 * @param {Heading} heading
 * @param {number} limit
 * @param {(fn: Named) => void} pick
 * @param {Node[]} controls
 */
export function histogram(table, heading, limit, pick, ...controls) {
	const { isDiff, superlative, weight } = heading;
	const all = largestRows(table);
	const bars = all.slice(0, limit);
	const what = isDiff ? 'most changed' : superlative;

	return html('div', { class: 'histogram' },
		html('div', { class: 'tools' }, ...controls, html('span', { class: 'quiet' }, bars.length ?
			`The ${bars.length} ${what} of ${grouped(all.length)} functions` :
			`The selected functions have no ${isDiff ? 'change' : weight}.`)),
		html('div', { class: 'scroll' }, html('div', { class: 'bars' },
			...bars.flatMap(({ fn, value }) => [
				button({ class: 'name' }, () => pick(fn), fn.name),
				html('div', { class: 'track' },
					html('div', {
						'class': `bar ${!isDiff ? 'hot' : value > 0 ? 'more' : 'fewer'}`,
						'--share': Math.abs(value / bars[0].value),
					}),
					(isDiff ? changeText : weightText)(value, heading)),
				html('span', { class: 'quiet cut' }, fn.file),
			]))));
}
