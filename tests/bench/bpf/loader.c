// SPDX-License-Identifier: GPL-2.0-only
/*
 * bpf-pairs OBJECT ATTACHMENT FUNCTIONS ATTACHED: count calls with the programs of pairs.bpf.c.
 *
 * ATTACHMENT is fentry, tracing_multi or kprobe_multi. The file FUNCTIONS has lines of the form
 * "ADDRESS NAME [MODULE]". The names of those that BPF accepts are written to the file ATTACHED,
 * and the nanoseconds of CPU time that it took to attach them are printed.
 *
 * Each line of standard input then names a file, which gets the counts since the previous line.
 * An empty line on standard output says that the file is complete.
 */
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <err.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "pairs.h"

#define MAX_FUNCTIONS (1 << 17)
#define MAX_ARGUMENT_WORDS 12

/* From the uapi of Linux 7.3, which Debian 12's headers and libbpf predate. */
#define TRACE_FENTRY_MULTI 59

struct tracing_multi_attr {
	__u32 prog_fd, target_fd, attach_type, flags;
	__u64 ids, cookies;
	__u32 cnt, padding;
};

struct function {
	unsigned long address;
	char *name;
	bool is_attached;
	/* From BTF. */
	__u32 id;
	int argument_words;
};

/* Attaches @count functions, which belong to the kernel or module that @btf_fd describes. */
typedef void attach_fn(int btf_fd, struct function **chosen, int count);

static struct function functions[MAX_FUNCTIONS];
static int programs[MAX_FUNCTIONS];
static int function_count, program_count;
static struct bpf_program *template;
static long attach_ns;

static long cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

static FILE *open_file(const char *path, const char *mode)
{
	FILE *file = fopen(path, mode);

	if (!file)
		err(1, "%s", path);
	return file;
}

/* hsearch() then finds a function by "NAME MODULE". */
static void read_functions(const char *path)
{
	FILE *file = open_file(path, "r");
	char line[1024], name[512];

	hcreate(2 * MAX_FUNCTIONS);
	while (fgets(line, sizeof(line), file)) {
		struct function *function = &functions[function_count];
		char module[64] = "vmlinux";
		ENTRY entry = { .data = function };

		if (function_count++ == MAX_FUNCTIONS)
			errx(1, "%s has more than %d functions", path, MAX_FUNCTIONS);
		if (sscanf(line, "%lx %511s [%63[^]]", &function->address, name, module) < 2)
			errx(1, "%s: not an address and a name: %s", path, line);
		function->name = strdup(name);
		if (asprintf(&entry.key, "%s %s", name, module) < 0 || !hsearch(entry, ENTER))
			err(1, "%s", path);
	}
	fclose(file);
}

/* Returns -1 for what btf_distill_func_proto() refuses: one such function fails a whole link. */
static int argument_words(const struct btf *btf, const struct btf_type *prototype)
{
	int result = btf__resolve_type(btf, prototype->type), words = 0;

	if (result > 0 && btf_is_composite(btf__type_by_id(btf, result)))
		return -1;
	for (int i = 0; i < btf_vlen(prototype); i++) {
		long size = btf__resolve_size(btf, btf_params(prototype)[i].type);

		if (size <= 0 || size > 16)
			return -1;
		words += (size + 7) / 8;
	}
	return words <= MAX_ARGUMENT_WORDS ? words : -1;
}

static void attach_module(const char *module, const struct btf *btf, int btf_fd, attach_fn *attach)
{
	static struct function *chosen[MAX_FUNCTIONS];
	const struct btf *base = btf__base_btf(btf);
	int count = 0;

	for (__u32 id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		struct function *function;
		char key[1024];
		ENTRY *found;

		if (!btf_is_func(type))
			continue;
		snprintf(key, sizeof(key), "%s %s", btf__name_by_offset(btf, type->name_off),
			 module);
		found = hsearch((ENTRY){ key }, FIND);
		function = found ? found->data : NULL;
		if (!function || function->id)
			continue;
		function->id = id;
		function->argument_words = argument_words(btf, btf__type_by_id(btf, type->type));
		if (function->argument_words >= 0)
			chosen[count++] = function;
	}
	attach_ns -= cpu_ns();
	if (count)
		attach(btf_fd, chosen, count);
	attach_ns += cpu_ns();
}

static void attach_by_btf(struct btf *vmlinux, attach_fn *attach)
{
	for (__u32 id = 0; !bpf_btf_get_next_id(id, &id);) {
		char name[64];
		struct bpf_btf_info info = { .name = (uintptr_t)name, .name_len = sizeof(name) };
		__u32 size = sizeof(info);
		int fd = bpf_btf_get_fd_by_id(id);
		struct btf *btf;

		if (fd < 0 || bpf_obj_get_info_by_fd(fd, &info, &size))
			err(1, "BTF object %u", id);
		if (!info.kernel_btf)
			continue;
		btf = strcmp(name, "vmlinux") ? btf__load_module_btf(name, vmlinux) : vmlinux;
		if (!btf)
			err(1, "the BTF of %s", name);
		attach_module(name, btf, fd, attach);
	}
}

/* @function is NULL for a program that serves many. */
static int load_copy(enum bpf_attach_type type, int btf_fd, const struct function *function)
{
	LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = type,
		    .attach_btf_obj_fd = btf_fd, .attach_btf_id = function ? function->id : 0);
	size_t count = bpf_program__insn_cnt(template);
	struct bpf_insn code[count];
	int fd;

	memcpy(code, bpf_program__insns(template), sizeof(code));
	for (size_t i = 0; function && i < count; i++) {
		if (code[i].imm == PLACEHOLDER_CALLEE)
			code[i].imm = function->address;
		else if (code[i].imm == PLACEHOLDER_SITE_OFFSET)
			code[i].imm = SITE_OFFSET(function->argument_words);
	}
	fd = bpf_prog_load(BPF_PROG_TYPE_TRACING, "pairs", "GPL", code, count, &options);
	if (fd >= 0)
		programs[program_count++] = fd;
	return fd;
}

static void attach_fentry(int btf_fd, struct function **chosen, int count)
{
	for (int i = 0; i < count; i++) {
		int program = load_copy(BPF_TRACE_FENTRY, btf_fd, chosen[i]);

		chosen[i]->is_attached = program >= 0 &&
					 bpf_raw_tracepoint_open(NULL, program) >= 0;
		/* Linux 6.1 takes at most six arguments. */
		if (!chosen[i]->is_attached)
			warn("%s", chosen[i]->name);
	}
}

static void attach_tracing_multi(int btf_fd, struct function **chosen, int count)
{
	static __u32 ids[MAX_FUNCTIONS];
	int program = load_copy(TRACE_FENTRY_MULTI, btf_fd, NULL);
	struct tracing_multi_attr link = {
		.prog_fd = program,
		.attach_type = TRACE_FENTRY_MULTI,
		.ids = (uintptr_t)ids,
		.cnt = count,
	};

	for (int i = 0; i < count; i++) {
		ids[i] = chosen[i]->id;
		chosen[i]->is_attached = true;
	}
	if (program < 0 || syscall(SYS_bpf, BPF_LINK_CREATE, &link, sizeof(link)) < 0)
		err(1, "tracing_multi");
}

static void attach_kprobe_multi(void)
{
	static unsigned long addresses[MAX_FUNCTIONS];
	LIBBPF_OPTS(bpf_kprobe_multi_opts, options, .addrs = addresses, .cnt = function_count);

	for (int i = 0; i < function_count; i++) {
		addresses[i] = functions[i].address;
		functions[i].is_attached = true;
	}
	programs[program_count++] = bpf_program__fd(template);
	attach_ns -= cpu_ns();
	if (!bpf_program__attach_kprobe_multi_opts(template, NULL, &options))
		err(1, "kprobe_multi");
	attach_ns += cpu_ns();
}

/* Loads the program @name as the template, and returns the table that it counts into. */
static struct table *load_object(const char *path, const char *name)
{
	struct bpf_object *object = bpf_object__open(path);
	struct bpf_program *program = NULL;
	struct table *table;

	if (!object)
		err(1, "%s", path);
	template = bpf_object__find_program_by_name(object, name);
	if (!template)
		errx(2, "no attachment %s; use fentry, tracing_multi or kprobe_multi", name);
	while ((program = bpf_object__next_program(object, program)))
		bpf_program__set_autoload(program, program == template);
	if (bpf_object__load(object))
		err(1, "%s", path);
	table = mmap(NULL, sizeof(*table), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
		     bpf_object__find_map_fd_by_name(object, ".bss"), 0);
	if (table == MAP_FAILED)
		err(1, "the table");
	return table;
}

static void write_attached(const char *path)
{
	FILE *file = open_file(path, "w");

	for (int i = 0; i < function_count; i++)
		if (functions[i].is_attached)
			fprintf(file, "%s\n", functions[i].name);
	fclose(file);
}

/* The calls for which a program did not run, because it was running already. */
static __u64 recursion_misses(void)
{
	__u64 misses = 0;

	for (int i = 0; i < program_count; i++) {
		struct bpf_prog_info info = {};
		__u32 size = sizeof(info);

		if (bpf_obj_get_info_by_fd(programs[i], &info, &size))
			err(1, "a program's statistics");
		misses += info.recursion_misses;
	}
	return misses;
}

/*
 * Writes the lines "CALLS SITE CALLEE", with the lower halves of the addresses, "CALLS dropped" and
 * "CALLS recursion". Then starts the counts again.
 */
static void write_counts(const char *path, struct table *table)
{
	static struct table now;
	static __u64 misses;
	FILE *file;

	/* Copy first, so that the calls which write the file are not in it. */
	now = *table;
	file = open_file(path, "w");
	for (size_t i = 0; i < sizeof(now.slots) / sizeof(*now.slots); i++) {
		const struct slot *slot = &now.slots[i];

		/* Adding the callee's upper half took 1 from the site. */
		if (slot->calls)
			fprintf(file, "%llu %u %u\n", slot->calls, (__u32)(slot->key >> 32) + 1,
				(__u32)slot->key);
	}
	fprintf(file, "%llu dropped\n%llu recursion\n", now.dropped, recursion_misses() - misses);
	fclose(file);

	misses = recursion_misses();
	for (size_t i = 0; i < sizeof(now.slots) / sizeof(*now.slots); i++)
		table->slots[i].calls = 0;
	table->dropped = 0;
}

int main(int argc, char **argv)
{
	const char *name;
	struct table *table;
	struct btf *vmlinux;
	char path[4096];

	if (argc != 5)
		errx(2, "usage: bpf-pairs OBJECT ATTACHMENT FUNCTIONS ATTACHED");
	if (libbpf_num_possible_cpus() > MAX_CPUS)
		errx(1, "the table has room for %d CPUs; raise MAX_CPUS", MAX_CPUS);
	vmlinux = btf__load_vmlinux_btf();
	if (!vmlinux)
		err(1, "the kernel's BTF");
	name = argv[2];
	if (!strcmp(name, "fentry") &&
	    btf__find_by_name_kind(vmlinux, "bpf_rdonly_cast", BTF_KIND_FUNC) < 0)
		name = "fentry_probe_read";
	table = load_object(argv[1], name);
	read_functions(argv[3]);

	if (!strcmp(name, "kprobe_multi"))
		attach_kprobe_multi();
	else
		attach_by_btf(vmlinux,
			      strcmp(name, "tracing_multi") ? attach_fentry : attach_tracing_multi);
	write_attached(argv[4]);

	setlinebuf(stdout);
	printf("%ld\n", attach_ns);
	while (scanf("%4095s", path) == 1) {
		write_counts(path, table);
		putchar('\n');
	}
	return 0;
}
