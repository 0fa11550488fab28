// SPDX-License-Identifier: GPL-2.0-only
// The control for selecting a time range on a chart: drag to create, move or resize it.

import { onKeys, svg } from './dom.js';

/** @typedef {[from: number, to: number]} Span in seconds */
/**
 * @typedef {object} Axis
 * @property {number} end in seconds
 * @property {number} step
 * @property {number} width in pixels
 * @property {number} height
 */

const GRIP_WIDTH = 10;

/** @type {Record<string, number | undefined>} */
const SECONDS = { '': 1, 's': 1, 'ms': 1e-3, 'us': 1e-6, 'm': 60, 'min': 60, 'h': 3600 };

/**
 * @param {string | undefined} text in the syntax of --time
 * @param {number} end
 * @returns {Span | null}
 */
export function parseSpan(text, end) {
	const [from, to] = (text ?? '').split('..').map(side => {
		const [, number, unit] = /^([\d.]*)(.*)$/.exec(side) ?? [];

		return parseFloat(number) * (SECONDS[unit] ?? NaN);
	});

	return text ? [Math.min(from || 0, end), Math.min(to || end, end)] : null;
}

/** @param {Span} span */
export function spanText(span) {
	return span.map(seconds => `${Number(seconds.toFixed(6))}s`).join('..');
}

export class RangeControl {
	element;
	/** @type {Axis} */
	#axis = { end: 1, step: 1, width: 0, height: 0 };
	/** @type {Span | null} */
	#span = null;
	#commit;
	#field = svg('rect', { class: 'field' });
	#window = svg('rect', { class: 'window' });
	#grips = ['Start of the range', 'End of the range'].map(label => svg('rect',
		{ 'class': 'grip', 'tabindex': 0, 'role': 'slider', 'aria-label': label, 'rx': 3 }));

	/** @param {(span: Span | null) => void} commit */
	constructor(commit) {
		this.#commit = commit;
		this.element = svg('g', { class: 'range' }, this.#field, this.#window, ...this.#grips);
		this.#onDrag(this.#field, (_, start, now) => [start, now]);
		this.#onDrag(this.#window, ([from, to], start, now) => {
			const by = Math.min(Math.max(now - start, -from), this.#axis.end - to);

			return [from + by, to + by];
		});
		this.#grips.forEach((grip, side) => {
			this.#onDrag(grip, (span, _, now) => [span[1 - side], now]);
			onKeys(grip, {
				ArrowLeft: event => this.#nudge(side, event.shiftKey ? -10 : -1),
				ArrowRight: event => this.#nudge(side, event.shiftKey ? 10 : 1),
			});
		});
	}

	/** @param {Axis} axis */
	place(axis) {
		this.#axis = axis;
		this.show(this.#span);
	}

	/** @param {Span | null} span */
	show(span) {
		const { end, width, height } = this.#axis;
		const xs = (span ?? [0, end]).map(seconds => seconds / end * width);
		/** @type {(rect: SVGRectElement, ...box: number[]) => void} */
		const put = (rect, ...box) => ['x', 'y', 'width', 'height'].forEach(
			(name, i) => rect.setAttribute(name, String(box[i])));

		this.#span = span;
		put(this.#field, 0, 0, width, height);
		put(this.#window, xs[0], 0, span ? Math.max(xs[1] - xs[0], 0) : 0, height);
		this.#grips.forEach((grip, side) => {
			put(grip, xs[side] - GRIP_WIDTH / 2, height / 2 - 18, GRIP_WIDTH, 36);
			grip.ariaValueMax = String(end);
			grip.ariaValueNow = String((span ?? [0, end])[side]);
		});
	}

	/**
	 * Rounds two times to the axis' step and sorts them. Returns null if the range is empty.
	 * @param {number[]} times
	 * @returns {Span | null}
	 */
	#snapped(times) {
		const { end, step } = this.#axis;
		const [from, to] = times.map(time => time >= end ? end :
			Math.min(Math.max(Math.round(time / step) * step, 0), end)).sort((a, b) => a - b);

		return from < to ? [from, to] : null;
	}

	/**
	 * @param {number} side
	 * @param {number} steps
	 */
	#nudge(side, steps) {
		const span = this.#snapped((this.#span ?? [0, this.#axis.end]).map(
			(time, i) => time + (i === side ? steps * this.#axis.step : 0)));

		if (span)
			this.#commit(span);
	}

	/**
	 * @param {SVGRectElement} handle
	 * @param {(span: Span, start: number, now: number) => number[]} dragged
	 */
	#onDrag(handle, dragged) {
		const timeOf = (/** @type {PointerEvent} */ { x }) =>
			(x - this.#field.getBoundingClientRect().x) / this.#axis.width * this.#axis.end;

		handle.addEventListener('pointerdown', press => {
			const span = this.#span ?? [0, this.#axis.end];
			const follow = (/** @type {PointerEvent} */ event) =>
				this.show(this.#snapped(dragged(span, timeOf(press), timeOf(event))));

			handle.setPointerCapture(press.pointerId);
			handle.onpointermove = follow;
			handle.onpointerup = release => {
				handle.onpointermove = handle.onpointerup = null;
				follow(release);
				this.#commit(this.#span);
			};
		});
	}
}
