// SPDX-License-Identifier: GPL-2.0-only
// Entry point of the script embedded in the SVG file that kmag plot --flame writes.

import { button, byId, html, onKeys, svg } from './dom.js';
import { Flame } from './flame.js';

const TOOLS_WIDTH = 310;

const root = document.documentElement;
const host = byId('frames');
const [left, top] = ['x', 'y'].map(name => Number(host.getAttribute(name)));
const field = html('input', { type: 'search', placeholder: 'Find a function (/)' });
const tools = svg('foreignObject', { y: top - 54, width: TOOLS_WIDTH, height: 30 },
	html('div', { style: 'text-align: right; padding: 2px' },
		button({}, () => zoom(-1), 'Show all'), ' ', field));

const flame = new Flame(host, JSON.parse(byId('data').textContent ?? ''), {
	zoom,
	say(text) {
		byId('status').textContent = text;
		root.setAttribute('height', String(top + Number(host.getAttribute('height')) + left));
	},
});

/** @param {number} index */
function zoom(index) {
	flame.zoomTo(index);
}

function fitWindow() {
	const width = root.getBoundingClientRect().width;

	flame.resize(width - 2 * left);
	tools.setAttribute('x', String(width - left - TOOLS_WIDTH));
}

root.setAttribute('width', '100%');
root.append(tools);
field.addEventListener('input', () => flame.search(field.value));
onKeys(document, { '/': () => field.focus() });
flame.listen(document);
window.addEventListener('resize', fitWindow);
fitWindow();
