// SPDX-License-Identifier: GPL-2.0-only
// The search field, the keyboard, and a small window.
const assert = require('node:assert/strict');
const { clipped, find, matchesOf, press, report, settled } = require('./harness.js');
const { onPage, served } = require('./suite.js');

const SMALL = { width: 1024, height: 700 };

onPage('what is meant comes first', served('mixed', '?view=table'), async page => {
	for (const [text, name] of [['tcpsm', 'tcp_sendmsg'], ['tcprm', 'tcp_recvmsg'], ['tcpwx', 'tcp_write_xmit'],
		['devqx', 'dev_queue_xmit'], ['hmmf', 'handle_mm_fault'], ['fput', 'fput'], ['VFS_READ', 'vfs_read'],
		['vfs_read()', 'vfs_read'], ['ssize_t vfs_read(struct file *file)', 'vfs_read'],
		[' ? vfs_read+0x9a/0x1b0', 'vfs_read'], ['ip_rcv_finish_core.isra.0', 'ip_rcv_finish_core'],
		['tcp_v[46]_rc?', 'tcp_v4_rcv']])
		assert.equal((await matchesOf(page, text))[0], name, text);
});

onPage('a glob finds what --function does', served('mixed', '?view=table'), async page => {
	const [first] = report('mixed', '--function', 'tcp_*');
	const names = await matchesOf(page, 'tcp_*');

	assert.equal(names.length, 12);
	assert.ok(names.every(name => name.startsWith('tcp_')));
	assert.equal(names[0], first.function);
	for (const text of ['[z-a]*', '*(', '\\*', '[!]'])
		assert.deepEqual(await matchesOf(page, text), [], text);
});

function focused(page) {
	return page.evaluate(() => [document.activeElement.closest('section')?.ariaLabel,
		document.activeElement.textContent]);
}

onPage('down the callees and up the callers, by keyboard', served('before'), async page => {
	await find(page, 'entry');
	await press(page, '>');
	assert.deepEqual(await focused(page), ['Calls', 'read']);
	await press(page, 'ArrowDown');
	assert.deepEqual(await focused(page), ['Calls', 'send']);
	for (const name of ['alloc', 'kmalloc']) {
		await press(page, 'Enter');
		assert.deepEqual(await focused(page), ['Calls', name]);
	}
	await press(page, 'Enter');
	assert.equal(await page.locator('aside h2').textContent(), 'kmalloc');
	assert.deepEqual(await focused(page), ['Called by', 'alloc']);
	await press(page, 'Enter');
	assert.equal((await focused(page))[0], 'Called by');
});

onPage('from directory to file to function, by keyboard', served('before'), async page => {
	await press(page, '>');
	for (const expected of [['Subsystems', 'mm/'], ['In this directory', 'slub.c'],
		['In the picture', 'kmalloc']]) {
		assert.deepEqual(await focused(page), expected);
		await press(page, 'Enter');
	}
	assert.deepEqual(await focused(page), ['Called by', 'alloc']);
});

onPage('every view shows that it has the focus', served('before', '?view=histogram'), async page => {
	for (const key of ['2', '3', '5']) {
		await press(page, key);
		assert.deepEqual(await page.evaluate(() => [document.activeElement.matches('#stage div[tabindex]'),
			getComputedStyle(document.activeElement).outlineStyle]), [true, 'solid'], key);
	}
});

onPage('a small window', served('mixed', '?view=graph&filter=net&inline&at=tcp_sendmsg'), async page => {
	await page.setViewportSize(SMALL);
	assert.ok(await page.locator('.look').count() > 3);
	assert.deepEqual(await clipped(page, '#stage', '.legend, .legend *, .tools *'), []);

	await press(page, '5');
	await page.locator('.frames').getByText('do_syscall_64').first().hover();
	assert.match(await page.locator('#status').textContent(), /^do_syscall_64.* own$/);
	assert.deepEqual(await clipped(page, '#stage', '.legend *, .tools *, #status'), []);

	await page.getByRole('link', { name: 'Timeline' }).click();
	await settled(page);
	assert.deepEqual(await clipped(page, '#stage', '.tools *, .chart text'), []);
	assert.deepEqual(await clipped(page, 'body', 'footer *, #selection *, header > *'), []);
});
