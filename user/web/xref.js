// SPDX-License-Identifier: GPL-2.0-only
// Links to lines of the kernel's source in Bootlin's Elixir, which has every release.

import { html } from './dom.js';

/** @import { Kernel, Position } from './types.js' */

/**
 * Returns the git tag of the upstream release that a kernel is built from, or null.
 * @param {Kernel} kernel
 */
function tagOf({ release, version }) {
	// Debian's release may stay 6.1.0 while the package's version moves on.
	const text = /\bDebian (\d\S*)/.exec(version ?? '')?.[1] ?? release ?? '';
	const [, series, patch, rc] = /^(\d+\.\d+)(\.\d+)?(?:[-~](rc\d+))?/.exec(text) ?? [];

	return series ? `v${series}${patch && patch !== '.0' ? patch : ''}${rc ? `-${rc}` : ''}` : null;
}

/**
 * Returns a link to a source line, or plain text if the line cannot be in the upstream tree.
 * @param {Kernel} kernel
 * @param {Position} position
 * @param {string} text
 */
export function xref(kernel, { file, line }, text) {
	const tag = tagOf(kernel);

	if (!tag || !file || file.startsWith('/') || file.split('/').includes('..'))
		return html('span', { class: 'xref' }, text);
	const path = file.split('/').map(encodeURIComponent).join('/');

	return html('a', {
		class: 'xref',
		href: `https://elixir.bootlin.com/linux/${tag}/source/${path}${line ? `#L${line}` : ''}`,
		target: '_blank',
		rel: 'noreferrer',
		title: `${file}:${line} of Linux ${tag}, on elixir.bootlin.com`,
	}, text);
}
