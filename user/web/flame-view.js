// SPDX-License-Identifier: GPL-2.0-only
// The flame graph as a view of the explorer.

import { html, svg } from './dom.js';
import { FlameControls } from './flame-controls.js';
import { pointAt } from './steps.js';

/** @import { FlameData, Heading } from './types.js' */
/** @import { Shown } from './views.js' */

/**
 * @param {FlameData & Heading} data
 * @returns {Shown}
 */
export function flameView(data) {
	const host = svg('svg', { class: 'frames' });
	const scroller = html('div', { 'class': 'scroll', 'tabindex': 0, 'aria-label': 'Flame graph' }, host);
	const timeless = html('b', {}, 'Chains have no times: this is the whole recording.');
	const controls = new FlameControls(host, data, pointAt);
	const { flame, field, reset, status, legend } = controls;

	flame.listen(scroller);
	new ResizeObserver(([{ contentRect }]) => flame.resize(contentRect.width)).observe(scroller);
	return {
		element: html('div', { class: 'flame' },
			html('div', { class: 'tools' }, field.element, reset, timeless), status, scroller,
			html('div', { class: 'legend' }, legend)),
		update(state) {
			timeless.hidden = !state.time;
			controls.update(state);
		},
	};
}
