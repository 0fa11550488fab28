// SPDX-License-Identifier: GPL-2.0-only
/* Tells whether an address lies in the kernel's image, on arm64. */
#include <linux/mm.h>

/*
 * The image lies somewhere among modules and BPF programs, and its bounds are not exported.
 * But only its pages are both reserved and at the image's distance from their addresses.
 */
bool kmag_in_vmlinux(unsigned long addr)
{
	unsigned long pfn = PHYS_PFN(__kimg_to_phys(addr));

	return is_vmalloc_addr((void *)addr) && pfn_valid(pfn) && PageReserved(pfn_to_page(pfn)) &&
	       vmalloc_to_page((void *)addr) == pfn_to_page(pfn);
}
