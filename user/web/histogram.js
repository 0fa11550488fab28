// SPDX-License-Identifier: GPL-2.0-only
// Draws the largest rows of the per-function table as bars.

import { button, html } from './dom.js';
import { grouped, signed } from './format.js';
import { cellOf, functionIn } from './table.js';

/** @import { Heading, Named, Table } from './types.js' */

export const DEFAULT_BARS = 30;

/**
 * @param {Table} table
 * @param {boolean} isDiff
 */
function largestRows(table, isDiff) {
	return table.rows.map(row => ({
		fn: functionIn(table, row, 'function'),
		value: Number(cellOf(table, row, isDiff ? 'change' : 'calls')),
	})).filter(bar => bar.value).sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
}

/**
 * @param {Table} table
 * @param {Heading} heading
 * @param {number} limit
 * @param {(fn: Named) => void} pick
 * @param {Node[]} controls
 */
export function histogram(table, { isDiff, unit }, limit, pick, ...controls) {
	const all = largestRows(table, isDiff);
	const bars = all.slice(0, limit);
	const what = isDiff ? 'most changed' : unit === 'call' ? 'most-called' : 'most-sampled';

	return html('div', { class: 'histogram' },
		html('div', { class: 'tools' }, ...controls, html('span', { class: 'quiet' }, bars.length ?
			`The ${bars.length} ${what} of ${grouped(all.length)} functions` :
			`No ${unit} of the selected functions was counted.`)),
		html('div', { class: 'scroll' }, html('div', { class: 'bars' },
			...bars.flatMap(({ fn, value }) => [
				button({ class: 'name' }, () => pick(fn), fn.name),
				html('div', { class: 'track' },
					html('div', {
						'class': `bar ${!isDiff ? 'hot' : value > 0 ? 'more' : 'fewer'}`,
						'--share': Math.abs(value / bars[0].value),
					}),
					isDiff ? signed(value) : grouped(value)),
				html('span', { class: 'quiet cut' }, fn.file),
			]))));
}
