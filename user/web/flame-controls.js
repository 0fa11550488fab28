// SPDX-License-Identifier: GPL-2.0-only
// A flame graph with its controls, bound to the address: for the explorer and for a saved file.

import { TextField, button, fill, html } from './dom.js';
import { Flame } from './flame.js';
import { cssColor } from './format.js';
import { amend, change, forget } from './state.js';

/** @import { State } from './state.js' */
/** @import { FlameData, Func, Heading } from './types.js' */

export class FlameControls {
	flame;
	field = new TextField('Highlight names with', highlight => amend({ highlight }));
	reset;
	status = html('p', { id: 'status', role: 'status' });
	legend;

	/**
	 * @param {Element} host the svg element for the frames
	 * @param {FlameData & Heading} data
	 * @param {(fn: Func | null) => State} alsoChange what else a zoom to this function changes
	 */
	constructor(host, data, alsoChange = () => ({})) {
		this.flame = new Flame(host, data, {
			zoom: (zoom, fn) => change({ zoom, ...alsoChange(fn) }),
			say: text => fill(this.status, text),
		});
		this.reset = button({}, () => change({ zoom: undefined, ...alsoChange(null) }), 'Show all');
		this.legend = html('p', {}, ...data.key.map(({ name, color }) =>
			html('span', { 'class': 'swatch', '--color': cssColor(color) }, name)), data.width);
	}

	/** @param {State} state */
	update({ zoom, highlight }) {
		this.field.show(highlight);
		this.reset.disabled = zoom === undefined;
		if (!this.flame.show(zoom, highlight ?? ''))
			forget('zoom');
	}
}
