// SPDX-License-Identifier: GPL-2.0-only
// Entry point of the explorer: builds the page's parts, and redraws them when the state changes.

import { ask, messageOf } from './ask.js';
import { drawFooter } from './command.js';
import { button, byId, fill, html, onKeys, refill } from './dom.js';
import { helpDialog } from './help.js';
import { noticesOf, sentence, themeButton } from './notices.js';
import { ACTIONS, Panel, take } from './panel.js';
import { Search } from './search.js';
import { Stage } from './stage.js';
import { FOCUS_KEYS, amend, change, currentState, link, onState } from './state.js';
import { focusOn, learnNames, pointAt } from './steps.js';
import { Toolbar } from './toolbar.js';
import { VIEWS } from './views.js';

/** @import { State } from './state.js' */
/** @import { About, Func, Heading } from './types.js' */
/** @import { View } from './views.js' */

/**
 * @param {State} state
 * @param {About} about
 */
function firstView(state, about) {
	const narrowed = FOCUS_KEYS.some(key => key in state);

	return state.overview || (about.hasFiles && !narrowed) ? 'overview' : 'graph';
}

/**
 * @param {View} current
 * @param {About} about
 */
function drawTabs(current, about) {
	refill(byId('views'), ...VIEWS.map((view, i) => link(state => ({ ...state, view: view.id }), {
		'data-key': view.id,
		'class': view.lacks?.(about) && 'lacking',
		'title': view.lacks?.(about) || `${view.label} (${i + 1})`,
		'aria-current': view === current && 'page',
	}, view.label)));
}

/** @param {string} key the data-key of the footer's button to click */
function press(key) {
	const element = byId('footer').querySelector(`[data-key=${key}]`);

	if (element instanceof HTMLElement)
		element.click();
}

class Explorer {
	#about;
	#search = new Search(fn => take(focusOn(fn)));
	#help = helpDialog();
	#theme = themeButton(localStorage);
	#toolbar;
	#panel;
	#stage;

	/** @param {About & Heading} about */
	constructor(about) {
		this.#about = about;
		this.#toolbar = new Toolbar(byId('selection'), about);
		this.#panel = new Panel(byId('panel'), about, this.#search);
		this.#stage = new Stage(about, () => this.#updatePanel());
		byId('views').before(this.#search.element);
		byId('views').after(html('span', { class: 'quiet cut last', title: about.title }, about.title),
			this.#theme,
			button({ 'class': 'plain', 'aria-label': 'Keys', 'title': 'Keys (?)' },
				() => this.#help.showModal(), '?'));
		document.body.append(this.#help);
		fill(byId('notices'), ...noticesOf(about));
		this.#listen();
	}

	async loadNames() {
		/** @type {{functions: Func[]}} */
		const { functions } = await ask(['functions.json', {}]);

		learnNames(functions);
		this.#search.offer(functions);
	}

	update() {
		const state = currentState();
		const view = VIEWS.find(({ id }) => id === state.view);

		if (!view) {
			amend({ view: firstView(state, this.#about) });
			return;
		}
		document.title = [state.at ?? state.filter, view.label, this.#about.path, 'kmag']
			.filter(Boolean).join(' · ');
		// The stage goes first, so that the server runs dot while the rest is drawn.
		this.#stage.update(view, state);
		this.#updatePanel();
		drawTabs(view, this.#about);
		this.#toolbar.update(state);
		drawFooter(byId('footer'), this.#about, view, state);
	}

	#updatePanel() {
		this.#panel.update(currentState(), this.#stage.shown?.aside);
	}

	#onEscape() {
		const popover = document.querySelector(':popover-open');

		if (this.#help.open)
			this.#help.close();
		else if (popover instanceof HTMLElement)
			popover.hidePopover();
		else if (this.#stage.busy)
			this.#stage.cancel();
		else
			amend(pointAt(null));
	}

	#listen() {
		onKeys(document, {
			...Object.fromEntries(VIEWS.map(({ id }, i) => [i + 1, () => change({ view: id })])),
			...Object.fromEntries(ACTIONS.map(action => [action.key, () => this.#panel.act(action)])),
			'/': () => this.#search.open(),
			'?': () => this.#help.showModal(),
			'o': () => this.#toolbar.edit(),
			'c': () => press('c'),
			's': () => press('s'),
			't': () => this.#theme.click(),
			'v': () => amend({ tab: currentState().tab ? undefined : 'source' }),
			'Escape': () => this.#onEscape(),
		});
		onState(() => this.update());
	}
}

try {
	const explorer = new Explorer(await ask(['about.json', {}]));

	explorer.update();
	await explorer.loadNames();
} catch (error) {
	fill(byId('notices'), html('p', { class: 'alert', role: 'alert' }, sentence(messageOf(error))));
}
