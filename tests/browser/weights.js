// SPDX-License-Identifier: GPL-2.0-only
// The switch for the weight, which every view follows.
const assert = require('node:assert/strict');
const { click, command, find, frame, kmag, press, reload, saved, tsvRows } = require('./harness.js');
const { file, onPage, served } = require('./suite.js');

function weights(page) {
	return page.getByRole('group', { name: 'Weight' }).getByRole('button');
}

function texts(page, selector) {
	return page.locator(selector).allTextContents();
}

onPage('time, in every view', served('graph', '?view=table'), async page => {
	assert.deepEqual(await weights(page).allTextContents(), ['calls', 'time']);
	assert.deepEqual((await texts(page, 'tbody td')).slice(0, 2), ['3', 'lock']);
	assert.equal(tsvRows(await saved(page))[0].calls, '3');

	await click(weights(page).last());
	await reload(page);
	assert.equal((await texts(page, 'th'))[0], 'time');
	assert.deepEqual(await texts(page, 'tbody td:first-child'), ['2.50 ms', '2.00 ms', '900 ns']);
	assert.deepEqual(tsvRows(await saved(page)).map(row => row.time_ns), ['2500000', '2000000', '900']);

	await press(page, '4');
	assert.deepEqual(await texts(page, '.track'), ['2.50 ms', '2.00 ms', '900 ns']);
	assert.match(await saved(page), /2\.50 ms/);

	await press(page, '5');
	await frame(page, 'vfs_read').hover();
	assert.match(await page.locator('#status').textContent(), /2\.50 ms in it and beneath.* 499 µs of its own/);
	assert.match(await saved(page), /vfs_read: 2\.50 ms/);

	await find(page, 'vfs_read');
	assert.equal(await page.locator('.summary').textContent(), '2.50 ms');
	assert.deepEqual(await texts(page, '[aria-label=Calls] .count'), ['2.00 ms', '900 ns']);
	assert.match(await saved(page), /2\.00 ms/);

	await press(page, 'w');
	assert.doesNotMatch(await command(page), /--weight/);
	assert.deepEqual(await texts(page, '[aria-label=Calls] .count'), ['3', '1']);
});

onPage('a trace, opened by time', served('trace --weight time'), async page => {
	const time = /^[\d.]+ [µm]?s$/;

	assert.match((await texts(page, 'aside .count'))[0], time);
	await saved(page);
	await press(page, '3');
	assert.ok(Number(tsvRows(await saved(page))[0].time_ns));

	await find(page, 'tcp_sendmsg');
	const [callee] = await texts(page, '[aria-label=Calls] .count');

	assert.match(callee, time);
	await press(page, 'v');
	assert.ok((await texts(page, '.source .count')).includes(callee));
	assert.ok(kmag('annotate', 'tcp_sendmsg', 'trace', '--weight', 'time').includes(callee));
});

onPage('a diff of times', served('graph-later --base graph --weight time', '&view=histogram'), async page => {
	assert.deepEqual(await texts(page, '.track'), ['−1.00 ms', '−1.00 ms']);
	assert.equal(tsvRows(await saved(page)).length, 2);
	await press(page, '3');
	assert.deepEqual((await texts(page, 'tbody td')).filter(text => / ms$/.test(text)).sort(),
		['1.00 ms', '1.50 ms', '2.00 ms', '2.50 ms', '−1.00 ms', '−1.00 ms']);
});

onPage('no switch without a second weight', served('before', '?view=table'), async page => {
	assert.equal(await weights(page).count(), 0);
});

onPage('samples whose CPU is unknown', served('perf', '?view=table'), async page => {
	assert.deepEqual(await weights(page).allTextContents(), ['samples', 'period']);
	assert.equal((await texts(page, 'th'))[0], 'samples');
	await click(page.locator('tbody').getByRole('button', { name: 'vfs_read' }));
	assert.equal(await page.locator('.summary').textContent(), '2 samples');
	assert.equal((await texts(page, '.shares')).at(-1), 'CPUunknown 2');
	await click(weights(page).last());
	assert.equal(await page.locator('.summary').textContent(), '3,000 events');
});

kmag('plot', 'graph', '--weight', 'time', '-o', 'time.html', '--flame', 'time.svg');

onPage('one file, by time', file('time.html'), async page => {
	await press(page, '3');
	assert.deepEqual(await texts(page, '.track'), ['2.50 ms', '2.00 ms', '900 ns']);
});

onPage('a flame graph, by time', file('time.svg'), async page => {
	await frame(page, 'schedule').hover();
	assert.match(await page.locator('#status').textContent(), /^schedule: 2\.00 ms .* 80% of all/);
});
