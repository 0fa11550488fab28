// SPDX-License-Identifier: GPL-2.0-only
// Sends requests ("questions") to the server of kmag explore, and caches the answers.

import { queryOf } from './state.js';

/** @import { State } from './state.js' */
/** @import { Heading } from './types.js' */
/** @typedef {[name: string, options: State]} Question */

const KEPT_ANSWERS = 24;

/**
 * Cached answers by URL, least recently used first. They spare Back a new layout.
 * @type {Map<string, any>}
 */
const answers = new Map();
/** @type {string | undefined} tells this run of the server from others */
let instance;

/** @param {Question} question */
export function urlOf([name, options]) {
	return `ask/${name}?${queryOf(options)}`;
}

/**
 * @param {string} url
 * @param {AbortSignal} [signal] aborts the request, and the server's work on it
 */
async function request(url, signal) {
	const response = await fetch(url, { signal }).catch(error => {
		throw signal?.aborted ? error :
			new Error('the server does not answer; is kmag explore still running?');
	});

	if (!response.ok)
		throw new Error((await response.text()).trim());
	return response;
}

/**
 * A restarted server may have another recording, so the page then starts afresh, at its address.
 * @param {AbortSignal} [signal]
 */
async function checkServer(signal) {
	const now = await (await request('instance', signal)).text();

	instance ??= now;
	if (now !== instance)
		await new Promise(() => location.reload());
}

/**
 * @template T
 * @param {Question} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<T & Heading>}
 */
export async function ask(question, signal) {
	const url = urlOf(question);
	const [, answer] = await Promise.all([checkServer(signal),
		answers.get(url) ?? request(url, signal).then(response => response.json())]);

	answers.delete(url);
	if (!answer.error)
		answers.set(url, answer);
	for (const old of [...answers.keys()].slice(0, -KEPT_ANSWERS))
		answers.delete(old);
	signal?.throwIfAborted();
	return answer;
}

/** @param {Question} question */
export async function askForFile(question) {
	await checkServer();
	return (await request(urlOf(question))).blob();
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
