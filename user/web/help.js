// SPDX-License-Identifier: GPL-2.0-only
// The dialog that lists the keyboard shortcuts.

import { button, html } from './dom.js';
import { ACTIONS } from './panel.js';

const KEYS = {
	'Anywhere': [
		['/', 'find a function'],
		['1 – 7', 'change the view'],
		['o', 'add an option to the selection'],
		['w', 'weigh by calls, time or period'],
		['c', 'copy the command'],
		['s', 'save the picture or the table'],
		['t', 'light or dark'],
		['Esc', 'cancel a layout, or close the panel'],
	],
	'In a graph': [
		['← ↑ ↓ →', 'go from box to box; with Shift, pan'],
		['Enter', 'focus on the function, or open the directory'],
		['+ - 0', 'zoom in, zoom out, show all'],
	],
	'In a trace\'s calls': [
		['↑ ↓ ← →', 'the call before or after; its caller; the next call that is not beneath it'],
		['e E', 'the next or the previous failing call'],
		['n N', 'the next or the previous call of this function, or with the text to find'],
		['Enter', 'open the function\'s panel'],
	],
	'For the function in the panel': [
		...ACTIONS.map(({ key, label, help }) => [key, `${label}: ${help}`]),
		['v', 'its source, or its calls'],
		['< >', 'go to its callers, or its callees; then ↑ ↓ and Enter'],
	],
};

export function helpDialog() {
	const dialog = html('dialog', { 'aria-label': 'Keys' },
		...Object.entries(KEYS).flatMap(([title, keys]) => [
			html('h3', {}, title),
			html('dl', {}, ...keys.flatMap(([key, meaning]) =>
				[html('dt', {}, html('kbd', {}, key)), html('dd', {}, meaning)])),
		]),
		button({}, () => dialog.close(), 'Close'));

	return dialog;
}
