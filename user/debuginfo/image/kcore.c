// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "debuginfo/image/kcore.h"
#include "debuginfo/proc-kallsyms.h"
#include "util/error.h"
#include "util/intern.h"

/* The kernel's variables are not read: they are of no use, and may be secret. */
static const char *const parts[][2] = {
	{ "_stext", "_etext" },
	{ "__start_rodata", "__stop_notes" },
	{ "__start_BTF", "__stop_BTF" },
	{ "__start___bug_table", "__stop___bug_table" },
};

static void add_symbol(const struct kallsyms_line *line, void *symbols)
{
	if (!line->module && image_wants_symbol(line->type, line->name))
		vec_push((image_symbol_list *)symbols,
			 { line->address, line->type, intern(line->name) });
}

static bool read_part(int fd, Elf *elf, u64 address, u8 *to, u64 size)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
			return pread(fd, to, size, segment.p_offset + address - segment.p_vaddr) ==
			       (ssize_t)size;
	return false;
}

/* Only the pages that are read take memory. */
static bool read_parts(struct kernel_image *image, int fd, Elf *elf)
{
	u64 start = image_address_of(image, "_stext");
	u64 size = image->symbols.at[image->symbols.nr - 1].address - start;
	u8 *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return false;
	image->mapping = (struct bytes){ memory, memory + size };
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		u64 from = image_address_of(image, parts[i][0]) - start;
		u64 to = image_address_of(image, parts[i][1]) - start;

		if (from >= to || to > size)
			continue;
		if (!read_part(fd, elf, start + from, memory + from, to - from))
			return false;
		vec_push(&image->segments, { start + from, { memory + from, memory + to } });
	}
	return true;
}

int kcore_read(struct kernel_image *image)
{
	int fd = open(KCORE, O_RDONLY | O_CLOEXEC), err;
	GElf_Ehdr header = {};
	Elf *elf;

	if (fd < 0)
		return fail("cannot open " KCORE ": %m");
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	err = for_each_kallsyms_line(add_symbol, &image->symbols);
	if (!err && (!elf || !gelf_getehdr(elf, &header) || !image->symbols.nr ||
		     !read_parts(image, fd, elf)))
		err = fail("cannot read the kernel's code from " KCORE);
	image->elf_machine = header.e_machine;
	elf_end(elf);
	close(fd);
	return err;
}
