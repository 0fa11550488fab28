// SPDX-License-Identifier: GPL-2.0-only
// The parts of the flow view: a call's line in the list, its description, and the list of errors.

import { button, html } from './dom.js';
import { failureOf } from './flow-calls.js';
import { timeText } from './format.js';
import { sentence } from './notices.js';

/** @import { ErrorStep, Flow, FlowCalls } from './flow-calls.js' */
/** @typedef {ReturnType<FlowCalls['at']>} Call */
/** @typedef {(object: string) => void} Follow gets an object as it is shown: #3 or &init_net */

/** Deeper calls are not indented further, but say their depth. */
const MAX_INDENT = 32;
const SLOW_NS = 1e6;
const SIGNS = { upper: '≤', lower: '≥' };

/**
 * @param {string} kind
 * @param {string | false | null} text without one, there is no element
 */
function part(kind, text) {
	return text && html('span', { class: kind }, text);
}

/**
 * A shortcut for the mouse. The keyboard reaches the same in the call's description.
 * @param {string} kind
 * @param {string} text
 * @param {() => void} action
 */
function shortcut(kind, text, action) {
	const element = html('span', { class: kind }, text);

	element.addEventListener('click', action);
	return element;
}

/** @param {string | null} through */
function inlinedMark(through) {
	return part('through', through && `[inlined ${through}] `);
}

/**
 * @param {string} text
 * @param {(object: string) => Node} linkTo
 */
function withObjects(text, linkTo) {
	// A string is matched as a whole, so that nothing within it becomes a link.
	return text.split(/("[^"]*"|#\d+|&[\w.]+)/).map((piece, i) =>
		i % 2 && !piece.startsWith('"') ? linkTo(piece) : piece);
}

/** @param {boolean} areHits */
export function flowHead(areHits) {
	return html('div', { 'class': 'line head', 'aria-hidden': 'true' },
		...['ms', 'took', 'cpu', 'task'].map(column => part(column, column)),
		part('call', areHits ? 'line' : 'call'));
}

/** @param {Call} call */
function tookText({ took, bound, backtrace }) {
	if (took < 0)
		return backtrace ? 'hit' : 'no return';
	return bound === 'unknown' ? '?' : (bound ? SIGNS[bound] : '') + timeText(took);
}

/**
 * @param {Call} call
 * @param {() => void} pick
 * @param {Follow} follow
 */
export function callLine(call, pick, follow) {
	const linked = (/** @type {string} */ text) =>
		withObjects(text, object => shortcut('object', object, () => follow(object)));
	const isSlow = call.took >= SLOW_NS && (!call.bound || call.bound === 'lower');

	return html('div', { class: 'line' },
		part('ms', call.beganEarlier ? 'earlier' : (call.ns / 1e6).toFixed(3)),
		part(isSlow ? 'took slow' : 'took', tookText(call)),
		part('cpu', call.cpu < 0 ? '?' : String(call.cpu)),
		html('span', { class: 'task' }, call.task),
		html('span', { 'class': 'call', '--depth': Math.min(call.depth, MAX_INDENT) },
			part('through', call.depth > MAX_INDENT && `[depth ${call.depth}] `),
			part('context', call.entersContext && `[${call.context}] `),
			call.backtrace ? part('quiet', `${call.position}  `) : inlinedMark(call.through),
			call.isMark ? part('context', call.name) : shortcut('name', call.name, pick),
			!call.isMark && html('span', { class: 'values' }, '(', ...linked(call.values), ')'),
			call.result && html('span', { class: failureOf(call.result) }, ' = ', ...linked(call.result))));
}

/**
 * The call in full, and the way to it.
 * @param {Call} call
 * @param {Node[]} callers the enclosing calls, the outermost first
 * @param {Follow} follow
 */
export function callDescription(call, callers, follow) {
	const linked = (/** @type {string} */ text) => withObjects(text, object =>
		button({ class: 'name object', title: 'Follow this object' }, () => follow(object), object));
	const frames = call.backtrace?.map(({ name, position }) =>
		html('li', {}, html('code', {}, name), ' ', part('quiet', position)));

	return [
		html('p', {},
			html('code', {}, !frames && inlinedMark(call.through), html('b', {}, call.name),
				...call.isMark ? [] : ['(', ...linked(call.values), ')'],
				call.result && ' = ', ...linked(call.result)),
			' ', part('quiet', call.position)),
		frames ? html('ul', {}, ...frames) :
			html('p', { class: 'quiet' }, ...[call.task, ...callers].flatMap(step => [step, ' › ']),
				html('code', {}, call.name)),
	];
}

/**
 * @param {ErrorStep} step
 * @param {(call: number) => void} show
 */
function errorStep({ call, name, through, values, position }, show) {
	return html('li', {}, html('span', { class: 'quiet cut', title: position }, position),
		html('code', {}, inlinedMark(through),
			button({ class: 'name', title: 'Show this call among the others' }, () => show(call), name),
			part('quiet', `(${values})`)));
}

/**
 * @param {Flow} flow
 * @param {(call: number) => void} show
 */
export function errorList({ errors, ifNoErrors }, show) {
	return html('div', { 'class': 'scroll errors', 'tabindex': 0, 'aria-label': 'Errors' },
		!errors.length && html('p', { class: 'quiet' }, sentence(ifNoErrors)),
		...errors.map(({ summary, steps }) => html('section', {}, html('h3', {}, summary),
			html('ul', {}, ...steps.map(step => errorStep(step, show))))));
}
