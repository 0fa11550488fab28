// SPDX-License-Identifier: GPL-2.0-only
// Entry point of the script embedded in the SVG file that kmag plot --flame writes.

import { byId, html, onKeys, svg } from './dom.js';
import { FlameControls } from './flame-controls.js';
import { noticesOf } from './notices.js';
import { amend, currentState, keepStateInFragment, onState } from './state.js';

/** @import { FlameData, Heading } from './types.js' */

/** @type {FlameData & Heading & {zoom: string | null, highlight: string | null}} */
const data = JSON.parse(byId('data').textContent ?? '');
const root = document.documentElement;
const host = byId('frames');
const margin = Number(host.getAttribute('x'));
const controls = new FlameControls(host, data);
// SVG text does not wrap, so this HTML replaces the heading that viewers without scripts show.
const heading = html('div', { class: 'heading' }, html('h1', {}, data.title), ...noticesOf(data),
	controls.legend, html('p', {}, controls.field.element, ' ', controls.reset), controls.status);
const holder = svg('foreignObject', { width: '100%', height: '100%' }, heading);

function fitWindow() {
	const top = heading.offsetHeight;

	controls.flame.resize(root.getBoundingClientRect().width - 2 * margin);
	holder.setAttribute('height', String(top));
	host.setAttribute('y', String(top));
	root.setAttribute('height', String(top + Number(host.getAttribute('height')) + margin));
}

root.setAttribute('width', '100%');
byId('heading').replaceWith(holder);
onKeys(document, { '/': () => controls.field.element.focus() });
controls.flame.listen(document);
window.addEventListener('resize', fitWindow);
keepStateInFragment();
onState(() => {
	controls.update(currentState());
	fitWindow();
});
// The command's options apply only on the first visit, so that a reload keeps the user's state.
amend(location.hash || history.state ? {} :
	{ zoom: data.zoom ?? undefined, highlight: data.highlight ?? undefined });
