// SPDX-License-Identifier: GPL-2.0-only
// Shows a report as a table that sorts by any column. Rows are created as they scroll into view.

import { button, fill, html, refill } from './dom.js';
import { counted, grouped, signed } from './format.js';

/** @import { Cell, Column, Named, Table } from './types.js' */
/**
 * @typedef {object} TableActions
 * @property {(fn: Named) => void} pick
 * @property {(sort: string) => void} sort by a column's name, with a leading "-" for descending
 * @property {(part: string) => void} [enter] a file, or a directory with a slash at its end
 */

const ROWS_AT_ONCE = 150;

/**
 * Maps each column that names a function to the column with that function's file.
 * @type {Record<string, string | undefined>}
 */
const FILE_COLUMNS = { function: 'file', caller: 'caller_file', callee: 'callee_file' };

/**
 * @param {Table} table
 * @param {Cell[]} row
 * @param {string | undefined} name
 * @returns {Cell | undefined}
 */
export function cellOf(table, row, name) {
	return row[table.columns.findIndex(column => column.name === name)];
}

/**
 * @param {Table} table
 * @param {Cell[]} row
 * @param {string} name of the column
 * @returns {Named}
 */
export function functionIn(table, row, name) {
	const file = cellOf(table, row, FILE_COLUMNS[name]);

	return { name: String(cellOf(table, row, name)), file: file ? String(file) : null };
}

/**
 * @param {Cell} cell
 * @param {Column} column
 */
function cellText(cell, { type }) {
	if (typeof cell !== 'number')
		return cell ?? '';
	if (type === 'percent')
		return `${cell.toFixed(1)}%`;
	return type === 'count' ? grouped(cell) : type === 'signed' ? signed(cell) : String(cell);
}

/**
 * Compares cells for sorting. Empty cells come last in both directions.
 * @param {Cell} a
 * @param {Cell} b
 * @param {number} direction
 */
function compareCells(a, b, direction) {
	if (a === null || b === null)
		return Number(a === null) - Number(b === null);
	return a < b ? -direction : a > b ? direction : 0;
}

export class TableView {
	element;
	#table;
	#actions;
	/** The indexes of the columns that are not entirely empty. */
	#shown;
	#head = html('tr');
	#body = html('tbody');
	#total = html('span', { class: 'quiet' });
	#filter = html('input', { 'type': 'search', 'placeholder': 'Only rows with…',
		'aria-label': 'Only rows with' });
	/** @type {string | null} */
	#sort = null;
	/** @type {Cell[][]} */
	#rows = [];

	/**
	 * @param {Table} table
	 * @param {TableActions} actions
	 * @param {Node[]} controls
	 */
	constructor(table, actions, ...controls) {
		const end = html('div', { class: 'end' });
		const scroller = html('div', { class: 'scroll' },
			html('table', { class: 'report' }, html('thead', {}, this.#head), this.#body), end);

		this.#table = table;
		this.#actions = actions;
		this.#shown = [...table.columns.keys()].filter(i => table.rows.some(row => row[i] !== null));
		this.element = html('div', { class: 'table' },
			html('div', { class: 'tools' }, ...controls, this.#filter, this.#total), scroller);
		this.#filter.addEventListener('input', () => this.#arrange());
		new IntersectionObserver(entries => entries.at(-1)?.isIntersecting && this.#addRows(),
			{ root: scroller, rootMargin: '600px' }).observe(end);
	}

	/** @param {string} sort as in TableActions, or '' for the server's order */
	sortBy(sort) {
		if (sort === this.#sort)
			return;
		this.#sort = sort;
		refill(this.#head, ...this.#shown.map(i => this.#header(this.#table.columns[i])));
		this.#arrange();
	}

	/** @param {string} text only rows that contain it are shown */
	keep(text) {
		this.#filter.value = text;
		this.#arrange();
	}

	/** @param {Column} column */
	#header({ name, type }) {
		const [first, second] = type === 'text' ? [name, `-${name}`] : [`-${name}`, name];
		const order = this.#sort === name ? 'ascending' : this.#sort === `-${name}` && 'descending';

		return html('th', { 'class': type, 'aria-sort': order },
			button({ 'data-key': name },
				() => this.#actions.sort(this.#sort === first ? second : first),
				name.replace('_', ' ')));
	}

	#arrange() {
		const { columns, rows } = this.#table;
		const wanted = this.#filter.value.trim().toLowerCase();
		const sort = this.#sort ?? '';
		const by = columns.findIndex(({ name }) => name === sort.replace(/^-/, ''));

		this.#rows = rows.filter(row => !wanted ||
			row.some(cell => typeof cell === 'string' && cell.toLowerCase().includes(wanted)));
		if (by >= 0)
			this.#rows.sort((a, b) => compareCells(a[by], b[by], sort.startsWith('-') ? -1 : 1));
		fill(this.#total, wanted && `${grouped(this.#rows.length)} of `, counted(rows.length, 'row'));
		fill(this.#body);
		this.#addRows();
	}

	#addRows() {
		const from = this.#body.rows.length;

		this.#body.append(...this.#rows.slice(from, from + ROWS_AT_ONCE).map(row =>
			html('tr', {}, ...this.#shown.map(i =>
				html('td', { class: this.#table.columns[i].type }, this.#content(row, i))))));
	}

	/**
	 * @param {Cell[]} row
	 * @param {number} index
	 */
	#content(row, index) {
		const column = this.#table.columns[index];
		const text = cellText(row[index], column);
		const { pick, enter } = this.#actions;

		if (text && FILE_COLUMNS[column.name])
			return button({ class: 'name' },
				() => pick(functionIn(this.#table, row, column.name)), text);
		if (text && enter && (column.name === 'file' || column.name === 'dir'))
			return button({ class: 'path' },
				() => enter(column.name === 'dir' ? `${text}/` : text), text);
		return text;
	}
}
