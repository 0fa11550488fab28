// SPDX-License-Identifier: GPL-2.0-only
// Entry point of the script embedded in the page that kmag plot -o FILE.html writes.

import { button, byId, fill, html, menu, onKeys, refill } from './dom.js';
import { GraphView } from './graph.js';
import { DEFAULT_BARS, histogram } from './histogram.js';
import { noticesOf, themeButton } from './notices.js';
import { Search } from './search.js';
import { TableView, cellOf, functionIn } from './table.js';

/** @import { Func, Heading, Named, Sketch, Table } from './types.js' */

/** @type {Heading & Sketch & {tables: Record<string, Table>}} */
const data = JSON.parse(byId('data').textContent ?? '');
const tabs = html('nav', { 'class': 'tabs', 'aria-label': 'Views' });
const stage = html('main', { id: 'stage' });
const graph = new GraphView(data, { click() {}, open: showFunction });
const search = new Search(showFunction);
const theme = themeButton(null);

/** @type {Record<string, () => HTMLElement>} */
const views = {
	Graph: () => graph.element,
	Table: () => tableBy('function').element,
	Histogram: () => histogram(data.tables.function, data, DEFAULT_BARS, showFunction),
};

/** @param {string} by */
function tableBy(by) {
	const table = new TableView(data.tables[by], { pick: showFunction, sort: key => table.sortBy(key) },
		menu('By', Object.keys(data.tables), by, other => refill(stage, tableBy(other).element)));

	table.sortBy('');
	return table;
}

/** @param {string} name */
function showView(name, element = views[name]()) {
	refill(tabs, ...Object.keys(views).map(other => button(
		{ 'data-key': other, 'aria-current': other === name && 'page' }, () => showView(other), other)));
	fill(stage, element);
}

/**
 * Shows a function in the graph or, if it is not drawn, its edges in the table.
 * @param {Named} fn
 */
function showFunction(fn) {
	if (data.boxes.some(box => box.name === fn.name)) {
		showView('Graph');
		graph.pointAt(fn);
		graph.show();
		graph.viewport.element.focus();
		return;
	}
	const table = tableBy('edge');

	table.keep(fn.name);
	showView('Table', table.element);
}

/** @returns {Func[]} */
function allFunctions() {
	const table = data.tables.function;
	const drawn = new Set(data.boxes.map(box => box.name));
	const others = table.rows.map(row => ({
		file: null,
		...functionIn(table, row, 'function'),
		inlined: Boolean(cellOf(table, row, 'inlined_in')),
		calls: Number(cellOf(table, row, data.isDiff ? 'after' : 'calls')),
		before: 0,
	}));

	return [...data.boxes, ...others.filter(fn => !drawn.has(fn.name))];
}

document.body.append(
	html('header', {}, html('h1', {}, 'kmag'), search.element, tabs,
		html('span', { class: 'last' }), theme),
	html('div', { id: 'notices' }, html('p', { class: 'heading' }, data.title), ...noticesOf(data)),
	stage);
search.offer(allFunctions());
showView('Graph');
graph.viewport.element.focus();
onKeys(document, {
	...Object.fromEntries(Object.keys(views).map((name, i) => [i + 1, () => showView(name)])),
	'/': () => search.open(),
	't': () => theme.click(),
});
