// SPDX-License-Identifier: GPL-2.0-only
// Shows the call graph that dot has laid out, and makes its boxes selectable by mouse and keys.

import { html, onKeys, svg } from './dom.js';
import { Viewport, centerOf } from './viewport.js';

/** @import { Func, Legend, Named, Sketch } from './types.js' */
/** @import { Point } from './viewport.js' */
/** @typedef {{fn: Func, element: SVGElement, arrows: Element[]}} Box */
/** @typedef {{point: Point, scale: number}} Anchor */
/**
 * @typedef {object} GraphActions
 * @property {(fn: Func) => void} [point] when an arrow key selects a box
 * @property {(fn: Func) => void} click
 * @property {(fn: Func) => void} open on a double click or Enter
 */

const PAN_STEP = 80;

/**
 * Copies dot's colours into CSS variables, from which views.css derives the dark theme.
 * @param {SVGElement} element
 */
function exposeColors(element) {
	for (const paint of ['fill', 'stroke']) {
		const color = element.getAttribute(paint);

		if (color?.startsWith('#')) {
			element.style.setProperty(`--${paint}`, color);
			element.classList.add(`own-${paint}`);
		}
	}
}

/** @param {string} source dot's output, in which all text is escaped */
function parsePicture(source) {
	const parsed = new DOMParser().parseFromString(source, 'image/svg+xml').documentElement;
	const viewBox = parsed.getAttribute('viewBox') ?? '0 0 1 1';
	const [, , width, height] = viewBox.split(' ');
	const picture = svg('svg', { class: 'picture', viewBox, width, height }, ...parsed.children);

	// Remove dot's internal node names, which would show as tooltips, and its background.
	picture.querySelectorAll('title').forEach(title => title.remove());
	picture.querySelector('polygon[fill=white]')?.remove();
	for (const element of picture.querySelectorAll('*')) {
		if (element.localName === 'a')
			element.removeAttribute('xlink:href');
		else if (element instanceof SVGElement)
			exposeColors(element);
	}
	return picture;
}

/**
 * Centres a box's text. dot places each line by its left end, from hinted font widths that
 * are narrower than the browser's.
 * @param {SVGElement} box
 */
function centerLabel(box) {
	const xs = box.querySelector('path')?.getAttribute('d')?.match(/-?[\d.]+(?=,)/g)?.map(Number);

	if (!xs)
		return;
	for (const line of box.querySelectorAll('text')) {
		line.setAttribute('x', String((Math.min(...xs) + Math.max(...xs)) / 2));
		line.setAttribute('dy', '1');
		line.setAttribute('text-anchor', 'middle');
	}
}

/**
 * @param {SVGSVGElement} picture
 * @param {Func[]} functions
 * @returns {Box[]}
 */
function findBoxes(picture, functions) {
	const boxes = functions.map((fn, i) => ({
		fn,
		// In a picture of a stack each box is a link, whose id dot prefixes with "a_".
		element: /** @type {SVGElement} */ (picture.getElementById(`box${i}`) ??
			picture.getElementById(`a_box${i}`)),
		arrows: /** @type {Element[]} */ ([]),
	}));

	for (const arrow of picture.querySelectorAll('.edge'))
		for (const end of arrow.id.match(/\d+/g) ?? [])
			boxes[Number(end)].arrows.push(arrow);
	return boxes;
}

/** @param {Legend} legend */
function legendOf({ boxes, looks, cuts }) {
	return html('div', { class: 'legend' },
		html('p', {}, ...looks.map(({ color, sample, meaning }) =>
			html('span', { 'class': 'look', '--color': color }, `${sample} ${meaning}`)), boxes),
		cuts.length > 0 && html('p', {}, cuts.join(' ')));
}

export class GraphView {
	element;
	viewport;
	#boxes;
	#actions;
	/** @type {Box | undefined} */
	#current;

	/**
	 * @param {Sketch} sketch
	 * @param {GraphActions} actions
	 */
	constructor(sketch, actions) {
		const picture = parsePicture(sketch.svg);

		this.#actions = actions;
		this.#boxes = findBoxes(picture, sketch.boxes);
		this.#boxes.forEach(box => this.#enliven(box));
		this.viewport = new Viewport(picture, 'Call graph; the arrow keys go from box to box');
		this.element = html('div', { class: 'graph' }, this.viewport.element,
			legendOf(sketch.legend));
		onKeys(this.viewport.element, {
			ArrowLeft: event => this.#onArrow(event, -1, 0),
			ArrowRight: event => this.#onArrow(event, 1, 0),
			ArrowUp: event => this.#onArrow(event, 0, -1),
			ArrowDown: event => this.#onArrow(event, 0, 1),
			Enter: ({ target }) => target instanceof HTMLButtonElement ? target.click() :
				this.#current && actions.open(this.#current.fn),
		});
	}

	/** @param {Box} box */
	#enliven(box) {
		const { element, fn, arrows } = box;
		const light = (/** @type {boolean} */ on) =>
			arrows.forEach(arrow => arrow.classList.toggle('lit', on));

		centerLabel(element);
		element.classList.add('box');
		element.setAttribute('role', 'button');
		element.setAttribute('aria-label', fn.name);
		element.addEventListener('click', () => {
			this.#mark(box);
			this.#actions.click(fn);
		});
		element.addEventListener('dblclick', () => this.#actions.open(fn));
		element.addEventListener('pointerenter', () => light(true));
		element.addEventListener('pointerleave', () => light(false));
	}

	/** @param {Box | undefined} box */
	#mark(box) {
		this.#current?.element.classList.remove('current');
		box?.element.classList.add('current');
		this.#current = box;
	}

	/**
	 * Marks the box of a function, or none.
	 * @param {Named | null} wanted
	 */
	pointAt(wanted) {
		const fits = (/** @type {Box} */ { fn }) =>
			fn.name === wanted?.name && (!wanted.file || fn.file === wanted.file);

		// An inlined function has several boxes, so keep the marked one if it fits.
		this.#mark(this.#current && fits(this.#current) ? this.#current : this.#boxes.find(fits));
	}

	/**
	 * Returns the marked box's screen position and the zoom, if the user has panned or zoomed.
	 * @returns {Anchor | undefined}
	 */
	anchor() {
		const { moved, scale } = this.viewport;

		return moved && this.#current ? { point: centerOf(this.#current.element), scale } : undefined;
	}

	/**
	 * Moves the marked box to the anchor or, without one, to the centre at a readable size.
	 * @param {Anchor} [anchor]
	 */
	show(anchor) {
		if (this.#current)
			this.viewport.place(this.#current.element, anchor?.point,
				anchor?.scale ?? Math.max(this.viewport.scale, 1));
	}

	/**
	 * Returns the nearest box in the direction (dx, dy). Sideways distance counts double.
	 * @param {Box} from
	 * @param {number} dx
	 * @param {number} dy
	 */
	#neighbour(from, dx, dy) {
		const origin = centerOf(from.element);
		let best = from, least = Infinity;

		for (const box of this.#boxes) {
			const { x, y } = centerOf(box.element);
			const ahead = (x - origin.x) * dx + (y - origin.y) * dy;
			const aside = Math.abs((x - origin.x) * dy + (y - origin.y) * dx);

			if (ahead > 5 * this.viewport.scale && ahead + 2 * aside < least)
				[best, least] = [box, ahead + 2 * aside];
		}
		return best;
	}

	/**
	 * @param {KeyboardEvent} event
	 * @param {number} dx
	 * @param {number} dy
	 */
	#onArrow(event, dx, dy) {
		const box = this.#current ? this.#neighbour(this.#current, dx, dy) : this.#boxes.at(0);

		if (event.shiftKey || !box) {
			this.viewport.pan(-dx * PAN_STEP, -dy * PAN_STEP);
			return;
		}
		this.#mark(box);
		this.viewport.reveal(box.element);
		this.#actions.point?.(box.fn);
	}
}
