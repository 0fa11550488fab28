// SPDX-License-Identifier: GPL-2.0-only
// Sends requests ("questions") to the server of kmag explore, and caches the answers.

import { queryOf } from './state.js';

/** @import { State } from './state.js' */
/** @import { Heading } from './types.js' */
/** @typedef {[name: string, options: State]} Question */

const KEPT_ANSWERS = 24;

/**
 * Cached answers by URL, least recently used first. They spare Back a new layout.
 * @type {Map<string, unknown>}
 */
const answers = new Map();

/** @param {Question} question */
export function urlOf([name, options]) {
	return `ask/${name}?${queryOf(options)}`;
}

/**
 * @param {Question} question
 * @param {AbortSignal} [signal] aborts the request, and the server's work on it
 */
async function request(question, signal) {
	const response = await fetch(urlOf(question), { signal }).catch(error => {
		throw signal?.aborted ? error :
			new Error('the server does not answer; is kmag explore still running?');
	});

	if (!response.ok)
		throw new Error((await response.text()).trim());
	return response;
}

/**
 * @template T
 * @param {Question} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<T & Heading>}
 */
export async function ask(question, signal) {
	const url = urlOf(question);
	const answer = answers.get(url) ?? await (await request(question, signal)).json();

	answers.delete(url);
	answers.set(url, answer);
	for (const old of [...answers.keys()].slice(0, -KEPT_ANSWERS))
		answers.delete(old);
	signal?.throwIfAborted();
	return answer;
}

/** @param {Question} question */
export async function askForFile(question) {
	return (await request(question)).blob();
}

/** @param {unknown} error */
export function messageOf(error) {
	return error instanceof Error ? error.message : String(error);
}

/** Allows one pending request at a time: a new one aborts the previous one. */
export class Line {
	#controller = new AbortController();
	#key = '';

	/**
	 * Returns the abort signal for these questions, or null if they are the previous ones again.
	 * @param {Question[]} questions
	 */
	take(...questions) {
		const key = questions.map(urlOf).join(' ');

		if (key === this.#key)
			return null;
		this.drop();
		this.#key = key;
		return this.#controller.signal;
	}

	drop() {
		this.#controller.abort();
		this.#controller = new AbortController();
		this.#key = '';
	}
}
