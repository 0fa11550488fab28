// SPDX-License-Identifier: GPL-2.0-only
// Shows a report as a table that sorts by any column. Rows are created as they scroll into view.

import { TextField, button, fill, html, refill } from './dom.js';
import { changeText, containsText, counted, grouped, weightText } from './format.js';
import { amend, forget, queryOf } from './state.js';

/** @import { Child } from './dom.js' */
/** @import { State } from './state.js' */
/** @import { Cell, Column, Named, Table } from './types.js' */
/**
 * @typedef {object} TableActions
 * @property {(fn: Named) => void} pick
 * @property {(part: string) => void} [enter] a file, or a directory with a slash at its end
 */

const ROW_HEIGHT = 24;
/** How many rows are made beyond those that have scrolled out of view. */
const ROWS_AHEAD = 240;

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
	const files = /** @type {Record<string, string>} */ (/** @type {unknown} */ (row.at(-1)));
	const file = files[name] ?? cellOf(table, row, FILE_COLUMNS[name]);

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
	if (type === 'number')
		return String(cell);
	return (type.startsWith('signed') ? changeText : weightText)(cell, { isTime: type.endsWith('time') });
}

/**
 * Returns the comparison of rows that --sort means, or null if there is no such column.
 * @param {Column[]} columns
 * @param {string} sort
 */
function orderOf(columns, sort) {
	const [, minus, name, bySize] = /^(-?)(.*?)(-abs)?$/s.exec(sort) ?? [];
	const by = columns.findIndex(column => column.name === name &&
		(!bySize || column.type.startsWith('signed')));
	const direction = minus ? -1 : 1;

	return by < 0 ? null : (/** @type {Cell[]} */ first, /** @type {Cell[]} */ second) => {
		const [a, b] = [first[by], second[by]].map(cell => bySize ? Math.abs(Number(cell)) : cell);

		// Empty cells come last in both directions.
		if (a === null || b === null)
			return Number(a === null) - Number(b === null);
		return a < b ? -direction : a > b ? direction : 0;
	};
}

export class TableView {
	element;
	#table;
	#actions;
	/** The indexes of the columns that are not entirely empty. */
	#shown;
	#head = html('tr');
	#body = html('tbody');
	/** Takes up the room of the rows that are not made yet, so that the scroll bar is true. */
	#rest = html('div');
	#scroller = html('div', { 'class': 'scroll', 'tabindex': 0, 'aria-label': 'Table' },
		html('table', { class: 'report' }, html('thead', {}, this.#head), this.#body), this.#rest);
	#total = html('span', { class: 'quiet' });
	#filter = new TextField('Only rows with', grep => amend({ grep }));
	/** @type {string | null} */
	#choice = null;
	/** @type {Cell[][]} */
	#rows = [];

	/**
	 * @param {Table} table
	 * @param {TableActions} actions
	 * @param {Child[]} controls
	 */
	constructor(table, actions, ...controls) {
		this.#table = table;
		this.#actions = actions;
		this.#shown = [...table.columns.keys()].filter(i => table.rows.some(row => row[i] !== null));
		this.element = html('div', { 'class': 'table', '--row': `${ROW_HEIGHT}px` },
			html('div', { class: 'tools' }, ...controls, this.#filter.element, this.#total),
			this.#scroller);
		this.#scroller.addEventListener('scroll', () => this.#addRows());
	}

	/**
	 * Applies --sort and --grep, as user/report/row-choice.c does.
	 * @param {State} state
	 */
	update({ sort, grep }) {
		const { columns, rows } = this.#table;
		const order = sort === undefined ? null : orderOf(columns, sort);

		if (this.#choice === queryOf({ sort, grep }))
			return;
		this.#choice = queryOf({ sort, grep });
		this.#rows = rows.filter(row => !grep ||
			row.some(cell => typeof cell === 'string' && containsText(cell, grep)));
		if (order)
			this.#rows.sort(order);
		else if (sort !== undefined)
			forget('sort');
		this.#filter.show(grep);
		refill(this.#head, ...this.#shown.map(i => this.#header(columns[i], sort)));
		fill(this.#total, grep && `${grouped(this.#rows.length)} of `, counted(rows.length, 'row'));
		fill(this.#body);
		this.#scroller.scrollTop = 0;
		this.#addRows();
	}

	/**
	 * @param {Column} column
	 * @param {string | undefined} sort
	 */
	#header({ name, title, type }, sort) {
		const [first, second] = type === 'text' ? [name, `-${name}`] : [`-${name}`, name];
		const order = sort === name ? 'ascending' : sort === `-${name}` && 'descending';

		return html('th', { 'class': type, 'aria-sort': order },
			button({ 'data-key': name }, () => amend({ sort: sort === first ? second : first }),
				title.replace('_', ' ')));
	}

	#addRows() {
		const from = this.#body.rows.length;
		const passed = Math.floor(this.#scroller.scrollTop / ROW_HEIGHT);

		if (from < passed + ROWS_AHEAD / 2)
			for (const row of this.#rows.slice(from, passed + ROWS_AHEAD))
				this.#body.append(html('tr', {}, ...this.#shown.map(i =>
					html('td', { class: this.#table.columns[i].type }, this.#content(row, i)))));
		this.#rest.style.height = `${(this.#rows.length - this.#body.rows.length) * ROW_HEIGHT}px`;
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
