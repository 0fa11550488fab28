// SPDX-License-Identifier: GPL-2.0-only
// A user's tasks on "snap": the whole kernel, with chains and intervals, around TCP traffic.
const assert = require('node:assert/strict');
const { box, boxes, click, command, find, goBack, grouped, press, report, saved, settled } = require('./harness.js');
const { onPage, served } = require('./suite.js');

/** The number of messages that the workload has sent. */
const MESSAGES = Number(process.env.MESSAGES);

function callsOf(name, ...words) {
	return report('snap', '--function', name, ...words)[0].calls;
}

function callees(page) {
	return page.getByRole('region', { name: 'Calls', exact: true });
}

async function assertFocus(page, name) {
	assert.equal(await page.locator('aside h2').textContent(), name);
	assert.equal(await page.locator('.box.current').getAttribute('aria-label'), name);
}

onPage('from tcp_sendmsg down to the device, and back', served('snap'), async page => {
	const way = ['tcp_sendmsg_locked', 'tcp_push', '__tcp_push_pending_frames', 'tcp_write_xmit',
		'__tcp_transmit_skb', 'ip_queue_xmit', '__ip_queue_xmit', 'ip_local_out', 'ip_output',
		'ip_finish_output', '__ip_finish_output', 'ip_finish_output2', '__dev_queue_xmit',
		'dev_hard_start_xmit', 'loopback_xmit'];

	await find(page, 'tcpsendmsg');
	await assertFocus(page, 'tcp_sendmsg');
	assert.match(await page.locator('.summary').textContent(), new RegExp(`^${grouped(MESSAGES)} calls`));
	assert.match(await page.locator('.where a').getAttribute('href'),
		/\/linux\/v6\.\d+\.\d+\/source\/net\/ipv4\/tcp\.c#L\d+$/);
	for (const name of way) {
		await click(callees(page).getByRole('link', { name, exact: true }).first());
		await assertFocus(page, name);
	}
	assert.match(await page.locator('.where').textContent(), /^drivers\/net\/loopback\.c:\d+$/);

	await goBack(page);
	await assertFocus(page, 'dev_hard_start_xmit');
	await page.reload();
	await settled(page);
	await assertFocus(page, 'dev_hard_start_xmit');
	await page.goForward();
	await settled(page);
	await assertFocus(page, 'loopback_xmit');
});

onPage('the targets of a function pointer', served('snap'), async page => {
	await find(page, 'handle_softirqs');
	const pointer = callees(page).locator('details', { hasText: 'net_rx_action' });
	const targets = report('snap', '--by', 'site', '--indirect', '--function', 'handle_softirqs')
		.filter(row => row.caller === 'handle_softirqs' && row.kind === 'indirect');

	assert.ok(targets.length > 1);
	assert.equal(await pointer.getByText('net_rx_action').isVisible(), false);
	await pointer.getByText(`${targets.length} targets`).click();
	for (const { callee, calls } of targets)
		assert.equal(await pointer.locator('li', { hasText: callee }).locator('.count').innerText(),
			grouped(calls));
	await click(pointer.getByText('net_rx_action'));
	await assertFocus(page, 'net_rx_action');
});

onPage('softirq context, and back', served('snap', '?view=graph&filter=net'), async page => {
	const all = await boxes(page);

	assert.ok(all.includes('tcp_sendmsg'));
	await click(page.getByRole('button', { name: 'softirq', exact: true }));
	const inSoftirq = await boxes(page);

	assert.ok(inSoftirq.includes('tcp_v4_rcv') && !inSoftirq.includes('tcp_sendmsg'), String(inSoftirq));
	assert.match(await command(page), /--context softirq/);
	await click(box(page, 'tcp_v4_rcv'));
	assert.equal(await page.locator('.shares a').first().textContent(),
		`softirq ${grouped(callsOf('tcp_v4_rcv', '--context', 'softirq'))}`);
	await goBack(page);
	assert.deepEqual(await boxes(page), all);
	assert.doesNotMatch(await command(page), /--context/);
});

onPage('from subsystem to file to function, and its picture', served('snap'), async page => {
	await click(box(page, 'net/ipv4/'));
	await click(box(page, 'net/ipv4/tcp_output.c'));
	await click(box(page, 'tcp_write_xmit'));
	await assertFocus(page, 'tcp_write_xmit');

	assert.match(await saved(page), /tcp_write_xmit/);
	await press(page, 'v');
	assert.match(await page.locator('.source').textContent(), /__tcp_transmit_skb/);
});

onPage('an inlined function, and paths, by keyboard', served('snap'), async page => {
	await find(page, 'netdev_start_xmit');
	assert.match(await page.locator('.summary').textContent(), /inlined into/);
	assert.match(await command(page), /--inline/);

	await find(page, 'tcp_write_xmit');
	await page.keyboard.press('p');
	await page.keyboard.type('loopback_xmit');
	await press(page, 'Enter');
	assert.match(await command(page), /--under tcp_write_xmit --above loopback_xmit/);
	assert.ok((await boxes(page)).includes('__dev_queue_xmit'));
});

onPage('a time, dragged on the timeline', served('snap', '?view=timeline'), async page => {
	const field = page.locator('.range .field');

	// The field has no size until the browser's next frame.
	await field.waitFor();
	const { x, y, width } = await field.boundingBox();

	await page.mouse.move(x + width * 0.2, y + 20);
	await page.mouse.down();
	await page.mouse.move(x + width * 0.8, y + 20);
	await page.mouse.up();
	// page.url() is the driver's copy, which lags behind the page.
	await page.waitForURL(/time=/);
	const time = new URL(page.url()).searchParams.get('time');
	const [first] = report('snap', '--time', time, '--limit', '1');

	assert.ok(first.calls < callsOf(first.function));
	await page.getByText(`In ${time}`).waitFor();
	await press(page, '3');
	assert.deepEqual((await page.locator('tbody td').evaluateAll(all =>
		all.slice(0, 2).map(cell => cell.textContent))), [grouped(first.calls), first.function]);

	await press(page, '5');
	await page.getByText('Chains have no times').waitFor();
	await click(page.locator('.frames').getByText('do_syscall_64').first());
	assert.equal(await page.locator('aside h2').textContent(), 'do_syscall_64');
});
