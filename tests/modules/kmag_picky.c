// SPDX-License-Identifier: GPL-2.0-only
/* Its init fails at one of two lines, with the same error, unless the parameter "size" is 1 to 8. */
#include <linux/module.h>

#include "fixture.h"

static int size;
module_param(size, int, 0);

static KNOWN void picky_step(void)
{
	barrier();
}

static KNOWN int __init picky_check(int wanted)
{
	if (wanted < 1) /* mark: small */
		return -ERANGE;
	picky_step();
	if (wanted > 8) /* mark: large */
		return -ERANGE;
	picky_step();
	return 0;
}

static int __init picky_init(void)
{
	return picky_check(size);
}

static void __exit picky_exit(void)
{
	picky_step();
}

/* Only then does kCFI give it a hash. Linux 6.12 oopses if a section starts with a function without. */
__ADDRESSABLE(picky_check);

module_init(picky_init);
module_exit(picky_exit);

MODULE_DESCRIPTION("An init that fails, for kmag's tests");
MODULE_LICENSE("GPL");
