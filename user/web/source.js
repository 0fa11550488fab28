// SPDX-License-Identifier: GPL-2.0-only
// Shows a function's source, with each call's count and targets at its line.

import { kindTags } from './calls.js';
import { html } from './dom.js';
import { grouped } from './format.js';
import { link } from './state.js';
import { focusOn } from './steps.js';
import { xref } from './xref.js';

/** @import { Kernel, ListedCall, Listing } from './types.js' */

const FATES = {
	counted: 'Counted',
	never: 'This call did not run',
	unknown: 'This call may have run, but is not counted here',
};

/** @param {ListedCall} call */
function countOf({ fate, calls }) {
	return html('td', { class: `count ${fate}`, title: FATES[fate] },
		fate === 'counted' ? grouped(calls) : fate === 'never' ? 'never' : '?');
}

/** @param {ListedCall} call */
function targetOf({ callee, inlined, kinds, fate }) {
	if (inlined && fate !== 'counted')
		return html('div', { class: 'target' }, `→ calls in ${inlined}`);
	return html('div', { class: 'target' }, '→ ',
		callee && fate === 'counted' ? link(focusOn({ name: callee }), { class: 'name' }, callee) :
			callee ?? '(pointer)',
		inlined && `, in ${inlined}`, ...kindTags(callee && kinds));
}

/**
 * Returns the table rows of one source line. A direct call that is spelt out in the line has
 * its count on the line itself; every other call gets a row below.
 * @param {string} text
 * @param {HTMLElement} number
 * @param {ListedCall[]} calls
 */
function lineRows(text, number, calls) {
	const plain = calls.find(({ callee, inlined, kinds }) =>
		callee && !inlined && !/indirect|static/.test(kinds ?? '') && text.includes(`${callee}(`));
	const at = plain?.callee && plain.fate === 'counted' ? text.indexOf(`${plain.callee}(`) : -1;
	const name = plain?.callee ?? '';
	const code = at < 0 ? [text] : [text.slice(0, at), link(focusOn({ name }), { class: 'name' }, name),
		text.slice(at + name.length)];
	const ran = calls.some(call => call.fate === 'counted') && 'ran';

	return [
		html('tr', { class: ran }, plain ? countOf(plain) : html('td'), html('td', {}, number),
			html('td', { class: 'code' }, ...code)),
		...calls.filter(call => call !== plain).map(call => html('tr', { class: ran }, countOf(call),
			html('td'), html('td', { '--indent': Math.max(text.search(/\S/), 0) }, targetOf(call)))),
	];
}

/**
 * @param {Listing} listing
 * @param {Kernel} kernel
 */
export function sourceView({ defined, source, noSource, lines }, kernel) {
	const isInside = (/** @type {ListedCall} */ { at }) => at.file === defined.file &&
		at.line >= defined.line && at.line < defined.line + source.length;
	const inside = lines.filter(isInside);
	const rows = source.flatMap((text, i) => {
		const line = defined.line + i;

		return lineRows(text, xref(kernel, { ...defined, line }, String(line)),
			inside.filter(({ at }) => at.line === line));
	});
	const others = lines.filter(call => !isInside(call)).map(call => html('tr', {}, countOf(call),
		html('td', {}, xref(kernel, call.at, `${call.at.file?.split('/').at(-1) ?? '?'}:${call.at.line}`)),
		html('td', {}, targetOf(call))));

	return [
		noSource && html('p', { class: 'quiet' },
			`No source: ${noSource}. Start kmag explore with --source DIR, or follow the links.`),
		html('table', { class: 'source' }, html('tbody', {}, ...rows, ...others)),
	];
}
