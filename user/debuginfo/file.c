// SPDX-License-Identifier: GPL-2.0-only
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <unistd.h>

#include "debuginfo/by-name.h"
#include "debuginfo/unpack.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* find.c does the searching, so that it can say where it looked. */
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

static const struct arch *find_arch(u32 elf_machine)
{
	static const struct arch *const known[] = { &arch_x86_64, &arch_arm64 };

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (known[i]->elf_machine == elf_machine)
			return known[i];
	return NULL;
}

/* libdwfl unpacks gzip and xz, and relocates modules. */
static int open_dwarf(struct debug_file *file, struct debug_link *link)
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
		return fail(
			"%s is not a debug file (%s); it takes an uncompressed vmlinux or a module, not a vmlinuz",
			file->path, dwfl_errmsg(-1));
	}
	dwfl_report_end(file->dwfl, NULL, NULL);

	read_build_id(file);

	file->dwarf = dwfl_module_getdwarf(file->module, &bias);
	if (!file->dwarf) {
		set_error(
			"%s has no usable debug information (%s); take the file from the debug package, or build with CONFIG_DEBUG_INFO",
			file->path, dwfl_errmsg(-1));
		name = dwelf_elf_gnu_debuglink(dwfl_module_getelf(file->module, &bias), &crc);
		*link = (struct debug_link){ file->build_id, name ? intern(name) : NULL };
		return -1;
	}
	file->elf = dwarf_getelf(file->dwarf);
	gelf_getehdr(file->elf, &header);
	file->is_module = header.e_type == ET_REL;
	file->arch = find_arch(header.e_machine);
	return 0;
}

/* libdw has unpacked and relocated the debug sections by now. */
static struct bytes bytes_of(Elf_Scn *section)
{
	Elf_Data *data = elf_getdata(section, NULL);
	const u8 *start = data ? data->d_buf : NULL;

	return (struct bytes){ start, start ? start + data->d_size : NULL };
}

/* For a module this repeats the kernel's layout_sections(): code is packed in the file's order. */
static void add_text(struct debug_file *file, Elf_Scn *section, const GElf_Shdr *header, bool init)
{
	u64 align = header->sh_addralign ?: 1, offset = 0;
	struct bytes code = bytes_of(section);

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
		if (streq(name, ".data..percpu")) {
			file->per_cpu = header.sh_addr;
			file->per_cpu_size = header.sh_size;
		}
		for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
			if (streq(name + strspn(name, ".z"), wanted[i]))
				file->sections[i] = bytes_of(section);
	}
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

/* The padding ahead of a function, or arm64's note of where code and data begin. */
static bool is_marker(const char *name)
{
	return !*name || *name == '$' || skip_prefix(name, "__pfx_");
}

static void add_symbol(struct debug_file *file, const GElf_Sym *symbol, const char *name,
		       const GElf_Shdr *section)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	if (!(section->sh_flags & SHF_EXECINSTR)) {
		if (type == STT_OBJECT && streq(name, "linux_banner"))
			file->banner = string_at(file, symbol, section);
	} else if (type != STT_SECTION && !is_marker(name)) {
		vec_push(&file->symbols,
			 { symbol->st_value + (file->is_module ? section->sh_addr : 0),
			   symbol->st_size, name, GELF_ST_BIND(symbol->st_info) != STB_LOCAL });
	}
}

/* For the kernel's position-independent boot code, some functions have a second name. */
static bool is_boot_alias(const struct symbol *symbol)
{
	return skip_prefix(symbol->name, "__pi_");
}

/* Among aliases, the one with a size comes last, where a search lands. */
static int symbol_cmp(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return CMP(a->address, b->address)		       ?:
		       CMP(a->size, b->size)		       ?:
		       CMP(is_boot_alias(b), is_boot_alias(a)) ?:
								 strcmp(b->name, a->name);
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
	vec_sort(&file->symbols, symbol_cmp);
	vec_free(&sections);
}

/* Returns NULL for a stripped file too, and then fills @link. */
struct debug_file *debug_file_open(const char *path, struct debug_link *link)
{
	struct debug_file *file = xcalloc(1, sizeof(*file));

	file->path = xstrdup(path);
	*link = (struct debug_link){};
	if (open_dwarf(file, link)) {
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
	vec_free(&file->symbols);
	vec_free(&file->text);
	vec_free(&file->relocations);
	free(file->by_name);
	free(file->path);
	free(file);
}

/* The last symbol at or below @address, or NULL. */
const struct symbol *debug_file_symbol_at(const struct debug_file *file, u64 address)
{
	u32 low = 0, high = file->symbols.nr;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (file->symbols.at[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &file->symbols.at[low - 1] : NULL;
}

/* The symbol of the function that DWARF says starts at @entry, or NULL. */
const struct symbol *debug_file_symbol_entered(const struct debug_file *file, u64 entry)
{
	const struct symbol *symbol = entry ? debug_file_symbol_at(file, entry) : NULL;
	u32 lag = file->arch ? file->arch->dwarf_lag : 0;

	return symbol && entry - symbol->address <= lag ? symbol : NULL;
}

/* An address that DWARF has in the function whose symbol is at @start. */
u64 debug_file_inside(const struct debug_file *file, u64 start)
{
	u32 lag = file->arch ? file->arch->dwarf_lag : 0;
	const struct symbol *symbol = lag ? debug_file_symbol_at(file, start) : NULL;

	if (!symbol || symbol->address != start || !symbol->size)
		return start;
	return start + MIN(lag, symbol->size - 1);
}

static u32 first_slot(const char *name, u32 nr_slots)
{
	return elf_gnu_hash(name) * 2654435761U % nr_slots;
}

/* The caller frees the list. */
symbol_list debug_file_symbols_named(struct debug_file *file, const char *name)
{
	u32 nr_slots = 2 * file->symbols.nr + 1, slot;
	symbol_list found = {};

	if (!file->by_name) {
		file->by_name = xcalloc(nr_slots, sizeof(*file->by_name));
		vec_for_each(symbol, &file->symbols) {
			for (slot = first_slot(symbol->name, nr_slots); file->by_name[slot];)
				slot = (slot + 1) % nr_slots;
			file->by_name[slot] = symbol - file->symbols.at + 1;
		}
	}
	for (slot = first_slot(name, nr_slots); file->by_name[slot]; slot = (slot + 1) % nr_slots)
		if (streq(file->symbols.at[file->by_name[slot] - 1].name, name))
			vec_push(&found, &file->symbols.at[file->by_name[slot] - 1]);
	return found;
}

/* Of the symbols with @name, the nearest to @address; for 0, a global one if there is one. */
const struct symbol *debug_file_symbol_near(struct debug_file *file, const char *name, u64 address)
{
	symbol_list named = debug_file_symbols_named(file, name);
	const struct symbol *best = NULL;

	vec_for_each(symbol, &named)
		if (!best || (address ? distance((*symbol)->address, address) <
						distance(best->address, address) :
					(*symbol)->is_global))
			best = *symbol;
	vec_free(&named);
	return best;
}

/* NULL if the file does not have those bytes. */
const u8 *debug_file_code(const struct debug_file *file, u64 address, u64 size)
{
	vec_for_each(section, &file->text) {
		u64 offset = address - section->address;

		if (section->code && offset < section->size && size <= section->size - offset)
			return section->code + offset;
	}
	return NULL;
}

/* Returns 0 if the file has no such place. */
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

/* The reverse. Returns false if the kernel would not load that address. */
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

static bool has_function(const struct debug_file *file, const struct function *function)
{
	u64 address = debug_file_address(file, function->entry);
	const struct symbol *symbol = debug_file_symbol_at(file, address);

	/* Padding ahead of a function, which a return address can point into. */
	if (skip_prefix(function->name, "__pfx_") || function->entry.offset == UNPLACED)
		return true;
	for (; symbol && symbol >= file->symbols.at && symbol->address == address; symbol--) {
		const char *rest = skip_prefix(symbol->name, function->name);

		/* Some kernels leave clang's suffix out of their own table. */
		if (rest && (!*rest || skip_prefix(rest, ".llvm.")))
			return true;
	}
	return false;
}

/* A trace of names brings no anchor, so any symbol that is unique will do. */
static const char *choose_anchor(struct debug_file *file)
{
	if (debug_file_symbol_near(file, KMAG_ANCHOR_NAME, 0))
		return intern(KMAG_ANCHOR_NAME);
	vec_for_each(symbol, &file->symbols)
		if (symbol->is_global)
			return intern(symbol->name);
	return NULL;
}

static int match_kernel(struct debug_file *file, const struct object *object, bool by_name)
{
	const char *release = file->banner ? skip_prefix(file->banner, "Linux version ") : NULL;
	const struct symbol *anchor;

	if (release && object->release &&
	    !(skip_prefix(release, internf("%s ", object->release)) &&
	      has_suffix(release, object->version)))
		return fail("its version differs");
	file->anchor_name = object->anchor ?: by_name ? choose_anchor(file) : NULL;
	anchor = file->anchor_name ? debug_file_symbol_near(file, file->anchor_name, 0) : NULL;
	if (!anchor)
		return fail("it lacks the recording's anchor symbol");
	file->anchor = anchor->address;
	return 0;
}

static int match(struct debug_file *file, const struct profile *profile, u32 id)
{
	const struct object *object = &profile->objects.at[id];

	if (file->is_module == object_is_vmlinux(object))
		return fail("it is %s module", file->is_module ? "a" : "no");
	if (object->build_id && file->build_id && object->build_id != file->build_id)
		return fail("its build id differs");
	if (!file->is_module && match_kernel(file, object, profile->tracer))
		return -1;
	vec_for_each(function, &profile->functions)
		if (function->entry.object == id && !has_function(file, function))
			return fail("it has no %s where the recording has", function->name);
	return names_fit(file, profile, id) ? 0 : fail("its calls are not at the trace's offsets");
}

static const char *describe_build(const char *name, const char *build_id)
{
	return build_id ? internf("%s, build id %s", name, build_id) : name;
}

/* "Linux version RELEASE (builder) (compiler) #1 SMP ..." without the middle. */
static const char *short_banner(const char *banner)
{
	const char *release = skip_prefix(banner, "Linux version "), *version = strchr(banner, '#');

	if (!release || !version)
		return banner;
	return internf("%.*s %s", (int)strcspn(release, " "), release, version);
}

/* Succeeds if @file is the build that @object was, and readies it for addresses. */
int debug_file_match(struct debug_file *file, const struct profile *profile, u32 id)
{
	const struct object *object = &profile->objects.at[id];
	const char *ran = object->name, *has = file->is_module ? "a module" : "a kernel";

	if (!match(file, profile, id))
		return 0;
	if (object->release)
		ran = *object->version ? internf("%s %s", object->release, object->version) :
					 object->release;
	else if (object_is_vmlinux(object) && profile->tracer)
		ran = "a kernel that it does not name";
	if (file->banner)
		has = short_banner(file->banner);
	return fail("%s is from another build, since %s: it is %s; the recording is of %s",
		    file->path, last_error(), describe_build(has, file->build_id),
		    describe_build(ran, object->build_id));
}
