// SPDX-License-Identifier: GPL-2.0-only
// The footer: shows the kmag command that reproduces the current view, and saves its output.

import { askForFile, messageOf } from './ask.js';
import { button, fill, html, refill } from './dom.js';

/** @import { Question } from './ask.js' */
/** @import { State } from './state.js' */
/** @import { About } from './types.js' */
/** @import { View } from './views.js' */

const SAID_MS = 4000;

/** @param {string} word */
function quoted(word) {
	return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll('\'', '\'\\\'\'')}'`;
}

/**
 * @param {About} about
 * @param {View} view
 * @param {State} state
 */
function commandOf(about, view, state) {
	const [file, option] = view.output(about, state);
	const start = about.base ? ['diff', about.base] : [option ? 'plot' : 'report'];
	const options = Object.entries(view.options(state, about))
		.flatMap(([name, value]) => value === undefined ? [] : value ? [`--${name}`, value] : [`--${name}`]);
	const end = option ? [option, `kmag-${file}`] : file.endsWith('.tsv') ? ['--format', 'tsv'] : [];

	return ['kmag', ...start, about.path, ...about.words, ...options, ...view.words?.(about) ?? [], ...end]
		.map(quoted).join(' ');
}

/** @param {Question} question */
async function save(question) {
	const name = `kmag-${question[0]}`;
	const href = URL.createObjectURL(await askForFile(question));

	html('a', { href, download: name }).click();
	setTimeout(() => URL.revokeObjectURL(href), SAID_MS);
	return `Saved ${name}`;
}

/** @param {string} text */
async function copy(text) {
	await navigator.clipboard.writeText(text);
	return 'Copied';
}

/**
 * @param {HTMLElement} footer
 * @param {About} about
 * @param {View} view
 * @param {State} state
 */
export function drawFooter(footer, about, view, state) {
	const command = commandOf(about, view, state);
	const [file] = view.output(about, state);
	const status = html('span', { class: 'quiet cut', role: 'status' });
	/** @type {(key: string, label: string, title: string, work: () => Promise<string>) => Node} */
	const action = (key, label, title, work) => button({ 'data-key': key, 'title': title }, async () => {
		fill(status, 'Working…');
		fill(status, await work().catch(messageOf));
		setTimeout(() => fill(status), SAID_MS);
	}, label);

	refill(footer,
		html('code', { id: 'command' }, command),
		status,
		action('c', 'Copy', 'Copy the command (c)', () => copy(command)),
		action('s', `Save ${file.split('.')[1].toUpperCase()}`, 'Save what the command makes (s)',
			() => save([file, view.options(state, about)])),
		file === 'graph.svg' && action('page', 'Save page',
			'One HTML file with the graph, the histogram and the tables',
			() => save(['page.html', view.options(state, about)])));
}
