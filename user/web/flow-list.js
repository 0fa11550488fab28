// SPDX-License-Identifier: GPL-2.0-only
// A list of any length with a cursor. Only the rows that are in view exist as elements.

import { fill, html, onKeys } from './dom.js';

const LINE_HEIGHT = 22;
/** Browsers limit an element's height, so in a longer list a pixel of scrolling covers more. */
const MAX_SCROLL_HEIGHT = 8e6;
/** How many rows stay in view beyond the cursor. */
const CURSOR_MARGIN = 3;

export class FlowList {
	element;
	cursor = 0;
	#length;
	#drawRow;
	#onMove;
	#lines = html('div', { class: 'lines' });
	#top = 0;
	/** The scroll position that #top stands for. */
	#scrolled = 0;
	/** The cursor moved while the list had no size, so it is not in view yet. */
	#isUnplaced = true;

	/**
	 * @param {number} length
	 * @param {(row: number) => HTMLElement} drawRow
	 * @param {() => void} onMove
	 */
	constructor(length, drawRow, onMove) {
		const extent = Math.min((length + 1) * LINE_HEIGHT, MAX_SCROLL_HEIGHT);

		this.#length = length;
		this.#drawRow = drawRow;
		this.#onMove = onMove;
		this.element = html('div', { 'class': 'scroll', 'tabindex': 0, 'role': 'listbox', 'data-key': 'calls',
			'aria-label': 'Calls in order', '--row': `${LINE_HEIGHT}px` },
		html('div', { 'class': 'extent', '--extent': `${extent}px` }, this.#lines));
		this.element.addEventListener('scroll', () => this.#onScroll());
		new ResizeObserver(() => this.#isUnplaced ? this.#reveal() : this.draw()).observe(this.element);
		onKeys(this.element, {
			ArrowUp: () => this.moveTo(this.cursor - 1),
			ArrowDown: () => this.moveTo(this.cursor + 1),
			PageUp: () => this.#turnPage(-this.#pageRows),
			PageDown: () => this.#turnPage(this.#pageRows),
			Home: () => this.moveTo(0),
			End: () => this.moveTo(length - 1),
		});
	}

	get #pageRows() {
		return Math.max(1, Math.floor(this.element.clientHeight / LINE_HEIGHT));
	}

	get #lastTop() {
		return Math.max(0, this.#length - this.#pageRows);
	}

	get #scrollRange() {
		return Math.max(1, this.element.scrollHeight - this.element.clientHeight);
	}

	/** @param {number} row */
	moveTo(row) {
		this.cursor = Math.max(0, Math.min(row, this.#length - 1));
		this.#onMove();
		this.#reveal();
	}

	/** @param {number} rows */
	#turnPage(rows) {
		this.#top += rows;
		this.moveTo(this.cursor + rows);
	}

	/** Scrolls as little as it takes after a step, and centres the cursor after a jump. */
	#reveal() {
		const rows = this.#pageRows, margin = Math.min(CURSOR_MARGIN, (rows - 1) >> 1);
		const near = Math.min(this.cursor - margin, Math.max(this.#top, this.cursor + margin + 1 - rows));
		const top = Math.abs(near - this.#top) > CURSOR_MARGIN ? this.cursor - (rows >> 1) : near;

		this.#isUnplaced = !this.element.clientHeight;
		if (this.#isUnplaced)
			return;
		this.#top = Math.max(0, Math.min(top, this.#lastTop));
		this.element.scrollTop = this.#top / (this.#lastTop || 1) * this.#scrollRange;
		this.#scrolled = this.element.scrollTop;
		this.draw();
	}

	#onScroll() {
		if (this.element.scrollTop === this.#scrolled)
			return;
		this.#scrolled = this.element.scrollTop;
		this.#top = Math.min(Math.round(this.#scrolled / this.#scrollRange * this.#lastTop), this.#lastTop);
		this.draw();
	}

	draw() {
		const lines = [];

		for (let row = this.#top; row < Math.min(this.#top + this.#pageRows + 1, this.#length); row++) {
			const line = this.#drawRow(row);

			line.id = `call-${row}`;
			line.role = 'option';
			line.ariaSelected = String(row === this.cursor);
			line.ariaPosInSet = String(row + 1);
			line.ariaSetSize = String(this.#length);
			// While capturing, so that a link in the row acts on the row that it is in.
			line.addEventListener('click', () => this.#pointAt(row), { capture: true });
			lines.push(line);
		}
		fill(this.#lines, ...lines);
		this.element.setAttribute('aria-activedescendant', `call-${this.cursor}`);
	}

	/** @param {number} row is not drawn anew, which would undo a selection of its text */
	#pointAt(row) {
		this.cursor = row;
		for (const line of this.#lines.children)
			line.ariaSelected = String(line.id === `call-${row}`);
		this.element.setAttribute('aria-activedescendant', `call-${row}`);
		this.#onMove();
	}
}
