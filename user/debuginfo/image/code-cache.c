// SPDX-License-Identifier: GPL-2.0-only
/* A file of the cache has a header, the sections, the symbols, the strings, the BTF, and then the code. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "debuginfo/image/code-cache.h"
#include "debuginfo/unpack.h"
#include "util/intern.h"
#include "util/outfile.h"
#include "util/own-paths.h"
#include "util/text.h"

/* Raise this whenever the layout changes, or what is derived from an image. */
#define CACHE_VERSION 1

/* What a file of the cache was made from, and by. */
struct cache_stamp {
	u64 version;
	u64 size, inode, changed_s, changed_ns;
};

/* A string is given by its position among the strings, and NULL by NONE. */
struct cache_header {
	struct cache_stamp stamp;
	u32 elf_machine, was_decoded;
	u32 build_id, banner;
	u32 nr_sections, nr_symbols;
	u64 strings_size, btf_size;
};

struct cached_section {
	u64 address, size, init;
};

struct cached_symbol {
	u64 address;
	u32 size, is_global;
	u32 name, source;
};

static const char *cache_path(const char *image)
{
	__autofree char *whole = realpath(image, NULL);

	return internf("%s/code/%s.code", cache_dir(),
		       whole ? strreplace(whole + 1, '/', '-') : "-");
}

static struct cache_stamp stamp_of(const char *image)
{
	struct stat status = {};

	stat(image, &status);
	return (struct cache_stamp){ CACHE_VERSION, status.st_size, status.st_ino,
				     status.st_ctim.tv_sec, status.st_ctim.tv_nsec };
}

static const char *string_at(struct bytes strings, u32 position)
{
	return position < bytes_left(&strings) ? (const char *)strings.at + position : NULL;
}

static bool parse(struct debug_file *file, struct bytes rest)
{
	const struct cache_header *header = (const void *)take_bytes(&rest, sizeof(*header)).at;
	struct cache_stamp stamp = stamp_of(file->path);
	const struct cached_section *sections;
	const struct cached_symbol *symbols;
	struct bytes strings, btf;

	if (!bytes_left(&rest) || memcmp(&header->stamp, &stamp, sizeof(stamp)) != 0)
		return false;
	sections = (const void *)take_bytes(&rest, header->nr_sections * sizeof(*sections)).at;
	symbols = (const void *)take_bytes(&rest, header->nr_symbols * sizeof(*symbols)).at;
	strings = take_bytes(&rest, header->strings_size);
	btf = take_bytes(&rest, header->btf_size);
	file->arch = arch_of_machine(header->elf_machine);
	if (!bytes_left(&rest) || !bytes_left(&strings) || strings.end[-1] || !file->arch ||
	    header->was_decoded != !!file->arch->decode)
		return false;

	for (u32 i = 0; i < header->nr_sections; i++) {
		if (sections[i].size > bytes_left(&rest))
			return false;
		vec_push(&file->text, { sections[i].init, .size = sections[i].size,
					.address = sections[i].address,
					.code = take_bytes(&rest, sections[i].size).at });
	}
	for (u32 i = 0; i < header->nr_symbols; i++)
		vec_push(&file->symbols,
			 { symbols[i].address, symbols[i].size,
			   string_at(strings, symbols[i].name) ?: "", symbols[i].is_global,
			   string_at(strings, symbols[i].source) });
	file->btf = btf;
	if (string_at(strings, header->build_id))
		file->build_id = intern(string_at(strings, header->build_id));
	if (string_at(strings, header->banner))
		file->banner = intern(string_at(strings, header->banner));
	return true;
}

bool code_cache_load(struct debug_file *file)
{
	int fd = open(cache_path(file->path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	bool is_fresh;

	if (fd < 0)
		return false;
	is_fresh = !fstat(fd, &status) && status.st_uid == geteuid() &&
		   !map_whole_file(fd, file->path, &file->mapping) && parse(file, file->mapping);
	close(fd);
	if (!is_fresh) {
		unmap_bytes(&file->mapping);
		vec_free(&file->text);
	}
	return is_fresh;
}

/* Under sudo the cache may be that of another user, in which root must leave no files. */
static bool make_own_dir(const char *dir)
{
	struct stat status;

	if (!stat(dir, &status))
		return status.st_uid == geteuid();
	return strlen(dir) > 1 && make_own_dir(path_dir(dir)) && !mkdir(dir, 0777);
}

static u32 put_string(FILE *strings, const char *text)
{
	u32 position = ftell(strings);

	if (!text)
		return NONE;
	fwrite(text, 1, strlen(text) + 1, strings);
	return position;
}

static void write_cache(FILE *out, const struct debug_file *file)
{
	__autofree VEC(struct cached_symbol) symbols = {};
	__autofree char *text = NULL;
	size_t size = 0;
	FILE *strings = open_memstream(&text, &size);
	struct cache_header header = { stamp_of(file->path), file->arch->elf_machine,
				       !!file->arch->decode, .nr_sections = file->text.nr,
				       .nr_symbols = file->symbols.nr };

	if (!strings)
		out_of_memory();
	header.build_id = put_string(strings, file->build_id);
	header.banner = put_string(strings, file->banner);
	vec_for_each(symbol, &file->symbols)
		vec_push(&symbols, { symbol->address, symbol->size, symbol->is_global,
				     put_string(strings, symbol->name),
				     put_string(strings, symbol->source) });
	if (fclose(strings))
		out_of_memory();
	header.strings_size = size;
	header.btf_size = bytes_left(&file->btf);

	fwrite(&header, sizeof(header), 1, out);
	vec_for_each(section, &file->text)
		fwrite(&(struct cached_section){ section->address, section->size, section->init },
		       sizeof(struct cached_section), 1, out);
	vec_for_each(symbol, &symbols)
		fwrite(symbol, sizeof(*symbol), 1, out);
	fwrite(text, 1, size, out);
	if (file->btf.at)
		fwrite(file->btf.at, 1, header.btf_size, out);
	vec_for_each(section, &file->text)
		fwrite(section->code, 1, section->size, out);
}

void code_cache_save(const struct debug_file *file)
{
	const char *path = cache_path(file->path);
	struct outfile cache;

	if (!make_own_dir(path_dir(path)) ||
	    outfile_open(&cache, path, OUTFILE_INTERNAL | OUTFILE_PRIVATE))
		return;
	write_cache(cache.stream, file);
	outfile_commit(&cache);
}
