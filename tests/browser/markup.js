// SPDX-License-Identifier: GPL-2.0-only
// Checks of a page that shows the recording of markup_names() in lib.sh.
const assert = require('node:assert/strict');

const MARKUP = ['<script>', '</script><b>', '<img src>', ']]>&amp;', '"a"\\`b`', 'node', 'graph'];

async function assertLiteral(page, selector, nrScripts) {
	const texts = await page.locator(selector).allTextContents();

	assert.deepEqual(MARKUP.filter(name => !texts.includes(name)), []);
	assert.equal(await page.locator('img').count(), 0);
	assert.equal(await page.locator('script').count(), nrScripts);
}

async function assertLossShows(page) {
	assert.match(await page.getByRole('alert').innerText(), /\b7 calls/);
}

module.exports = { assertLiteral, assertLossShows };
