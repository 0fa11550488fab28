// SPDX-License-Identifier: GPL-2.0-only
// Draws a flame graph at any zoom, in the explorer and in the file of kmag plot --flame.

import { fill, onKeys, svg } from './dom.js';
import { amountText, changeText, containsText, counted, cssColor, grouped, inclusiveText, percent, weightText }
	from './format.js';
import { frameNamed, nameOfFrame, unpackFrames } from './frames.js';

/** @import { Frame } from './frames.js' */
/** @import { FlameData, Func, Heading } from './types.js' */
/**
 * @typedef {object} FlameActions
 * @property {(zoom: string | undefined, fn: Func | null) => void} zoom with a value for --zoom
 * @property {(text: string) => void} say shows text in the status line
 */

// Sizes in pixels, which must match user/render/html/flame.c.
const FRAME_ROW = 18;
const FRAME_LETTER = 6.65;
const NARROWEST_FRAME = 0.5;

const MOST_TINY_MATCHES = 2000;
const FLAME_HINT = 'Click a frame to zoom, and one above it to go back. Arrow keys and Enter work too.';

/**
 * @param {string} name
 * @param {number} width
 */
function fittedName(name, width) {
	const room = Math.floor((width - 6) / FRAME_LETTER);

	return name.length <= room ? name : room < 3 ? '' : `${name.slice(0, room - 1)}…`;
}

export class Flame {
	#host;
	#data;
	#actions;
	#frames;
	#total;
	#width = 0;
	/** @type {Frame | undefined} */
	#zoomed;
	/** @type {Frame | undefined} */
	#cursor;
	#highlight = '';
	/** @type {Set<Func> | null} */
	#matches = null;
	/** @type {Map<Frame, SVGGElement>} */
	#drawn = new Map();
	#resting = FLAME_HINT;

	/**
	 * @param {Element} host an svg element; its height is set to fit
	 * @param {FlameData & Heading} data
	 * @param {FlameActions} actions
	 */
	constructor(host, data, actions) {
		({ frames: this.#frames, total: this.#total } = unpackFrames(data));
		this.#host = host;
		this.#data = data;
		this.#actions = actions;
		host.addEventListener('click', event => this.#choose(this.#frameAt(event)));
		host.addEventListener('pointermove', event => this.#describe(this.#frameAt(event)));
		host.addEventListener('pointerleave', () => this.#describe(undefined));
	}

	/** @param {Element | Document} target whose keys move through the frames */
	listen(target) {
		onKeys(target, {
			ArrowUp: () => this.#step(frame => frame.parent),
			ArrowDown: () => this.#step(({ index, end }) =>
				index + 1 < end ? this.#frames[index + 1] : undefined),
			ArrowLeft: () => this.#step(frame => this.#beside(frame, -1)),
			ArrowRight: () => this.#step(frame => this.#beside(frame, 1)),
			Enter: () => this.#choose(this.#cursor),
			Escape: () => this.#choose(undefined),
		});
	}

	/** @param {number} width in pixels */
	resize(width) {
		if (width === this.#width)
			return;
		this.#width = width;
		this.#draw();
	}

	/**
	 * Returns false if there is no such frame.
	 * @param {string | undefined} zoom as for --zoom
	 * @param {string} highlight marks the names that contain it, even in very narrow frames
	 */
	show(zoom, highlight) {
		const zoomed = zoom === undefined ? undefined : frameNamed(this.#frames, zoom);

		if (zoomed !== this.#zoomed || highlight !== this.#highlight) {
			if (zoomed !== this.#zoomed)
				this.#cursor = this.#zoomed = zoomed;
			this.#highlight = highlight;
			this.#matches = highlight ?
				new Set(this.#data.functions.filter(fn => containsText(fn.name, highlight))) : null;
			this.#resting = this.#matches ? this.#foundText(this.#matches) : FLAME_HINT;
			this.#draw();
		}
		return Boolean(zoomed) || zoom === undefined;
	}

	/** The zoomed frame, or else a frame around all. */
	get #inView() {
		return this.#zoomed ?? { start: 0, size: this.#total, index: 0, end: this.#frames.length };
	}

	/** @param {Set<Func>} matches */
	#foundText(matches) {
		const { index, end, size } = this.#inView;
		let inside = 0, above = 0, elsewhere = 0, width = 0, covered = 0;

		for (const frame of this.#frames.filter(frame => frame.size && matches.has(frame.fn))) {
			if (frame.index >= end || frame.end <= index) {
				elsewhere++;
			} else if (frame.index < index) {
				above++;
			} else {
				inside++;
				// Skip a match inside another match, whose width already includes it.
				if (frame.index >= covered)
					[width, covered] = [width + frame.size, frame.end];
			}
		}
		return [`Found ${counted(inside, 'frame')}, with ${percent(width, size)} of the width`,
			above && `${grouped(above)} more above the zoomed frame`,
			elsewhere && `${grouped(elsewhere)} more out of view`].filter(Boolean).join('; ') + '.';
	}

	/** @param {Event} event */
	#frameAt({ target }) {
		const group = target instanceof Element && target.closest('[data-frame]');

		return group ? this.#frames[Number(group.getAttribute('data-frame'))] : undefined;
	}

	/** @param {Frame | undefined} frame */
	#choose(frame) {
		this.#actions.zoom(frame && nameOfFrame(this.#frames, frame), frame?.fn ?? null);
	}

	/** @param {Frame | undefined} frame */
	#describe(frame) {
		this.#actions.say(frame ? this.#textOf(frame) : this.#resting);
	}

	/** @param {Frame} frame */
	#textOf({ fn, inclusive, other }) {
		const data = this.#data;
		const name = fn.file ? `${fn.name} (${fn.file})` : fn.name;
		const own = fn.inlined ? 'inlined' : `${weightText(other, data)} of its own`;

		if (data.isDiff)
			return `${name}: ${weightText(other, data)} → ${amountText(inclusive, data)}, ` +
				changeText(inclusive - other, data);
		return `${name}: ${inclusiveText(inclusive, data)}, ${percent(inclusive, this.#total)} of all; ${own}`;
	}

	/**
	 * @param {Frame} frame
	 * @param {number} way
	 */
	#beside(frame, way) {
		const row = [...this.#drawn.keys()].filter(other => other.depth === frame.depth);

		return row[row.indexOf(frame) + way];
	}

	/** @param {(frame: Frame) => Frame | undefined} next */
	#step(next) {
		const frame = this.#cursor ? next(this.#cursor) : this.#frames[0];

		if (!frame || !this.#drawn.has(frame))
			return;
		this.#cursor = frame;
		this.#draw();
		this.#describe(frame);
		this.#drawn.get(frame)?.scrollIntoView({ block: 'nearest' });
	}

	/**
	 * @param {Frame} frame
	 * @param {number} x
	 * @param {number} width
	 * @param {boolean} pale
	 */
	#drawFrame(frame, x, width, pale) {
		const found = this.#matches?.has(frame.fn);
		const label = fittedName(frame.fn.name, width);
		const y = frame.depth * FRAME_ROW;

		this.#drawn.set(frame, svg('g', { 'data-frame': frame.index, 'cursor': 'pointer' },
			svg('rect', {
				'x': x,
				'y': y,
				'width': Math.max(width - 0.6, found ? 1.5 : NARROWEST_FRAME),
				'height': FRAME_ROW - 1,
				'fill': found ? '#ee6fd6' : cssColor(frame.color),
				'fill-opacity': !found && (pale || this.#matches) ? 0.55 : null,
				'stroke': frame === this.#cursor && '#1a66d2',
				'stroke-width': frame === this.#cursor && 2,
			}),
			label && svg('text', { x: x + 3, y: y + FRAME_ROW - 5 }, label)));
	}

	#draw() {
		const { start, size, index, end } = this.#inView;
		const scale = this.#width / size;
		let tiny = 0, rows = 0;

		this.#drawn.clear();
		for (let above = this.#zoomed?.parent; above; above = above.parent)
			this.#drawFrame(above, 0, this.#width, true);
		for (const frame of this.#frames.slice(index, end)) {
			if (frame.size * scale < NARROWEST_FRAME &&
			    !(frame.size && this.#matches?.has(frame.fn) && tiny++ < MOST_TINY_MATCHES))
				continue;
			this.#drawFrame(frame, (frame.start - start) * scale, frame.size * scale, false);
			rows = Math.max(rows, frame.depth + 1);
		}
		fill(this.#host, ...this.#drawn.values());
		this.#host.setAttribute('height', String(rows * FRAME_ROW));
		this.#describe(undefined);
	}
}
