// SPDX-License-Identifier: GPL-2.0-only
// Shows a function's source, with each call's count and targets at its line.

import { kindTags } from './calls.js';
import { html } from './dom.js';
import { weightText } from './format.js';
import { link } from './state.js';
import { focusOn } from './steps.js';
import { xref } from './xref.js';

/** @import { Fate, Heading, Kernel, ListedCall, Listing } from './types.js' */

const FATES = {
	counted: 'Counted',
	never: 'This call did not run',
	unselected: 'This call did not run in the selection',
	unknown: 'This call may have run, but is not counted here',
};

/** @param {ListedCall} call */
function didRun({ fate, fateBefore }) {
	return fate === 'counted' || fateBefore === 'counted';
}

/**
 * @param {ListedCall} call
 * @param {Heading} heading
 */
function countOf(call, heading) {
	const { fate, fateBefore, calls, before } = call;
	/** @type {(of: Fate | null, n: number) => string} */
	const textOf = (of, n) => of === 'unknown' ? '?' : of === 'never' && !didRun(call) ? 'never' :
		n ? weightText(n, heading) : '0';
	const [old, now] = [textOf(fateBefore, before), textOf(fate, calls)];
	const shown = didRun(call) ? 'counted' : fate;

	return html('td', { class: `count ${shown}`, title: FATES[shown] },
		heading.isDiff && old !== now ? `${old} → ${now}` : now);
}

/** @param {ListedCall} call */
function calleeLink({ callee, file }) {
	return link(focusOn({ name: callee ?? '', file }), { class: 'name' }, callee);
}

/** @param {ListedCall} call */
function targetOf(call) {
	const { callee, inlined, kinds } = call;

	if (inlined && !didRun(call))
		return html('div', { class: 'target' }, `→ calls in ${inlined}`);
	return html('div', { class: 'target' }, '→ ', callee && didRun(call) ? calleeLink(call) : callee ?? '(pointer)',
		inlined && `, in ${inlined}`, ...kindTags(callee && kinds));
}

/**
 * Returns the table rows of one source line. A direct call that is spelt out in the line has
 * its count on the line itself; every other call gets a row below.
 * @param {string} text
 * @param {HTMLElement} number
 * @param {ListedCall[]} calls
 * @param {Heading} heading
 */
function lineRows(text, number, calls, heading) {
	const plain = calls.find(({ callee, inlined, kinds }) =>
		callee && !inlined && !/indirect|static/.test(kinds ?? '') && text.includes(`${callee}(`));
	const at = text.indexOf(`${plain?.callee}(`);
	const code = plain?.callee && didRun(plain) ?
		[text.slice(0, at), calleeLink(plain), text.slice(at + plain.callee.length)] : [text];
	const ran = calls.some(didRun) && 'ran';

	return [
		html('tr', { class: ran }, plain ? countOf(plain, heading) : html('td'), html('td', {}, number),
			html('td', { class: 'code' }, ...code)),
		...calls.filter(call => call !== plain).map(call => html('tr', { class: ran }, countOf(call, heading),
			html('td'), html('td', { '--indent': Math.max(text.search(/\S/), 0) }, targetOf(call)))),
	];
}

/**
 * @param {Listing & Heading} listing
 * @param {Kernel} kernel
 */
export function sourceView(listing, kernel) {
	const { defined, source, noSource, lines } = listing;
	const isInside = (/** @type {ListedCall} */ { at }) => at.file === defined.file &&
		at.line >= defined.line && at.line < defined.line + source.length;
	const inside = lines.filter(isInside);
	const rows = source.flatMap((text, i) => {
		const line = defined.line + i;

		return lineRows(text, xref(kernel, { ...defined, line }, String(line)),
			inside.filter(({ at }) => at.line === line), listing);
	});
	const others = lines.filter(call => !isInside(call)).map(call => html('tr', {}, countOf(call, listing),
		html('td', {}, call.at.file &&
			xref(kernel, call.at, `${call.at.file.split('/').at(-1)}:${call.at.line}`)),
		html('td', {}, targetOf(call))));

	return [
		noSource && html('p', { class: 'quiet' },
			`No source: ${noSource}. Start kmag explore with --source DIR, or follow the links.`),
		html('table', { class: 'source' }, html('tbody', {}, ...rows, ...others)),
	];
}
