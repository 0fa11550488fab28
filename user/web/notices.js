// SPDX-License-Identifier: GPL-2.0-only
// Warnings, notes and the theme button, for both the explorer and a saved HTML page.

import { button, html } from './dom.js';
import { amend } from './state.js';

/** @import { Heading } from './types.js' */

/** @param {string} text */
export function sentence(text) {
	// Capitalise only a plain first word, so that a name such as tcp_sendmsg keeps its case.
	return text.replace(/^[a-z]+ /, word => word[0].toUpperCase() + word.slice(1));
}

/** @param {Heading} heading */
export function noticesOf({ alerts, remarks }) {
	return [
		...alerts.map(text => html('p', { class: 'alert', role: 'alert' }, sentence(text))),
		...remarks.map(text => html('p', { class: 'remark' }, sentence(text))),
	];
}

/** Updates the page, whose parts then repeat each request that has failed. */
export function retryButton() {
	return button({}, () => amend({}), 'Try again');
}

/**
 * The light/dark switch. The page uses the system's theme until the button is pressed.
 * @param {Storage | null} storage
 */
export function themeButton(storage) {
	const { style } = document.documentElement;
	const system = () => matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';

	style.colorScheme = storage?.getItem('theme') ?? '';
	return button({ 'class': 'plain', 'aria-label': 'Light or dark', 'title': 'Light or dark (t)' }, () => {
		style.colorScheme = (style.colorScheme || system()) === 'dark' ? 'light' : 'dark';
		storage?.setItem('theme', style.colorScheme === system() ? '' : style.colorScheme);
	}, '◐');
}
