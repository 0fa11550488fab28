// SPDX-License-Identifier: GPL-2.0-only
// The frames of a flame graph, and how --zoom names them; see user/render/html/flame-zoom.c.

/** @import { FlameData, Func, Heading } from './types.js' */
/**
 * @typedef {object} Frame
 * @property {number} index
 * @property {Func} fn
 * @property {number} depth
 * @property {number} inclusive
 * @property {number} other its own calls; in a diff, the inclusive count before
 * @property {number} color
 * @property {number} start the left edge, in the unit of the counts
 * @property {number} size
 * @property {number} end the index after the frame's last descendant
 * @property {Frame | undefined} parent
 */

const NUMBERED = /^(.*)#(0*[1-9]\d*)$/;

/** @param {FlameData & Heading} data */
export function unpackFrames({ frames: numbers, functions, isDiff }) {
	/** @type {Frame[]} */
	const frames = [];
	/** @type {Frame[]} */
	const path = [];
	// Where the next frame starts, at each depth.
	const next = [0];

	for (let at = 0; at < numbers.length; at += 5) {
		const [depth, fn, inclusive, other, color] = numbers.slice(at, at + 5);
		const index = frames.length, start = next[depth], size = inclusive + (isDiff ? other : 0);

		for (const ended of path.splice(depth))
			ended.end = index;
		frames.push({ index, fn: functions[fn], depth, inclusive, other, color, start, size,
			end: numbers.length / 5, parent: path.at(-1) });
		path.push(frames[index]);
		next[depth] += size;
		next[depth + 1] = start;
	}
	return { frames, total: next[0] };
}

/**
 * @param {Frame[]} frames
 * @param {string} name
 */
function widestFirst(frames, name) {
	return frames.filter(({ fn, size }) => size && fn.name === name).sort((a, b) => b.size - a.size);
}

/**
 * @param {Frame[]} frames
 * @param {string} zoom NAME for that function's widest frame, or NAME#N for its Nth widest
 * @returns {Frame | undefined}
 */
export function frameNamed(frames, zoom) {
	const [, name, nth] = NUMBERED.exec(zoom) ?? [zoom, zoom, 1];

	return widestFirst(frames, name)[Number(nth) - 1];
}

/**
 * The inverse of frameNamed().
 * @param {Frame[]} frames
 * @param {Frame} frame
 */
export function nameOfFrame(frames, frame) {
	const { name } = frame.fn;
	const nth = widestFirst(frames, name).indexOf(frame) + 1;

	return nth > 1 || NUMBERED.test(name) ? `${name}#${nth}` : name;
}
