// SPDX-License-Identifier: GPL-2.0-only
/*
 * fentry FUNCTION COMMAND...: run the command with a BPF fentry program on a kernel
 * function, and print how often that ran.
 */
#include <err.h>
#include <linux/bpf.h>
#include <linux/btf.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char btf[32 << 20] __attribute__((aligned(8)));

static int bpf(enum bpf_cmd command, union bpf_attr attr)
{
	int result = syscall(SYS_bpf, command, &attr, sizeof(attr));

	if (result < 0)
		err(1, "bpf command %d", command);
	return result;
}

static size_t bytes_after(const struct btf_type *type)
{
	switch (BTF_INFO_KIND(type->info)) {
	case BTF_KIND_INT:
	case BTF_KIND_VAR:
	case BTF_KIND_DECL_TAG:
		return 4;
	case BTF_KIND_ARRAY:
		return 12;
	case BTF_KIND_ENUM:
	case BTF_KIND_FUNC_PROTO:
		return 8UL * BTF_INFO_VLEN(type->info);
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
	case BTF_KIND_DATASEC:
	case BTF_KIND_ENUM64:
		return 12UL * BTF_INFO_VLEN(type->info);
	default:
		return 0;
	}
}

static uint32_t id_of(const char *function)
{
	FILE *file = fopen("/sys/kernel/btf/vmlinux", "r");
	const struct btf_header *header = (void *)btf;
	const char *at, *end, *names;

	if (!file || !fread(btf, 1, sizeof(btf), file))
		err(1, "the kernel's BTF");
	fclose(file);
	at = btf + header->hdr_len + header->type_off;
	end = at + header->type_len;
	names = btf + header->hdr_len + header->str_off;
	for (uint32_t id = 1; at < end; id++) {
		const struct btf_type *type = (void *)at;

		if (BTF_INFO_KIND(type->info) == BTF_KIND_FUNC &&
		    !strcmp(names + type->name_off, function))
			return id;
		at += sizeof(*type) + bytes_after(type);
	}
	errx(1, "no function %s in the kernel's BTF", function);
}

static void attach(const char *function, int map)
{
	/* Add 1 to the map's value. */
	struct bpf_insn code[] = {
		{ BPF_LD | BPF_DW, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, .imm = map },
		{},
		{ BPF_ALU64 | BPF_MOV, BPF_REG_0, .imm = 1 },
		{ BPF_STX | BPF_DW | BPF_ATOMIC, BPF_REG_1, BPF_REG_0, .imm = BPF_ADD },
		{ BPF_ALU64 | BPF_MOV, BPF_REG_0 },
		{ BPF_JMP | BPF_EXIT },
	};
	int program = bpf(BPF_PROG_LOAD, (union bpf_attr){ .prog_type = BPF_PROG_TYPE_TRACING,
							   .expected_attach_type = BPF_TRACE_FENTRY,
							   .attach_btf_id = id_of(function),
							   .insns = (uintptr_t)code,
							   .insn_cnt = sizeof(code) / sizeof(*code),
							   .license = (uintptr_t) "GPL" });
	static union bpf_attr link;

	link.raw_tracepoint.prog_fd = program;
	bpf(BPF_RAW_TRACEPOINT_OPEN, link);
}

int main(int argc, char **argv)
{
	static union bpf_attr array, lookup;
	static unsigned long runs;
	static uint32_t key;
	int status;

	if (argc < 3)
		errx(2, "usage: fentry FUNCTION COMMAND...");
	array.map_type = BPF_MAP_TYPE_ARRAY;
	array.key_size = sizeof(key);
	array.value_size = sizeof(runs);
	array.max_entries = 1;
	lookup.map_fd = bpf(BPF_MAP_CREATE, array);
	attach(argv[1], lookup.map_fd);

	if (fork() == 0) {
		execvp(argv[2], argv + 2);
		err(127, "%s", argv[2]);
	}
	if (wait(&status) < 0)
		err(1, "wait");
	lookup.key = (uintptr_t)&key;
	lookup.value = (uintptr_t)&runs;
	bpf(BPF_MAP_LOOKUP_ELEM, lookup);
	printf("%lu\n", runs);
	return !!status;
}
