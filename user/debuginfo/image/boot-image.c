// SPDX-License-Identifier: GPL-2.0-only
#include <gelf.h>
#include <unistd.h>

#include "debuginfo/image/boot-image.h"
#include "debuginfo/image/kallsyms.h"
#include "debuginfo/unpack.h"
#include "util/error.h"

/* See Documentation/arch/x86/boot.rst. */
#define X86_SETUP_SECTS 0x1f1
#define X86_MAGIC 0x202
#define X86_PAYLOAD 0x248
#define SECTOR_SIZE 512

/* See Documentation/arch/arm64/booting.rst. An Image does not say where it was linked to run. */
#define ARM64_MAGIC 0x38
#define ARM64_ANY_ADDRESS 0xffff800080000000
#define ARM64_HEAD_SIZE 0x10000

/* See drivers/firmware/efi/libstub/zboot-header.S. */
#define ZBOOT_MAGIC 4
#define ZBOOT_PAYLOAD 8

static bool has_magic(struct bytes file, u64 position, const char *magic)
{
	file = bytes_from(file, position);
	return bytes_left(&file) >= strlen(magic) && !memcmp(file.at, magic, strlen(magic));
}

/* The offset from @base and the size of a payload lie at @position. */
static struct bytes payload_at(struct bytes file, u64 position, u64 base)
{
	struct bytes header = bytes_from(file, position);
	struct bytes rest = bytes_from(file, base + take_uint(&header, 4));

	return take_bytes(&rest, take_uint(&header, 4));
}

/* Returns the compressed kernel inside a file that unpacks itself at boot, or no bytes. */
static struct bytes find_payload(struct bytes file)
{
	struct bytes payload;

	if (has_magic(file, ZBOOT_MAGIC, "zimg"))
		return payload_at(file, ZBOOT_PAYLOAD, 0);
	if (!has_magic(file, X86_MAGIC, "HdrS"))
		return (struct bytes){};
	payload = payload_at(file, X86_PAYLOAD, (1ULL + file.at[X86_SETUP_SECTS]) * SECTOR_SIZE);
	/* The unpacked size follows the data. Only in gzip is it a part of the format. */
	if (!has_magic(payload, 0, "\x1f\x8b") && bytes_left(&payload) > sizeof(u32))
		payload.end -= sizeof(u32);
	return payload;
}

/* Closes @fd, which may be -1 after an error. */
static int remap(struct kernel_image *image, int fd, const char *path)
{
	int err;

	if (fd < 0)
		return -1;
	unmap_bytes(&image->mapping);
	err = map_whole_file(fd, path, &image->mapping);
	close(fd);
	return err;
}

static void read_segments(struct kernel_image *image)
{
	Elf *elf = elf_version(EV_CURRENT) == EV_NONE ?
			   NULL :
			   elf_memory((char *)image->mapping.at, bytes_left(&image->mapping));
	GElf_Ehdr header;
	GElf_Phdr segment;

	if (elf && gelf_getehdr(elf, &header))
		image->elf_machine = header.e_machine;
	for (int i = 0; image->elf_machine && gelf_getphdr(elf, i, &segment); i++) {
		struct bytes rest = bytes_from(image->mapping, segment.p_offset);

		if (segment.p_type == PT_LOAD)
			vec_push(&image->segments,
				 { segment.p_vaddr, take_bytes(&rest, segment.p_filesz) });
	}
	elf_end(elf);
}

/* The first segment starts at _text, which kallsyms may lack. */
static void move_symbols(struct kernel_image *image)
{
	u64 head_size = image->elf_machine == EM_AARCH64 ? ARM64_HEAD_SIZE : 0;
	u64 start = image_address_of(image, "_text") ?:
						       image_address_of(image, "_stext") - head_size;

	vec_for_each(symbol, &image->symbols)
		symbol->address += image->segments.at->address - start;
}

int boot_image_read(struct kernel_image *image, const char *path)
{
	struct bytes payload;

	if (remap(image, open_unpacked(path), path))
		return -1;
	payload = find_payload(image->mapping);
	if (payload.at && remap(image, unpack_bytes(payload, path), path))
		return -1;

	if (has_magic(image->mapping, ARM64_MAGIC, "ARM\x64")) {
		image->elf_machine = EM_AARCH64;
		vec_push(&image->segments, { ARM64_ANY_ADDRESS, image->mapping });
	} else {
		read_segments(image);
	}
	if (!image->segments.nr)
		return fail("%s is not a kernel; give a vmlinux or a vmlinuz", path);
	vec_for_each(segment, &image->segments) {
		if (kallsyms_read(segment->bytes, &image->symbols)) {
			move_symbols(image);
			return 0;
		}
	}
	return fail(
		"%s has neither DWARF nor a table of symbols that kmag can read; take the vmlinux from the debug package",
		path);
}
