// SPDX-License-Identifier: GPL-2.0-only
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "debuginfo/debug-file.h"
#include "debuginfo/unpack.h"
#include "model/match.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* The kernel limits one MADV_WILLNEED to the device's read-ahead size, so ask in pieces. */
#define PREFETCH_SIZE (128 << 10)

/* Keeps libdwfl from searching. debug-finder.c does that, so that it can list where it looked. */
static int find_nothing(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
			const char *path, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

static const Dwfl_Callbacks callbacks = {
	.find_debuginfo = find_nothing,
	.section_address = dwfl_offline_section_address,
};

static void read_build_id(struct debug_file *file)
{
	const unsigned char *bytes;
	GElf_Addr unused;
	int len = dwfl_module_build_id(file->module, &bytes, &unused);

	file->build_id = len > 1 ? hex_text(bytes, len) : NULL;
}

const struct arch *arch_of_machine(u32 elf_machine)
{
	static const struct arch *const known[] = { &arch_x86_64, &arch_arm64 };

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (known[i]->elf_machine == elf_machine)
			return known[i];
	return NULL;
}

/* libdwfl relocates a module's sections. */
static int open_elf(struct debug_file *file, struct debug_link *link)
{
	int fd = open_unpacked(file->path);
	GElf_Ehdr header = {};
	const char *name;
	Dwarf_Addr bias;
	GElf_Word crc;

	if (fd < 0)
		return -1;
	file->dwfl = dwfl_begin(&callbacks);
	if (!file->dwfl)
		out_of_memory();
	file->module = dwfl_report_offline(file->dwfl, "", file->path, fd);
	if (!file->module) {
		close(fd);
		return fail("%s is not a debug file (%s); it takes a vmlinux or a module",
			    file->path, dwfl_errmsg(-1));
	}
	dwfl_report_end(file->dwfl, NULL, NULL);

	read_build_id(file);

	file->dwarf = dwfl_module_getdwarf(file->module, &bias);
	if (file->dwarf) {
		file->elf = dwarf_getelf(file->dwarf);
	} else {
		set_error(
			"%s has no usable debug information (%s); take the file from the debug package, or build with CONFIG_DEBUG_INFO",
			file->path, dwfl_errmsg(-1));
		file->elf = dwfl_module_getelf(file->module, &bias);
		if (!file->elf)
			return -1;
		name = dwelf_elf_gnu_debuglink(file->elf, &crc);
		*link = (struct debug_link){ file->build_id, name ? intern(name) : NULL };
	}
	gelf_getehdr(file->elf, &header);
	file->is_module = header.e_type == ET_REL;
	file->arch = arch_of_machine(header.e_machine);
	return 0;
}

/* Only valid after open_elf(), in which libdw decompresses and relocates debug sections. */
struct bytes section_bytes(Elf_Scn *section)
{
	Elf_Data *data = elf_getdata(section, NULL);
	const u8 *start = data ? data->d_buf : NULL;

	return (struct bytes){ start, start ? start + data->d_size : NULL };
}

/*
 * For a module this repeats the kernel's layout_sections(), which packs code sections in the
 * file's order.
 */
static void add_text(struct debug_file *file, Elf_Scn *section, const GElf_Shdr *header, bool init)
{
	u64 align = header->sh_addralign ?: 1, offset = 0;
	struct bytes code = section_bytes(section);

	vec_for_each(earlier, &file->text)
		if (earlier->init == init)
			offset = earlier->offset + earlier->size;
	vec_push(&file->text,
		 { init, (offset + align - 1) / align * align, header->sh_size, header->sh_addr,
		   bytes_left(&code) == header->sh_size ? code.at : NULL });
}

static void read_sections(struct debug_file *file)
{
	static const char *const wanted[] = { "debug_aranges", "debug_info", "debug_line",
					      "debug_line_str", "debug_str" };
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names))
		return;
	while ((section = elf_nextscn(file->elf, section)) && gelf_getshdr(section, &header)) {
		const char *name = elf_strptr(file->elf, names, header.sh_name) ?: "";

		if (!(~header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)))
			add_text(file, section, &header, skip_prefix(name, ".init"));
		if (streq(name, ".BTF"))
			file->btf = section_bytes(section);
		if (streq(name, ".BTF.base"))
			file->btf_base = section_bytes(section);
		if (streq(name, ".data..percpu")) {
			file->per_cpu = header.sh_addr;
			file->per_cpu_size = header.sh_size;
		}
		for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
			if (streq(name + strspn(name, ".z"), wanted[i]))
				file->sections[i] = section_bytes(section);
	}
}

/* Returns NULL if there is no section @name. */
Elf_Scn *debug_file_section(const struct debug_file *file, const char *name)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	if (!file->elf || elf_getshdrstrndx(file->elf, &names))
		return NULL;
	while ((section = elf_nextscn(file->elf, section)) && gelf_getshdr(section, &header))
		if (streq(elf_strptr(file->elf, names, header.sh_name) ?: "", name))
			return section;
	return NULL;
}

static const char *string_at(const struct debug_file *file, const GElf_Sym *symbol,
			     const GElf_Shdr *header)
{
	Elf_Data *data = elf_getdata(elf_getscn(file->elf, symbol->st_shndx), NULL);
	u64 offset = symbol->st_value - header->sh_addr;
	const char *text, *newline;

	if (!data || !data->d_buf || offset >= data->d_size)
		return NULL;
	text = (const char *)data->d_buf + offset;
	newline = memchr(text, '\n', data->d_size - offset);
	return newline ? intern_len(text, newline - text) : NULL;
}

/* Is this the padding before a function, or an arm64 mapping symbol such as $x? */
bool is_marker_symbol(const char *name)
{
	return !*name || *name == '$' || names_padding(name);
}

/* Does the linker script define @name, at the start or the end of some code? */
bool is_section_label(const char *name)
{
	static const char *const labels[] = { "_text",		"_[se]text",	"_[se]inittext",
					      "__*_text_start", "__*_text_end", "__*_thunk_start",
					      "__*_thunk_end",	"__start_*",	"__stop_*" };

	return *name == '_' && matches_any(labels, ARRAY_SIZE(labels), name);
}

static void add_symbol(struct debug_file *file, const GElf_Sym *symbol, const char *name,
		       const GElf_Shdr *section)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	if (!(section->sh_flags & SHF_EXECINSTR)) {
		if (type == STT_OBJECT && streq(name, "linux_banner"))
			file->banner = string_at(file, symbol, section);
	} else if (type != STT_SECTION && type != STT_OBJECT && !is_marker_symbol(name)) {
		vec_push(&file->symbols,
			 { symbol->st_value + (file->is_module ? section->sh_addr : 0),
			   symbol->st_size, name, GELF_ST_BIND(symbol->st_info) != STB_LOCAL });
	}
}

/* Some functions have a second, __pi_ name for the kernel's position-independent boot code. */
static bool is_boot_alias(const struct elf_symbol *symbol)
{
	return skip_prefix(symbol->name, "__pi_");
}

/* Among aliases the one with a size sorts last, since a search by address finds the last. */
static int symbol_cmp(const void *left, const void *right)
{
	const struct elf_symbol *a = left, *b = right;

	return CMP(a->address, b->address)		       ?:
		       CMP(a->size, b->size)		       ?:
		       CMP(is_boot_alias(b), is_boot_alias(a)) ?:
								 strcmp(b->name, a->name);
}

void debug_file_sort_symbols(struct debug_file *file)
{
	vec_sort(&file->symbols, symbol_cmp);
}

static void read_symbols(struct debug_file *file)
{
	VEC(GElf_Shdr) sections = {};
	GElf_Shdr table = {};
	Elf_Data *data = NULL;
	Elf_Scn *section;
	GElf_Sym symbol;

	while ((section = elf_getscn(file->elf, sections.nr))) {
		GElf_Shdr header = {};

		if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
			data = elf_getdata(section, NULL);
			table = header;
		}
		vec_push(&sections, header);
	}
	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(file->elf, table.sh_link, symbol.st_name);

		if (name && symbol.st_shndx < sections.nr)
			add_symbol(file, &symbol, name, &sections.at[symbol.st_shndx]);
	}
	debug_file_sort_symbols(file);
	vec_free(&sections);
}

struct debug_file *debug_file_new(const char *path)
{
	struct debug_file *file = xcalloc(1, sizeof(*file));

	file->path = xstrdup(path);
	return file;
}

/* Returns NULL after an error. A file without DWARF sets the error too, and fills in @link. */
struct debug_file *debug_file_open(const char *path, struct debug_link *link)
{
	struct debug_file *file = debug_file_new(path);

	*link = (struct debug_link){};
	if (open_elf(file, link)) {
		debug_file_close(file);
		return NULL;
	}
	read_symbols(file);
	read_sections(file);
	return file;
}

void debug_file_close(struct debug_file *file)
{
	if (!file)
		return;
	dwfl_end(file->dwfl);
	unmap_bytes(&file->mapping);
	vec_free(&file->symbols);
	vec_free(&file->text);
	vec_free(&file->relocations);
	free(file->by_name);
	free(file->path);
	free(file);
}

/* Returns the @size bytes of machine code at @address, or NULL if the file lacks them. */
const u8 *debug_file_code(const struct debug_file *file, u64 address, u64 size)
{
	vec_for_each(section, &file->text) {
		u64 offset = address - section->address;

		if (section->code && offset < section->size && size <= section->size - offset)
			return section->code + offset;
	}
	return NULL;
}

/* Converts a recording's @location to an address in @file. Returns 0 if there is none. */
u64 debug_file_address(const struct debug_file *file, struct location location)
{
	if (!file->is_module)
		return file->anchor + location.offset;
	vec_for_each(section, &file->text)
		if (section->init == location.init &&
		    location.offset - section->offset < section->size)
			return section->address + location.offset - section->offset;
	return 0;
}

/* The inverse of debug_file_address(). Returns false if the kernel does not load @address. */
bool debug_file_locate(const struct debug_file *file, u64 address, struct location *location)
{
	location->init = false;
	location->offset = address - file->anchor;
	if (!file->is_module)
		return true;
	vec_for_each(section, &file->text) {
		if (address - section->address < section->size) {
			location->init = section->init;
			location->offset = address - section->address + section->offset;
			return true;
		}
	}
	return false;
}

/* Calls madvise() on a part of a mapped debug file. */
void advise_pages(struct bytes bytes, int advice)
{
	uintptr_t page = sysconf(_SC_PAGESIZE),
		  size = advice == MADV_WILLNEED ? PREFETCH_SIZE : bytes_left(&bytes);

	while (bytes_left(&bytes)) {
		struct bytes part = take_bytes(&bytes, size);
		uintptr_t slack = (uintptr_t)part.at % page;

		madvise((void *)(part.at - slack), bytes_left(&part) + slack, advice);
	}
}
