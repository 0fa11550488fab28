// SPDX-License-Identifier: GPL-2.0-only
// Entry point of the script embedded in the page that kmag plot -o FILE.html writes.

import { button, byId, html, menu, onKeys, refill } from './dom.js';
import { FlowView } from './flow.js';
import { GraphView } from './graph.js';
import { DEFAULT_BARS, histogram } from './histogram.js';
import { noticesOf, sentence, themeButton } from './notices.js';
import { Search } from './search.js';
import { change, currentState, keepStateInFragment, onState, only, queryOf } from './state.js';
import { TableView, cellOf, functionIn } from './table.js';

/** @import { Flow } from './flow-calls.js' */
/** @import { State } from './state.js' */
/** @import { Func, Heading, Named, Sketch, Table } from './types.js' */
/** @import { Shown } from './views.js' */
/** @typedef {{selection: string | null, tables: Record<string, Table>, flow?: Flow & {error?: string}}} Contents */

/** @type {Heading & Sketch & Contents} */
const data = JSON.parse(byId('data').textContent ?? '');
const tabs = html('nav', { 'class': 'tabs', 'aria-label': 'Views' });
const stage = html('main', { id: 'stage' });
const graph = new GraphView(data, { click() {}, open: showFunction });
const search = new Search(async () => allFunctions(), showFunction, data.selection ?
	`No function in this page has such a name. It holds only ${data.selection}.` :
	'No function in this page has such a name.');
const theme = themeButton(null);

/** @type {Record<string, (state: State) => Shown>} */
const views = {
	Graph: showGraph,
	Table: showTable,
	Histogram: () => ({ element: histogram(data.tables.function, data, DEFAULT_BARS, showFunction) }),
	...data.flow && { Flow: showFlow },
};

/** @type {Shown | undefined} */
let shown;
let shownQuery = '';

/**
 * @param {Named} a
 * @param {Named} b
 */
function isSameFunction(a, b) {
	return a.name === b.name && (!a.file || !b.file || a.file === b.file);
}

/**
 * @param {State} state
 * @returns {Shown}
 */
function showGraph({ at, in: file }) {
	graph.pointAt(at ? { name: at, file } : null);
	return { element: graph.element, graph };
}

/**
 * @param {State} state
 * @returns {Shown}
 */
function showTable({ by = '', at, in: file }) {
	const grouping = Object.hasOwn(data.tables, by) ? by : 'function';
	const table = data.tables[grouping];
	const columns = grouping === 'edge' ? ['caller', 'callee'] : ['function'];
	const rows = table.rows.filter(row => !at ||
		columns.some(column => isSameFunction(functionIn(table, row, column), { name: at, file })));
	const view = new TableView({ ...table, rows }, { pick: showFunction },
		menu('By', Object.keys(data.tables), grouping, other => change({ by: other, sort: undefined })),
		at && button({ 'aria-pressed': 'true', 'title': 'Show all functions' },
			() => change({ at: undefined, in: undefined }), `only ${at} ✕`));

	return { element: view.element, update: state => view.update(state) };
}

/** @returns {Shown} */
function showFlow() {
	if (!data.flow || data.flow.error)
		return { element: html('p', { class: 'tools', role: 'alert' }, sentence(data.flow?.error ?? '')) };
	const view = new FlowView(data.flow, { pick: showFunction });

	return { element: view.element, update: state => view.update(state) };
}

/**
 * Shows a function in the graph or, if it is not drawn, its edges in the table.
 * @param {Named} fn
 */
function showFunction(fn) {
	const isDrawn = data.boxes.some(box => isSameFunction(box, fn));

	// Forget what is shown, so that a function is centred also when it is chosen again.
	shownQuery = '';
	change({ at: fn.name, in: fn.file ?? undefined,
		...isDrawn ? { view: 'Graph' } : { view: 'Table', by: 'edge', grep: undefined } });
}

/** @param {string} view */
function showView(view) {
	change({ view, at: undefined, in: undefined });
}

/** The functions of the picture and of both tables, each once. An overview's boxes are none. */
function allFunctions() {
	const { function: byFunction, edge: byEdge } = data.tables;
	/** @type {Map<string, Func[]>} */
	const found = new Map();
	const add = (/** @type {Named & Partial<Func>} */ fn) => {
		const namesakes = found.get(fn.name) ?? [];

		if (!namesakes.some(other => isSameFunction(other, fn)))
			found.set(fn.name, [...namesakes, { file: null, inlined: false, calls: 0, before: 0, ...fn }]);
	};

	if (!data.parts.length)
		data.boxes.forEach(add);
	for (const row of byFunction.rows)
		add({ ...functionIn(byFunction, row, 'function'),
			inlined: Boolean(cellOf(byFunction, row, 'inlined_in')),
			calls: Number(cellOf(byFunction, row, data.isDiff ? 'after' : 'calls')) });
	for (const row of byEdge.rows)
		['caller', 'callee'].forEach(column => add(functionIn(byEdge, row, column)));
	return [...found.values()].flat();
}

function update() {
	const state = currentState();
	const name = Object.hasOwn(views, state.view ?? '') ? String(state.view) : 'Graph';
	const query = queryOf({ name, ...only(state, ['by', 'at', 'in']) });

	if (query !== shownQuery) {
		shownQuery = query;
		shown = views[name](state);
		refill(tabs, ...Object.keys(views).map(other => button(
			{ 'data-key': other, 'aria-current': other === name && 'page' },
			() => showView(other), other)));
		refill(stage, shown.element);
		shown.graph?.show();
		if (document.activeElement === document.body)
			shown.graph?.viewport.element.focus();
	}
	shown?.update?.(state);
}

document.body.append(
	html('header', {}, html('h1', {}, 'kmag'), search.element, tabs,
		html('span', { class: 'last' }), theme),
	html('div', { id: 'notices' }, html('p', { class: 'heading' }, data.title), ...noticesOf(data)),
	stage);
keepStateInFragment();
onState(update);
update();
onKeys(document, {
	...Object.fromEntries(Object.keys(views).map((name, i) => [i + 1, () => showView(name)])),
	'/': () => search.open(),
	't': () => theme.click(),
});
