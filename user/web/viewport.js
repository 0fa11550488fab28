// SPDX-License-Identifier: GPL-2.0-only
// Pans and zooms an SVG picture, by pointer, wheel and keys.

import { button, html, onKeys } from './dom.js';

/** @typedef {{x: number, y: number}} Point */

const ZOOM_STEP = 1.3;
const LEAST_SCALE = 0.02;
const MOST_SCALE = 5;
const MOST_FITTED_SCALE = 1.35;
const FIT_MARGIN = 12;
const DRAG_THRESHOLD = 4;

/** @param {Element} element */
export function centerOf(element) {
	const { x, y, width, height } = element.getBoundingClientRect();

	return { x: x + width / 2, y: y + height / 2 };
}

export class Viewport {
	element;
	scale = 1;
	/** Has the user panned or zoomed? Until then, the picture is refitted on every resize. */
	moved = false;
	#picture;
	#x = 0;
	#y = 0;

	/**
	 * @param {SVGSVGElement} picture sized so that one SVG unit is one pixel
	 * @param {string} label
	 */
	constructor(picture, label) {
		this.#picture = picture;
		this.element = html('div', { 'class': 'viewport', 'tabindex': 0, 'aria-label': label },
			picture,
			html('div', { class: 'zoom' },
				button({ title: 'Zoom in (+)' }, () => this.zoom(ZOOM_STEP), '+'),
				button({ title: 'Zoom out (-)' }, () => this.zoom(1 / ZOOM_STEP), '−'),
				button({ title: 'Show all (0)' }, () => this.fit(), 'Fit')));
		this.element.addEventListener('wheel', event => this.#onWheel(event), { passive: false });
		this.element.addEventListener('pointerdown', event => this.#onPress(event));
		onKeys(this.element, {
			'+': () => this.zoom(ZOOM_STEP),
			'=': () => this.zoom(ZOOM_STEP),
			'-': () => this.zoom(1 / ZOOM_STEP),
			'0': () => this.fit(),
		});
		new ResizeObserver(() => this.moved || this.fit()).observe(this.element);
	}

	#apply() {
		this.#picture.style.transform = `translate(${this.#x}px, ${this.#y}px) scale(${this.scale})`;
	}

	fit() {
		const { clientWidth, clientHeight } = this.element;
		const { width, height } = this.#picture.viewBox.baseVal;

		this.scale = Math.max(LEAST_SCALE, Math.min(MOST_FITTED_SCALE,
			(clientWidth - 2 * FIT_MARGIN) / width, (clientHeight - 2 * FIT_MARGIN) / height));
		this.#x = (clientWidth - width * this.scale) / 2;
		this.#y = (clientHeight - height * this.scale) / 2;
		this.moved = false;
		this.#apply();
	}

	/**
	 * @param {number} dx
	 * @param {number} dy
	 */
	pan(dx, dy) {
		this.#x += dx;
		this.#y += dy;
		this.moved = true;
		this.#apply();
	}

	/**
	 * @param {number} factor
	 * @param {Point} around the screen point that stays fixed
	 */
	zoom(factor, around = centerOf(this.element)) {
		const room = this.element.getBoundingClientRect();
		const scale = Math.min(Math.max(this.scale * factor, LEAST_SCALE), MOST_SCALE);
		const loss = 1 - scale / this.scale;

		this.scale = scale;
		this.pan((around.x - room.x - this.#x) * loss, (around.y - room.y - this.#y) * loss);
	}

	/**
	 * @param {Element} part of the picture
	 * @param {Point} to on the screen
	 * @param {number} scale
	 */
	place(part, to = centerOf(this.element), scale = this.scale) {
		this.zoom(scale / this.scale);
		const from = centerOf(part);

		this.pan(to.x - from.x, to.y - from.y);
	}

	/** @param {Element} part */
	reveal(part) {
		const room = this.element.getBoundingClientRect();
		const { left, right, top, bottom } = part.getBoundingClientRect();

		if (left < room.left || right > room.right || top < room.top || bottom > room.bottom)
			this.place(part);
	}

	/** @param {WheelEvent} event */
	#onWheel(event) {
		// A pinch arrives as Ctrl+wheel with small deltas. Some wheels count lines.
		const speed = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;

		event.preventDefault();
		this.zoom(Math.exp(-event.deltaY * speed), event);
	}

	/** @param {PointerEvent} press */
	#onPress(press) {
		const drag = new AbortController();
		let last = press;

		if (press.button || !press.isPrimary)
			return;
		window.addEventListener('pointermove', move => {
			if (last === press && Math.hypot(move.x - press.x, move.y - press.y) < DRAG_THRESHOLD)
				return;
			// Capture the pointer, so that the click ending a drag selects no box.
			this.element.setPointerCapture(press.pointerId);
			this.pan(move.x - last.x, move.y - last.y);
			last = move;
		}, { signal: drag.signal });
		for (const end of ['pointerup', 'pointercancel'])
			window.addEventListener(end, () => drag.abort(), { signal: drag.signal });
	}
}
