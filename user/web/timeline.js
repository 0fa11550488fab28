// SPDX-License-Identifier: GPL-2.0-only
// The timeline view: call rates over the recording, the selected range, and what ran in it.

import { Line, ask, messageOf } from './ask.js';
import { button, fill, html, svg } from './dom.js';
import { compact } from './format.js';
import { DEFAULT_BARS, histogram } from './histogram.js';
import { retryButton, sentence } from './notices.js';
import { RangeControl, parseSpan, spanText } from './range.js';
import { amend, change, selectionOf } from './state.js';
import { pointAt } from './steps.js';

/** @import { Question } from './ask.js' */
/** @import { State } from './state.js' */
/** @import { Heading, Table, Timeline } from './types.js' */
/** @import { Shown } from './views.js' */

const MARGIN = { left: 62, right: 28, top: 12, bottom: 28 };
const CHART_HEIGHT = 260;
const STRIP_HEIGHT = 50;
const PART_HEIGHT = 170;
const DECADES = 4;

// The same colours as in user/render/gnuplot/gnuplot.c.
const COLORS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];

/**
 * Returns round times for the axis' ticks, about one for every 110 pixels.
 * @param {Timeline} timeline
 * @param {number} width
 */
function timeTicks({ start, end }, width) {
	const rough = (end - start) / Math.max(width / 110, 1);
	const power = 10 ** Math.floor(Math.log10(rough));
	const gap = power * ([1, 2, 5].find(factor => power * factor >= rough) ?? 10);
	const first = Math.ceil(start / gap - 1e-6);

	return Array.from({ length: Math.floor(end / gap + 1e-6) - first + 1 },
		(_, i) => Number(((first + i) * gap).toPrecision(9)));
}

/**
 * @param {Timeline} timeline
 * @param {number} width
 * @param {number} height
 */
function curvesOf(timeline, width, height) {
	const { start, end, step, rates } = timeline;
	const high = Math.log10(1.5 * Math.max(...rates[0], 10));
	const low = Math.max(high - DECADES, 0);
	const xOf = (/** @type {number} */ time) => Math.min((time - start) / (end - start), 1) * width;
	const yOf = (/** @type {number} */ rate) =>
		height * Math.min((high - Math.log10(rate)) / (high - low), 1);
	const steps = (/** @type {number[]} */ line) =>
		line.map((rate, i) => `V${yOf(rate).toFixed(1)}H${xOf(start + (i + 1) * step).toFixed(1)}`).join('');
	const levels = height === STRIP_HEIGHT ? [] : Array.from({ length: Math.floor(high) - Math.ceil(low) + 1 },
		(_, i) => 10 ** (Math.ceil(low) + i));

	return [
		svg('path', { class: 'all', d: `M0,${height}${steps(rates[0])}V${height}Z` }),
		...levels.map(rate => svg('path', { class: 'grid', d: `M0,${yOf(rate)}H${width}` })),
		...rates.slice(1).map((line, i) => svg('path', { 'class': 'rate', 'stroke': COLORS[i],
			'stroke-width': 3 - 0.35 * i, 'd': `M0,${yOf(line[0])}${steps(line)}` })),
		...levels.map(rate => svg('text',
			{ 'x': -10, 'y': yOf(rate) + 4, 'text-anchor': 'end' }, `${compact(rate)}/s`)),
		...timeTicks(timeline, width).map(time => svg('text',
			{ 'x': xOf(time), 'y': height + 18, 'text-anchor': 'middle' }, `${time} s`)),
	];
}

/**
 * @param {Timeline} timeline
 * @param {number} height
 * @param {RangeControl} [range]
 */
function chartOf(timeline, height, range) {
	const curves = svg('g');
	const chart = html('div', { class: 'chart' },
		svg('svg', { width: '100%', height: MARGIN.top + height + MARGIN.bottom },
			svg('g', { transform: `translate(${MARGIN.left} ${MARGIN.top})` }, curves, range?.element)));

	new ResizeObserver(() => {
		const width = Math.max(chart.clientWidth - MARGIN.left - MARGIN.right, 1);

		if (!chart.isConnected)
			return;
		fill(curves, ...curvesOf(timeline, width, height));
		range?.place({ end: timeline.end, step: timeline.step, width, height });
	}).observe(chart);
	return chart;
}

/** @param {Timeline & Heading} timeline */
function keyOf({ functions, unit }) {
	return html('div', { class: 'tools key' },
		html('span', { 'class': 'swatch', '--color': 'var(--area)' }, `all selected ${unit}s`),
		...functions.map((fn, i) => button({ 'class': 'name swatch', '--color': COLORS[i] },
			() => amend(pointAt(fn)), fn.name)));
}

/**
 * Shows the chart of the selected time, which kmag plot --timeline draws too, and what ran in it.
 * @param {HTMLElement} place
 * @param {Line} line
 * @param {State} state
 * @param {string[]} known the remarks that the page shows already
 */
async function showRange(place, line, state, known) {
	/** @type {Question[]} */
	const questions = [['table.json', selectionOf(state)], ['timeline.json', selectionOf(state)]];
	const signal = line.take(...questions);

	if (!signal)
		return;
	place.ariaBusy = 'true';
	try {
		/** @type {[{table: Table} & Heading, Timeline & Heading]} */
		const [busiest, part] = await Promise.all([ask(questions[0], signal), ask(questions[1], signal)]);
		const error = busiest.error ?? part.error;

		fill(place, ...error ? [html('p', { class: 'tools quiet' }, sentence(error))] : [
			keyOf(part),
			...part.remarks.filter(text => !known.includes(text))
				.map(text => html('p', { class: 'hint quiet' }, sentence(text))),
			state.time && chartOf(part, PART_HEIGHT),
			histogram(busiest.table, busiest, DEFAULT_BARS, fn => amend(pointAt(fn)),
				html('b', {}, state.time ? `In ${state.time}` : 'In all the time')),
		]);
	} catch (error) {
		if (signal.aborted)
			return;
		line.drop();
		fill(place, html('p', { class: 'tools quiet' }, sentence(messageOf(error)), retryButton()));
	}
	place.ariaBusy = 'false';
}

/**
 * Once a time is selected, the whole recording shrinks to a strip, above the chart of that time.
 * @param {Timeline & Heading} timeline
 * @returns {Shown}
 */
export function timelineView(timeline) {
	const range = new RangeControl(span => change({ time: span ? spanText(span) : undefined }));
	const whole = html('div');
	const part = html('div', { class: 'busiest' });
	const line = new Line();
	const total = { ...timeline, rates: timeline.rates.slice(0, 1) };
	/** @type {boolean | undefined} */
	let isStrip;

	return {
		element: html('div', { class: 'timeline' },
			html('p', { class: 'hint quiet' }, 'The whole recording. Drag to select a time.'), whole, part),
		update(state) {
			if (isStrip !== Boolean(state.time)) {
				const focused = range.element.querySelector(':focus');

				isStrip = Boolean(state.time);
				fill(whole, isStrip ? chartOf(total, STRIP_HEIGHT, range) :
					chartOf(timeline, CHART_HEIGHT, range));
				if (focused instanceof SVGElement)
					focused.focus();
			}
			range.show(parseSpan(state.time, timeline.end));
			showRange(part, line, state, timeline.remarks);
		},
	};
}
