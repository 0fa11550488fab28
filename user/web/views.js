// SPDX-License-Identifier: GPL-2.0-only
// The explorer's views: each one's request, its rendering, and its equivalent kmag options.

import { html, menu } from './dom.js';
import { flameView } from './flame-view.js';
import { GraphView } from './graph.js';
import { DEFAULT_BARS, histogram } from './histogram.js';
import { boxList, partList, take } from './panel.js';
import { amend, change, link, only, selectionOf, without } from './state.js';
import { enter, focusOn, pointAt } from './steps.js';
import { TableView } from './table.js';
import { timelineView } from './timeline.js';

/** @import { Question } from './ask.js' */
/** @import { Child } from './dom.js' */
/** @import { State } from './state.js' */
/** @import { About, Heading, Named, Sketch, Table } from './types.js' */
/**
 * @typedef {object} Shown
 * @property {HTMLElement} element
 * @property {(state: State) => void} [update] applies a change that needs no new request
 * @property {Child[]} [aside] the side panel's content while no function is selected
 * @property {GraphView} [graph]
 */
/**
 * @typedef {object} View
 * @property {string} id
 * @property {string} label
 * @property {(about: About) => string | false} [lacks] why the recording cannot show this view
 * @property {(state: State) => State} options the kmag options that produce this view
 * @property {(state: State) => Question} [question] by default ID.json with those options
 * @property {(answer: any, state: State, about: About) => Shown} show
 * @property {(about: About) => [file: string, option: string]} output
 */

/** The default node limit: below that of kmag plot, so that names stay readable beside the panel. */
const NODES = '40';

/** @param {Named} fn */
function point(fn) {
	amend(pointAt(fn));
}

/** @param {State} state */
function nodesMenu(state) {
	return menu('Nodes', ['20', NODES, '80', '160', '320', 'all'], state.nodes ?? NODES,
		nodes => change({ nodes }));
}

/** @param {string} path of a directory, with a slash at its end, or of a file */
function crumbs(path) {
	const parts = path.match(/[^/]+\/?/g) ?? [];

	return html('nav', { 'class': 'crumbs', 'aria-label': 'Directories' },
		...['/', ...parts].map((part, i) => link(
			state => enter(parts.slice(0, i).join('') || '/')(without(state, ['filter'])),
			{ 'aria-current': i === parts.length && 'page' },
			i ? part.replace('/', '') : 'Kernel')));
}

/**
 * @param {Sketch & Heading} sketch
 * @param {State} state
 * @returns {Shown}
 */
function showOverview(sketch, state) {
	const open = (/** @type {Named} */ part) => take(enter(part.name));
	const graph = new GraphView(sketch, { click: open, open });
	const dir = (state.overview ?? '').replace(/\/*$/, '/');

	graph.element.prepend(html('div', { class: 'tools' }, crumbs(dir),
		html('span', { class: 'last' }),
		menu('Draw', ['main parts', 'all'], state.nodes === 'all' ? 'all' : 'main parts',
			nodes => change({ nodes: nodes === 'all' ? nodes : undefined }))));
	return { element: graph.element, aside: partList(sketch, dir) };
}

/**
 * @param {Sketch & Heading} sketch
 * @param {State} state
 * @returns {Shown}
 */
function showGraph(sketch, state) {
	const graph = new GraphView(sketch, { point, click: point, open: fn => take(focusOn(fn)) });
	const file = /^\/([^,*?[]+\.\w+)$/.exec(state.filter ?? '')?.[1];

	graph.element.prepend(html('div', { class: 'tools' }, file && crumbs(file),
		html('span', { class: 'last' }), nodesMenu(state),
		menu('Box by', ['nothing', 'file', 'dir', 'module'], state.cluster ?? 'nothing',
			cluster => change({ cluster: cluster === 'nothing' ? undefined : cluster }))));
	return {
		element: graph.element,
		graph,
		aside: boxList(sketch),
		update: now => graph.pointAt(now.at ? { name: now.at, file: now.in } : null),
	};
}

/**
 * @param {{table: Table}} answer
 * @param {State} state
 * @param {About} about
 * @returns {Shown}
 */
function showTable({ table }, state, about) {
	const view = new TableView(table,
		{ pick: point, sort: sort => amend({ sort }), enter: part => take(enter(part)) },
		menu('By', about.groupings, state.by ?? 'function', by => change({ by, sort: undefined })));

	return { element: view.element, update: now => view.sortBy(now.sort ?? '') };
}

/**
 * @param {{table: Table} & Heading} answer
 * @param {State} state
 * @returns {Shown}
 */
function showHistogram(answer, state) {
	const bars = Math.min(Number(state.bars) || DEFAULT_BARS, 1000);

	return { element: histogram(answer.table, answer, bars, point,
		menu('Bars', ['30', '100', '300'], String(bars), value => change({ bars: value }))) };
}

/** @param {string[]} keys */
function selectionAnd(...keys) {
	return (/** @type {State} */ state) => ({ ...selectionOf(state), ...only(state, keys) });
}

/** @param {State} state */
function timeless(state) {
	return without(selectionOf(state), ['time']);
}

/** @param {State} state */
function overviewOptions(state) {
	return { ...selectionAnd('nodes')(state), overview: state.overview || '/' };
}

/** @type {View[]} */
export const VIEWS = [{
	id: 'overview',
	label: 'Overview',
	options: overviewOptions,
	question: state => ['graph.json', overviewOptions(state)],
	show: showOverview,
	output: () => ['graph.svg', '-o'],
}, {
	id: 'graph',
	label: 'Graph',
	options: state => ({ ...selectionAnd('callers', 'callees', 'cluster')(state), nodes: state.nodes ?? NODES }),
	show: showGraph,
	output: () => ['graph.svg', '-o'],
}, {
	id: 'table',
	label: 'Table',
	options: selectionAnd('by'),
	show: showTable,
	output: () => ['table.tsv', ''],
}, {
	id: 'histogram',
	label: 'Histogram',
	options: selectionAnd('bars'),
	question: state => ['table.json', selectionAnd('bars')(state)],
	show: showHistogram,
	output: ({ base }) => base ? ['table.tsv', ''] : ['histogram.svg', '--histogram'],
}, {
	id: 'flame',
	label: 'Flame',
	lacks: ({ hasChains }) => !hasChains && 'A flame graph needs chains; record with --chains.',
	options: timeless,
	show: flameView,
	output: () => ['flame.svg', '--flame'],
}, {
	id: 'timeline',
	label: 'Timeline',
	lacks: ({ hasIntervals, base }) => !hasIntervals && (base ? 'A diff has no timeline.' :
		'A timeline needs intervals; record with --interval 100ms.'),
	options: selectionOf,
	question: state => ['timeline.json', timeless(state)],
	show: timelineView,
	output: () => ['timeline.svg', '--timeline'],
}];
