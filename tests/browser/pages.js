// SPDX-License-Identifier: GPL-2.0-only
// The explorer, on the small recordings of tests/cli/pages.sh.
const assert = require('node:assert/strict');
const { existsSync, readFileSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { box, boxes, click, find, frame, press } = require('./harness.js');
const { assertLiteral, assertLossShows } = require('./markup.js');
const { onPage, served } = require('./suite.js');

async function soon(condition) {
	for (let tries = 0; !condition(); tries++) {
		assert.ok(tries < 1200, `waited in vain for ${condition}`);
		await sleep(50);
	}
}

function isRunning(pid) {
	try {
		return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
	} catch {
		return false;
	}
}

onPage('names stay text in every view, beside the loss', served('markup', '?view=graph'), async page => {
	for (const [key, selector] of [['2', '.picture text'], ['3', 'td'], ['4', '.bars .name'],
		['5', '.frames text']]) {
		await press(page, key);
		await assertLiteral(page, selector, 1);
		await assertLossShows(page);
	}
	for (const name of ['<script>', '"a"\\`b`', ']]>&amp;']) {
		await find(page, name);
		assert.equal(await page.locator('aside h2').textContent(), name);
		assert.deepEqual(await boxes(page), [name, 'root'].sort());
	}
	await press(page, '1');
	await click(box(page, 'dir/'));
	assert.deepEqual(await boxes(page), ['dir/]]>&amp;.c', 'init/']);
});

onPage('expand, hide and move, by keyboard', served('before'), async page => {
	await find(page, 'send');
	assert.deepEqual(await boxes(page), ['alloc', 'entry', 'send']);
	await press(page, 'ArrowRight');
	assert.equal(await page.locator('aside h2').textContent(), 'alloc');
	await press(page, ']');
	await press(page, '[');
	assert.deepEqual(await boxes(page), ['alloc', 'entry', 'kmalloc', 'read', 'send']);
	await click(page.getByRole('button', { name: 'Remove --function' }));
	await press(page, 'h');
	assert.deepEqual(await boxes(page), ['entry', 'kmalloc', 'read', 'send']);
	assert.equal(await page.locator('.edge [stroke-dasharray]').count(), 2);
});

function callers(page) {
	return page.getByRole('region', { name: 'Called by' }).locator('.name, .count').allTextContents();
}

onPage('the callers of what is under a function', served('before'), async page => {
	await find(page, 'alloc');
	await press(page, 'u');
	assert.deepEqual(await boxes(page), ['alloc', 'kmalloc']);
	assert.deepEqual((await callers(page)).sort(), ['100', '100', 'read', 'send']);
});

onPage('light and dark', served('before', '?view=graph'), async page => {
	const colors = () => page.evaluate(() => [getComputedStyle(document.body).backgroundColor,
		getComputedStyle(document.querySelector('.box text')).fill]);
	const light = await colors();

	await page.emulateMedia({ colorScheme: 'dark' });
	assert.ok((await colors()).every((color, i) => color !== light[i]));
	await press(page, 't');
	assert.deepEqual(await colors(), light);
});

onPage('a message in place of a blank view', served('pairs', '?view=graph&function=tcp_snd'), async page => {
	assert.match(await page.getByRole('alert').innerText(), /tcp_send/);
	await click(page.getByRole('button', { name: 'Select everything' }));
	assert.ok((await boxes(page)).includes('tcp_send'));
	for (const [key, cure] of [['5', /--chains/], ['6', /--interval/]]) {
		await press(page, key);
		assert.match(await page.getByRole('alert').innerText(), cure);
	}
});

onPage('a slow layout can be cancelled', served('slow', '?view=table'), async page => {
	await page.keyboard.press('2');
	await soon(() => existsSync('dot.pid'));
	const pid = readFileSync('dot.pid', 'utf8').trim();

	assert.ok(isRunning(pid));
	await click(page.getByRole('button', { name: 'Cancel' }));
	await soon(() => !isRunning(pid));
	await find(page, 'quick');
	assert.deepEqual(await boxes(page), ['other', 'quick']);
});

onPage('a diff', served('after --base before', '?view=graph'), async page => {
	await click(box(page, 'kmalloc'));
	assert.match(await page.locator('.summary').textContent(), /^600 → 250 calls/);
	assert.match(await page.locator('#command').textContent(), /^kmag diff before after /);
	await press(page, 'u');
	assert.ok(!(await callers(page)).includes('[outside]'));
	await page.goBack();
	await press(page, '5');
	await frame(page, 'read').hover();
	assert.match(await page.locator('#status').textContent(), /300 → 0 calls, −300/);
});
