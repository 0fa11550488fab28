// SPDX-License-Identifier: GPL-2.0-only
// Fetches the names of all functions, once. No view or panel offers an action before they are here.

import { ask } from './ask.js';
import { learnNames } from './steps.js';

/** @import { Func, Heading } from './types.js' */

/** @type {Promise<Func[]> | undefined} */
let names;

export function allNames() {
	names ??= ask(['functions.json', {}]).then(answer => {
		const { functions } = /** @type {Heading & {functions: Func[]}} */ (answer);

		learnNames(functions);
		return functions;
	}, error => {
		names = undefined;
		throw error;
	});
	return names;
}
