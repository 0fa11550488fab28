// SPDX-License-Identifier: GPL-2.0-only
// When a request fails or the server changes, the explorer must show no stale number.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { boxes, click, explore, find, openPage, press, settled } = require('./harness.js');
const { browser, onPage, served } = require('./suite.js');

/** Runs the task while the requests that match get no answer. */
async function whileFailing(page, pattern, task) {
	await page.route(pattern, route => route.abort());
	await task();
	await page.unroute(pattern);
	page.faults = page.faults.filter(fault => !fault.includes('net::ERR_FAILED'));
}

function retry(page, place) {
	return click(page.locator(place).getByRole('button', { name: 'Try again' }));
}

onPage('a view and a panel without an answer', served('before'), async page => {
	await find(page, 'alloc');
	assert.match(await page.locator('.summary').textContent(), /^200 calls/);
	await whileFailing(page, /\/ask\//, () => click(page.getByRole('button', { name: 'task', exact: true })));
	assert.match(await page.getByRole('alert').innerText(), /server does not answer/);
	assert.doesNotMatch(await page.locator('#middle').innerText(), /\d/);
	await retry(page, '#stage');
	assert.match(await page.locator('.summary').textContent(), /^200 calls/);
	assert.deepEqual(await boxes(page), ['alloc', 'kmalloc', 'read', 'send']);
});

onPage('a range of time without an answer', served('mixed', '?view=timeline'), async page => {
	await page.getByRole('slider', { name: 'Start of the range' }).focus();
	await whileFailing(page, /\/ask\//, () => press(page, 'Shift+ArrowRight'));
	assert.doesNotMatch(await page.locator('.busiest').innerText(), /\d/);
	await retry(page, '.busiest');
	assert.ok(await page.locator('.busiest .track').count());
});

onPage('a start without the names', served('before'), async page => {
	await whileFailing(page, /functions\.json/, async () => {
		await page.reload();
		await page.getByRole('button', { name: 'Try again' }).waitFor();
	});
	await retry(page, '#stage');
	await find(page, 'send');
	assert.deepEqual(await boxes(page), ['alloc', 'entry', 'send']);
});

onPage('a tool that fails with several lines', served('broken', '?view=graph'), async page => {
	const message = await page.getByRole('alert').innerText();

	assert.match(message, /first line\s+second line/);
	assert.doesNotMatch(message, /\\x/);
});

for (const [what, key] of [['a new request', '2'], ['a cached answer', '4']])
	test(`the server restarts with another file: ${what}`, async () => {
		const first = await explore('before', '--token-file', 'token');
		const page = await openPage(await browser, `${first.url}?view=table`);

		await settled(page);
		await first.stop();
		const second = await explore('after', '--token-file', 'token', '--port', new URL(first.url).port);

		try {
			await Promise.all([page.waitForEvent('load'), page.keyboard.press(key)]);
			await page.locator('#command', { hasText: ' after ' }).waitFor();
			await press(page, '3');
			assert.equal(await page.locator('tbody td').first().textContent(), '250');
			await find(page, 'write');
		} finally {
			await page.close();
			await second.stop();
		}
	});
