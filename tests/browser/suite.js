// SPDX-License-Identifier: GPL-2.0-only
// One browser for a file's tests, and a new page for each.
const assert = require('node:assert/strict');
const { after, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { explore, launch, openPage, settled } = require('./harness.js');

const browser = launch();
const servers = new Map();

after(async () => {
	await (await browser).close();
	await Promise.all([...servers.values()].map(async server => (await server).stop()));
});

/** The address of kmag explore with these words; tests with the same words share a server. */
function served(words, query = '') {
	return async () => {
		if (!servers.has(words))
			servers.set(words, explore(...words.split(' ')));
		return (await servers.get(words)).url + query;
	};
}

function file(path) {
	return () => pathToFileURL(path).href;
}

/** Defines a test on a new page. Console errors and requests to any other place fail it. */
function onPage(name, address, task) {
	test(name, async () => {
		const page = await openPage(await browser, await address());

		try {
			await settled(page);
			await task(page);
			assert.deepEqual(page.faults, []);
		} finally {
			await page.close();
		}
	});
}

module.exports = { browser, file, onPage, served };
