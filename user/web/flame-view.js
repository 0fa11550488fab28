// SPDX-License-Identifier: GPL-2.0-only
// The flame graph as a view of the explorer.

import { button, html, svg } from './dom.js';
import { Flame } from './flame.js';
import { cssColor } from './format.js';
import { change } from './state.js';
import { pointAt } from './steps.js';

/** @import { FlameData, Heading } from './types.js' */
/** @import { Shown } from './views.js' */

/**
 * @param {FlameData & Heading} data
 * @returns {Shown}
 */
export function flameView(data) {
	const host = svg('svg', { class: 'frames' });
	const status = html('p', { class: 'status cut', role: 'status' });
	const scroller = html('div', { 'class': 'scroll', 'tabindex': 0, 'aria-label': 'Flame graph' }, host);
	const field = html('input', { 'type': 'search', 'placeholder': 'Highlight names with…',
		'aria-label': 'Highlight names with' });
	const reset = button({}, () => change({ zoom: undefined, ...pointAt(null) }), 'Show all');
	const timeless = html('b', { class: 'last' }, 'Chains have no times: this is the whole recording.');
	const flame = new Flame(host, data, {
		zoom: (index, fn) => change({ zoom: fn ? String(index) : undefined, ...pointAt(fn) }),
		say: text => status.replaceChildren(text),
	});

	field.addEventListener('input', () => flame.search(field.value));
	flame.listen(scroller);
	new ResizeObserver(([{ contentRect }]) => flame.resize(contentRect.width)).observe(scroller);
	return {
		element: html('div', { class: 'flame' },
			html('div', { class: 'tools' }, field, reset, status, timeless), scroller,
			html('div', { class: 'legend' }, html('p', {}, ...data.key.map(({ name, color }) =>
				html('span', { 'class': 'swatch', '--color': cssColor(color) }, name)), data.width))),
		update({ zoom, time }) {
			timeless.hidden = !time;
			reset.disabled = zoom === undefined;
			flame.zoomTo(Number(zoom ?? -1));
		},
	};
}
