// SPDX-License-Identifier: GPL-2.0-only
// The explorer's views: each one's request, its rendering, and its equivalent kmag options.

import { ask } from './ask.js';
import { button, html, menu } from './dom.js';
import { flameView } from './flame-view.js';
import { FlowView } from './flow.js';
import { GraphView } from './graph.js';
import { DEFAULT_BARS, histogram } from './histogram.js';
import { boxList, partList, take } from './panel.js';
import { amend, change, currentState, go, link, only, selectionOf, without } from './state.js';
import { enter, focusOn, placeOf, pointAt } from './steps.js';
import { TableView } from './table.js';
import { timelineView } from './timeline.js';

/** @import { Question } from './ask.js' */
/** @import { Child } from './dom.js' */
/** @import { Flow } from './flow-calls.js' */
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
 * @property {(state: State, about: About) => State} options the kmag options that produce this view
 * @property {(about: About) => string[]} [words] what only the command needs beside those options
 * @property {(state: State) => Question} [question] by default ID.json with those options
 * @property {(answer: any, state: State, about: About) => Shown} show
 * @property {(about: About, state: State) => [file: string, option: string]} output
 */

/** The default node limit: below that of kmag plot, so that names stay readable beside the panel. */
const NODES = '40';
/** As in user/render/draw.c. */
const MOST_BARS = 1000;

/** @param {Named} fn */
function point(fn) {
	amend(pointAt(fn));
}

/** @param {State} state */
function nodesMenu(state) {
	return menu('Nodes', ['20', NODES, '80', '160', '320', 'all'], state.nodes ?? NODES,
		nodes => change({ nodes }));
}

/** @param {State} state */
function directoryOf(state) {
	return state.overview || placeOf(state).replace(/\/?[^/]*$/, '') || '/';
}

/** @param {string} path of a directory, with a slash at its end, or of a file */
function crumbs(path) {
	const parts = path.match(/[^/]+\/?/g) ?? [];

	return html('nav', { 'class': 'crumbs', 'aria-label': 'Directories' },
		...['/', ...parts].map((part, i) => link(
			enter(parts.slice(0, i).join('') || '/'),
			{ 'aria-current': i === parts.length && 'page' },
			i ? part.replace('/', '') : 'Kernel')));
}

/**
 * A neighbour may only make calls, or in a diff be unchanged. It then has no overview, but a graph.
 * @param {string} part
 */
async function enterNeighbour(part) {
	const state = enter(part, true)(currentState());
	/** @type {{table?: Table}} */
	const { table } = await ask(['table.json', selectionOf(state)]).catch(() => ({}));

	go(table && !table.rows.some(row => row[0]) ? { ...state, view: 'graph' } : state);
}

/**
 * @param {Sketch & Heading} sketch
 * @param {State} state
 * @returns {Shown}
 */
function showOverview(sketch, state) {
	const open = (/** @type {Named} */ { name }) =>
		sketch.parts.some(part => part.name === name) ? take(enter(name)) : enterNeighbour(name);
	const graph = new GraphView(sketch, { click: open, open });
	const dir = directoryOf(state).replace(/\/*$/, '/');

	graph.element.prepend(html('div', { class: 'tools' }, crumbs(dir),
		html('span', { class: 'last' }),
		menu('Draw', ['main parts', 'all'], state.parts ?? 'main parts',
			parts => change({ parts: parts === 'main parts' ? undefined : parts }))));
	return { element: graph.element, aside: partList(sketch, dir) };
}

/**
 * @param {Sketch & Heading} sketch
 * @param {State} state
 * @returns {Shown}
 */
function showGraph(sketch, state) {
	const graph = new GraphView(sketch, { point, click: point, open: fn => take(focusOn(fn)) });
	const place = placeOf(state);

	graph.element.prepend(html('div', { class: 'tools' }, place && crumbs(place),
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
 * @param {{table: Table} & Heading} answer
 * @param {State} state
 * @param {About} about
 * @returns {Shown}
 */
function showTable(answer, state, about) {
	// A call site's file may be a header, in which no function of the graph is defined.
	const view = new TableView(answer.table,
		{ pick: point, enter: state.by === 'site' ? undefined : part => take(enter(part)) },
		menu('By', about.groupings, state.by ?? 'function', by => change({ by, sort: undefined })));

	return { element: view.element, update: now => view.update(now) };
}

/** @param {State} state */
function barsOf({ bars }) {
	return bars === 'all' ? MOST_BARS : Math.min(Number(bars) || DEFAULT_BARS, MOST_BARS);
}

/**
 * @param {{table: Table} & Heading} answer
 * @param {State} state
 * @returns {Shown}
 */
function showHistogram(answer, state) {
	const bars = barsOf(state);

	return { element: histogram(answer.table, answer, bars, point,
		menu('Bars', ['30', '100', '300'], String(bars), value => change({ bars: value }))) };
}

/**
 * @param {Flow} flow
 * @param {State} state
 * @returns {Shown}
 */
function showFlow(flow, { object }) {
	const view = new FlowView(flow, { pick: point, follow: other => change({ object: other }) },
		object && button({ 'aria-pressed': 'true', 'title': 'Show the calls of all objects' },
			() => change({ object: undefined }), `only object ${object} ✕`));

	return { element: view.element, update: now => view.update(now) };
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
	return { ...selectionOf(state), nodes: state.parts, overview: directoryOf(state) };
}

/** @param {State} state each call has its own time, so there is no weight to choose */
function flowOptions(state) {
	return without(selectionAnd('object')(state), ['weight']);
}

/**
 * @param {About} about
 * @param {State} state
 */
function flowReport({ hasHits }, { errors }) {
	return errors === undefined || hasHits ? 'flow' : 'errors';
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
	// Without --by, kmag report would print a trace's calls in order.
	options: state => ({ ...selectionOf(state), by: state.by ?? 'function', ...only(state, ['grep', 'sort']) }),
	question: state => ['table.json', selectionAnd('by')(state)],
	show: showTable,
	output: () => ['table.tsv', ''],
}, {
	id: 'histogram',
	label: 'Histogram',
	// kmag diff draws no histogram, but lists the same rows.
	options: (state, { base }) => base ?
		{ ...selectionOf(state), sort: '-change-abs', limit: String(barsOf(state)) } :
		selectionAnd('bars')(state),
	question: state => ['table.json', selectionAnd('bars')(state)],
	show: showHistogram,
	output: about => about.base ? ['table.tsv', ''] : ['histogram.svg', '--histogram'],
}, {
	id: 'flame',
	label: 'Flame',
	lacks: ({ hasChains }) => !hasChains && 'A flame graph needs chains; record with --chains.',
	options: state => ({ ...timeless(state), ...only(state, ['zoom', 'highlight']) }),
	question: state => ['flame.json', timeless(state)],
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
}, {
	id: 'flow',
	label: 'Flow',
	lacks: ({ hasFlow, base }) => !hasFlow && (base ? 'A diff has no calls in order.' :
		'The calls in order need kmag trace, or kmag record --last.'),
	options: (state, about) => ({ ...flowOptions(state), [flowReport(about, state)]: '' }),
	words: ({ isFlight }) => isFlight ? ['--all'] : [],
	question: state => ['flow.json', flowOptions(state)],
	show: showFlow,
	output: (about, state) => [`${flowReport(about, state)}.txt`, ''],
}];
