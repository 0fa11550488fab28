// SPDX-License-Identifier: GPL-2.0-only
// The side panel's lists: where a function ran, who called it, and what it called.

import { button, html } from './dom.js';
import { counted, countsText, percent, weightText } from './format.js';
import { focusFirstRow } from './list-focus.js';
import { link } from './state.js';
import { focusOn } from './steps.js';
import { xref } from './xref.js';

/** @import { Child } from './dom.js' */
/** @import { Counts, Crossing, Detail, Heading, Kernel, Share } from './types.js' */

const ROWS_AT_FIRST = 40;

/** @type {Record<string, string | undefined>} */
const KIND_WORDS = { tail: 'tail call', indirect: 'pointer', static: 'static call',
	unseen: 'not counted', handoff: 'hand-off' };

/** @param {string | null} kinds */
export function kindTags(kinds) {
	return (kinds?.split(',') ?? []).map(
		kind => html('span', { class: `kind ${kind}` }, KIND_WORDS[kind] ?? kind));
}

/** @param {Counts} counts */
function sizeOf({ calls, before }) {
	return Math.max(calls, before);
}

/**
 * A list row with its count, and a background bar scaled to the largest of its peers.
 * @param {'li' | 'summary'} tag
 * @param {Counts} counts
 * @param {Counts[]} peers
 * @param {Heading} heading
 * @param {Child[]} children
 */
export function barRow(tag, counts, peers, heading, ...children) {
	const most = peers.reduce((size, peer) => Math.max(size, sizeOf(peer)), 1);

	return html(tag, { 'class': 'row', '--share': sizeOf(counts) / most }, ...children,
		html('span', { class: 'count' }, sizeOf(counts) ? countsText(counts, heading) : '–'));
}

/**
 * A titled list. Rows beyond ROWS_AT_FIRST are created only on a click on "Show all".
 * @template T
 * @param {string} title
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} rowOf
 */
export function section(title, items, rowOf) {
	const list = html('ul', {}, ...items.slice(0, ROWS_AT_FIRST).map(rowOf));
	const more = button({ class: 'more' }, () => {
		const rows = items.slice(ROWS_AT_FIRST).map(rowOf);

		list.append(...rows);
		focusFirstRow(rows[0]);
		more.remove();
	}, `Show all ${items.length}`);

	return items.length > 0 && html('section', { 'aria-label': title },
		html('h3', {}, title), list, items.length > ROWS_AT_FIRST && more);
}

/**
 * @param {string} title
 * @param {Share[]} shares
 * @param {'context' | 'cpus'} option the kmag option that selects one of the shares
 * @param {Heading} heading
 */
function sharesLine(title, shares, option, heading) {
	const total = shares.reduce((sum, { calls }) => sum + calls, 0);

	return total > 0 && html('p', { class: 'shares' }, html('span', { class: 'quiet' }, title),
		...shares.map(({ name, calls }) => {
			const text = [html('b', {}, name), ` ${weightText(calls, heading)}`];

			// No option selects the calls whose CPU the tracer did not name.
			return name === 'unknown' ? html('span', {}, ...text) :
				link(state => ({ ...state, [option]: name }),
					{ title: `Keep only these: --${option} ${name}` }, ...text);
		}));
}

/**
 * @param {Crossing} crossing
 * @param {Kernel} kernel
 */
function callPlace({ at, site }, kernel) {
	return at.file ? xref(kernel, at, `${at.file.split('/').at(-1)}:${at.line}`) :
		html('span', { class: 'xref' }, site);
}

/** @param {Crossing} crossing */
function nameOf(crossing) {
	return link(focusOn(crossing), { class: 'name cut', title: crossing.file }, crossing.name);
}

/**
 * Groups the targets of each indirect or static call site into one item.
 * @param {Crossing[]} callees
 */
function bySite(callees) {
	/** @type {Map<unknown, Counts & {targets: Crossing[]}>} */
	const sites = new Map();

	for (const callee of callees) {
		const place = callee.at.file ? `${callee.at.file}:${callee.at.line}` : callee.site;
		const isPointer = place !== null && sizeOf(callee) > 0 && /indirect|static/.test(callee.kinds ?? '');
		const key = isPointer ? place : callee;
		const site = sites.get(key) ?? { targets: [], calls: 0, before: 0 };

		site.targets.push(callee);
		site.calls += callee.calls;
		site.before += callee.before;
		sites.set(key, site);
	}
	return [...sites.values()].sort((a, b) => sizeOf(b) - sizeOf(a));
}

/**
 * @param {Detail & Heading} detail
 * @param {Kernel} kernel
 */
export function callLists(detail, kernel) {
	const { contexts, cpus, callers, callees } = detail;
	const sites = bySite(callees);
	const untimed = { ...detail, isTime: false };
	const plainRow = (/** @type {Crossing} */ crossing, /** @type {Counts[]} */ peers) =>
		// A hand-off's number is how many there were, whatever the weight.
		barRow('li', crossing, peers, /handoff/.test(crossing.kinds ?? '') ? untimed : detail,
			nameOf(crossing), ...kindTags(crossing.kinds), callPlace(crossing, kernel));
	const pointerRow = (/** @type {Counts & {targets: Crossing[]}} */ site) =>
		html('li', {}, html('details', {},
			barRow('summary', site, sites, detail,
				...kindTags(/indirect|static/.exec(site.targets[0].kinds ?? '')?.[0] ?? null),
				html('span', {}, counted(site.targets.length, 'target')),
				callPlace(site.targets[0], kernel)),
			html('ul', {}, ...site.targets.map(target => barRow('li', target, sites, detail,
				nameOf(target),
				...kindTags(target.kinds).filter(tag => !tag.matches('.indirect, .static')),
				html('span', { class: 'xref' }, percent(target.calls, site.calls)))))));

	return [
		sharesLine('Context', contexts, 'context', detail),
		sharesLine('CPU', cpus, 'cpus', detail),
		section('Called by', callers, caller => plainRow(caller, callers)),
		section('Calls', sites,
			site => site.targets.length > 1 ? pointerRow(site) : plainRow(site.targets[0], sites)),
	];
}
