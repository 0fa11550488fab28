// SPDX-License-Identifier: GPL-2.0-only
// Entry point of the explorer: builds the page's parts, and redraws them when the state changes.

import { ask, messageOf } from './ask.js';
import { drawFooter } from './command.js';
import { button, byId, fill, html, onKeys, refill } from './dom.js';
import { helpDialog } from './help.js';
import { allNames } from './names.js';
import { noticesOf, sentence, themeButton } from './notices.js';
import { ACTIONS, Panel, take } from './panel.js';
import { Search } from './search.js';
import { Stage } from './stage.js';
import { FOCUS_KEYS, amend, change, currentState, link, onState } from './state.js';
import { filterFor, focusOn, pointAt } from './steps.js';
import { Toolbar } from './toolbar.js';
import { VIEWS } from './views.js';

/** @import { State } from './state.js' */
/** @import { About, Heading } from './types.js' */
/** @import { View } from './views.js' */

/**
 * Returns what the address needs to be whole, or null. The options of kmag explore name no view,
 * and their --overview is a directory that every view should show.
 * @param {State} state
 * @param {About} about
 * @returns {State | null}
 */
function completion(state, about) {
	const { view, overview, filter, nodes } = state;

	if (!VIEWS.some(({ id }) => id === view)) {
		if (overview)
			return { view: 'overview', parts: nodes, nodes: undefined };
		return { view: about.hasFiles && !FOCUS_KEYS.some(key => key in state) ? 'overview' : 'graph' };
	}
	return overview && !filter ? { overview: undefined, filter: filterFor(overview.replace(/\/*$/, '/')) } : null;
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
	#search = new Search(allNames, fn => take(focusOn(fn)), 'No function in the recording has such a name.');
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
		byId('views').after(html('span', { class: 'quiet cut recording', title: about.title }, about.title),
			this.#theme,
			button({ 'class': 'plain', 'aria-label': 'Keys', 'title': 'Keys (?)' },
				() => this.#help.showModal(), '?'));
		document.body.append(this.#help);
		fill(byId('notices'), ...noticesOf(about));
		this.#listen();
	}

	update() {
		const state = currentState();
		const view = VIEWS.find(({ id }) => id === state.view);
		const missing = completion(state, this.#about);

		if (missing || !view) {
			amend(missing ?? {});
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
			'w': () => this.#toolbar.nextWeight(),
			'c': () => press('c'),
			's': () => press('s'),
			't': () => this.#theme.click(),
			'v': () => amend({ tab: currentState().tab ? undefined : 'source' }),
			'<': () => this.#panel.focusList('Called by'),
			'>': () => this.#panel.focusList('Calls'),
			'Escape': () => this.#onEscape(),
		});
		onState(() => this.update());
	}
}

try {
	new Explorer(await ask(['about.json', {}])).update();
} catch (error) {
	fill(byId('notices'), html('p', { class: 'alert', role: 'alert' }, sentence(messageOf(error)), ' ',
		button({}, () => location.reload(), 'Try again')));
}
