// SPDX-License-Identifier: GPL-2.0-only
// Drives a real Chromium on the pages that the kmag on the PATH serves or writes.
const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const { chromium } = require('playwright-core');

const PATIENCE_MS = 30000;

/** Runs kmag, and returns its standard output. */
function kmag(...words) {
	return execFileSync('kmag', words, { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
}

function report(...words) {
	return JSON.parse(kmag('report', '--format', 'json', ...words)).rows;
}

/** Starts kmag explore. stop() fails unless it exits cleanly, and so on a sanitizer's finding. */
async function explore(...words) {
	const child = spawn('kmag', ['explore', ...words], { stdio: ['ignore', 'pipe', 'pipe'] });
	const exit = once(child, 'close');
	let said = '';

	child.stderr.on('data', text => said += text);
	const [line] = await Promise.race([once(child.stdout, 'data'), exit]);

	assert.match(String(line), /^http:/, said);
	return {
		url: String(line).trim(),
		async stop() {
			child.kill();
			assert.deepEqual(await exit, [0, null], said);
			assert.doesNotMatch(said, /Sanitizer|runtime error/);
		},
	};
}

function launch() {
	const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();

	return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** Opens a page. Console errors and requests to any other place collect in page.faults. */
async function openPage(browser, url, options) {
	const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options });
	const home = new URL('.', url).href;

	page.faults = [];
	page.setDefaultTimeout(PATIENCE_MS);
	page.on('console', message => message.type() === 'error' && page.faults.push(message.text()));
	page.on('pageerror', error => page.faults.push(String(error)));
	page.on('request', request => request.url().startsWith(home) || page.faults.push(request.url()));
	await page.goto(url);
	return page;
}

/** Waits until the explorer has shown all that it has asked the server for. */
function settled(page) {
	return page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
}

/** Types into the search field, and takes the first match. */
async function find(page, text) {
	await page.keyboard.press('/');
	await page.keyboard.type(text);
	await page.getByRole('listbox').getByRole('option').first().waitFor();
	await page.keyboard.press('Enter');
	await settled(page);
}

async function click(locator) {
	await locator.click();
	await settled(locator.page());
}

async function press(page, key) {
	await page.keyboard.press(key);
	await settled(page);
}

function box(page, name) {
	return page.locator('.picture').getByRole('button', { name, exact: true });
}

/** The names in the picture, sorted. */
function boxes(page) {
	return page.locator('.box').evaluateAll(all => all.map(element => element.ariaLabel).sort());
}

/** A count as the pages write it. */
function grouped(n) {
	return n.toLocaleString('en-US');
}

module.exports = { box, boxes, click, explore, find, grouped, kmag, launch, openPage, press, report, settled };
