// SPDX-License-Identifier: GPL-2.0-only
// The timeline view: call rates over the recording, the selected range, and what ran in it.

import { Line, ask, messageOf } from './ask.js';
import { button, fill, html, svg } from './dom.js';
import { compact } from './format.js';
import { DEFAULT_BARS, histogram } from './histogram.js';
import { RangeControl, parseSpan, spanText } from './range.js';
import { amend, change, selectionOf } from './state.js';
import { pointAt } from './steps.js';

/** @import { Question } from './ask.js' */
/** @import { Axis } from './range.js' */
/** @import { State } from './state.js' */
/** @import { Heading, Table, Timeline } from './types.js' */
/** @import { Shown } from './views.js' */

const MARGIN = { left: 62, right: 28, top: 12, bottom: 28 };
const CHART_HEIGHT = 260;
const DECADES = 4;

// The same colours as in user/render/gnuplot/gnuplot.c.
const COLORS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];

/**
 * Returns round times for the axis' ticks, about one for every 110 pixels.
 * @param {Axis} axis
 */
function timeTicks({ end, width }) {
	const rough = end / Math.max(width / 110, 1);
	const power = 10 ** Math.floor(Math.log10(rough));
	const gap = power * ([1, 2, 5].find(factor => power * factor >= rough) ?? 10);

	return Array.from({ length: Math.floor(end / gap) + 1 }, (_, i) => Number((i * gap).toPrecision(6)));
}

/**
 * @param {Timeline} timeline
 * @param {Axis} axis
 */
function chartOf({ rates }, axis) {
	const { end, step, width, height } = axis;
	const high = Math.log10(1.5 * Math.max(...rates[0], 10));
	const low = Math.max(high - DECADES, 0);
	const xOf = (/** @type {number} */ time) => Math.min(time / end, 1) * width;
	const yOf = (/** @type {number} */ rate) =>
		height * Math.min((high - Math.log10(rate)) / (high - low), 1);
	const steps = (/** @type {number[]} */ line) =>
		line.map((rate, i) => `V${yOf(rate).toFixed(1)}H${xOf((i + 1) * step).toFixed(1)}`).join('');
	const levels = Array.from({ length: Math.floor(high) - Math.ceil(low) + 1 },
		(_, i) => 10 ** (Math.ceil(low) + i));

	return [
		svg('path', { class: 'all', d: `M0,${height}${steps(rates[0])}V${height}Z` }),
		...levels.map(rate => svg('path', { class: 'grid', d: `M0,${yOf(rate)}H${width}` })),
		...rates.slice(1).map((line, i) => svg('path', { 'class': 'rate', 'stroke': COLORS[i],
			'stroke-width': 3 - 0.35 * i, 'd': `M0,${yOf(line[0])}${steps(line)}` })),
		...levels.map(rate => svg('text',
			{ 'x': -10, 'y': yOf(rate) + 4, 'text-anchor': 'end' }, `${compact(rate)}/s`)),
		...timeTicks(axis).map(time => svg('text',
			{ 'x': xOf(time), 'y': height + 18, 'text-anchor': 'middle' }, `${time} s`)),
	];
}

/** @param {Timeline & Heading} timeline */
function keyOf({ functions, unit }) {
	return html('div', { class: 'tools' },
		html('span', { 'class': 'swatch', '--color': 'var(--area)' }, `all selected ${unit}s`),
		...functions.map((fn, i) => button({ 'class': 'name swatch', '--color': COLORS[i] },
			() => amend(pointAt(fn)), fn.name)),
		html('span', { class: 'quiet last' }, 'Drag to select a time.'));
}

/**
 * @param {HTMLElement} place
 * @param {Line} line
 * @param {State} state
 */
async function showBusiest(place, line, state) {
	/** @type {Question} */
	const question = ['table.json', selectionOf(state)];
	const signal = line.take(question);

	if (!signal)
		return;
	try {
		/** @type {{table: Table} & Heading} */
		const answer = await ask(question, signal);

		if (answer.error)
			throw new Error(answer.error);
		fill(place, histogram(answer.table, answer, DEFAULT_BARS, fn => amend(pointAt(fn)),
			html('b', {}, state.time ? `In ${state.time}` : 'In all the time')));
	} catch (error) {
		if (!signal.aborted)
			fill(place, html('p', { class: 'tools quiet' }, messageOf(error)));
	}
}

/**
 * @param {Timeline & Heading} timeline
 * @returns {Shown}
 */
export function timelineView(timeline) {
	const range = new RangeControl(span => change({ time: span ? spanText(span) : undefined }));
	const lines = svg('g');
	const chart = html('div', { class: 'chart' },
		svg('svg', { width: '100%', height: MARGIN.top + CHART_HEIGHT + MARGIN.bottom },
			svg('g', { transform: `translate(${MARGIN.left} ${MARGIN.top})` }, lines, range.element)));
	const busiest = html('div', { class: 'busiest' });
	const line = new Line();

	new ResizeObserver(() => {
		const width = Math.max(chart.clientWidth - MARGIN.left - MARGIN.right, 1);
		const axis = { end: timeline.end, step: timeline.step, width, height: CHART_HEIGHT };

		fill(lines, ...chartOf(timeline, axis));
		range.place(axis);
	}).observe(chart);
	return {
		element: html('div', { class: 'timeline' }, keyOf(timeline), chart, busiest),
		update(state) {
			range.show(parseSpan(state.time, timeline.end));
			showBusiest(busiest, line, state);
		},
	};
}
