// SPDX-License-Identifier: GPL-2.0-only
/* Checks and runs fetch programs. They run in any context and only read, and any read may fail. */
#include <kmag/format.h>
#include <linux/ftrace.h>
#include <linux/log2.h>
#include <linux/rcupdate.h>
#include <linux/uaccess.h>

#include "trace/fetch-interpreter.h"
#include "unwind/unwind.h"

#define KMAG_PUT_BYTES_MAX (KMAG_EVENT_MAX - KMAG_FIXED_BYTES)

/* The one register of a program. */
struct kmag_word {
	u64 value;
	bool faulted;
};

static bool kmag_op_is_valid(const struct kmag_op *op)
{
	switch (op->code) {
	case KMAG_OP_REGISTER:
	case KMAG_OP_PUT_REGISTER:
		return op->arg < KMAG_NR_REGISTERS;
	case KMAG_OP_RECALL:
	case KMAG_OP_REMEMBER:
		return op->arg < KMAG_MEMORIES;
	case KMAG_OP_SHIFT_LEFT:
	case KMAG_OP_SHIFT_RIGHT:
	case KMAG_OP_SHIFT_SIGNED:
		return op->arg < BITS_PER_TYPE(u64);
	case KMAG_OP_LOAD:
		return op->arg <= sizeof(u64) && is_power_of_2(op->arg);
	case KMAG_OP_PUT_BYTES:
		return op->arg && op->arg <= KMAG_PUT_BYTES_MAX;
	default:
		return op->code < KMAG_NR_OPCODES;
	}
}

/* The most bytes that @op adds to an event. */
static unsigned int kmag_op_max_bytes(const struct kmag_op *op)
{
	switch (op->code) {
	case KMAG_OP_PUT_WORD:
	case KMAG_OP_PUT_REGISTER:
		return sizeof(u64);
	case KMAG_OP_PUT_BYTES:
		return round_up(op->arg, sizeof(u64));
	case KMAG_OP_PUT_STRING:
		return KMAG_STRING_MAX;
	case KMAG_OP_PUT_STACK:
		return (1 + KMAG_FRAMES_MAX) * sizeof(u64);
	default:
		return 0;
	}
}

/* Check a program from user space once, so that running it needs no checks. */
int kmag_fetch_init(struct kmag_fetch *fetch, struct kmag_program program,
		    const struct kmag_op *ops, unsigned int nr_ops)
{
	unsigned int i, nr_puts = 0;

	if (program.nr > KMAG_PROGRAM_MAX || (u64)program.first + program.nr > nr_ops)
		return -EINVAL;
	*fetch = (struct kmag_fetch){ ops + program.first, program.nr };
	for (i = 0; i < fetch->nr_ops; i++) {
		if (!kmag_op_is_valid(&fetch->ops[i]))
			return -EINVAL;
		fetch->max_bytes += kmag_op_max_bytes(&fetch->ops[i]);
		nr_puts += kmag_op_max_bytes(&fetch->ops[i]) > 0;
		fetch->has_memories |= fetch->ops[i].code == KMAG_OP_RECALL ||
				       fetch->ops[i].code == KMAG_OP_REMEMBER;
	}
	return nr_puts <= KMAG_PUTS_MAX && fetch->max_bytes <= KMAG_PUT_BYTES_MAX ? 0 : -E2BIG;
}

static __always_inline u64 kmag_register(struct pt_regs *regs, unsigned int nr)
{
	return regs_get_register(regs, kmag_register_offset(nr));
}

static bool kmag_read(void *to, struct kmag_word from, size_t size)
{
	return !from.faulted && !copy_from_kernel_nofault(to, (void *)from.value, size);
}

static struct kmag_word kmag_load(struct kmag_word from, size_t size)
{
	__le64 bytes = 0;
	bool read = kmag_read(&bytes, from, size);

	return (struct kmag_word){ le64_to_cpu(bytes), !read };
}

static __always_inline struct kmag_word kmag_compute(const struct kmag_op *op,
						     struct kmag_word word,
						     const struct kmag_fetch_ctx *ctx)
{
	switch (op->code) {
	case KMAG_OP_REGISTER:
		return (struct kmag_word){ kmag_register(ctx->regs, op->arg) };
	case KMAG_OP_CONSTANT:
		return (struct kmag_word){ op->arg };
	case KMAG_OP_ANCHOR:
		return (struct kmag_word){ (unsigned long)KMAG_ANCHOR + op->arg };
	case KMAG_OP_RECALL:
		return (struct kmag_word){ ctx->memories[op->arg] };
	case KMAG_OP_CURRENT:
		return (struct kmag_word){ (unsigned long)current };
	case KMAG_OP_ADD:
		word.value += op->arg;
		break;
	case KMAG_OP_AND:
		word.value &= op->arg;
		break;
	case KMAG_OP_SHIFT_LEFT:
		word.value <<= op->arg;
		break;
	case KMAG_OP_SHIFT_RIGHT:
		word.value >>= op->arg;
		break;
	case KMAG_OP_SHIFT_SIGNED:
		word.value = (s64)word.value >> op->arg;
		break;
	case KMAG_OP_AT_MOST:
		word.value = word.value <= op->arg;
		break;
	case KMAG_OP_LOAD:
		return kmag_load(word, op->arg);
	case KMAG_OP_REMEMBER:
		ctx->memories[op->arg] = word.faulted ? 0 : word.value;
		break;
	}
	return word;
}

/* Run a condition. It does not hold if it depends on a read that faulted. */
bool kmag_fetch_holds(const struct kmag_fetch *fetch, const struct kmag_fetch_ctx *ctx)
{
	struct kmag_word word = { true };
	unsigned int i;

	for (i = 0; i < fetch->nr_ops; i++)
		word = kmag_compute(&fetch->ops[i], word, ctx);
	return word.value && !word.faulted;
}

/* Read through a variable on the stack: for any other target, hardened usercopy takes a lock. */
static bool kmag_read_char(char *to, struct kmag_word from, bool in_task)
{
	char c = 0;
	bool read;

	if (from.value >= TASK_SIZE_MAX || from.faulted)
		read = kmag_read(&c, from, 1);
	else
		read = in_task && !copy_from_user_nofault(&c, (void __user *)from.value, 1);
	*to = read ? c : '\0';
	return read;
}

static u64 *kmag_put_string(u64 *out, struct kmag_word from, bool in_task, bool *failed)
{
	char *text = (char *)out;
	size_t len;

	for (len = 0; len < KMAG_STRING_MAX - 1; len++, from.value++) {
		*failed = !kmag_read_char(&text[len], from, in_task);
		if (!text[len])
			break;
	}
	text[len] = '\0';
	return out + len / sizeof(u64) + 1;
}

static u64 *kmag_put_stack(u64 *out, const struct kmag_fetch_ctx *ctx)
{
	*out = 0;
	/* The unwinder finds the tables of modules under RCU. */
	if (ctx->ip && rcu_is_watching())
		*out = kmag_backtrace(ctx->regs, ctx->ip, ctx->function, out + 1, KMAG_FRAMES_MAX);
	return out + 1 + *out;
}

/*
 * Run a program, and return the end of its output, at most @fetch->max_bytes past @out. @faults
 * gets a bit for each put, which is set if the value could not be read.
 */
u64 *kmag_fetch_run(const struct kmag_fetch *fetch, const struct kmag_fetch_ctx *ctx, u64 *out,
		    u64 *faults)
{
	const struct kmag_op *op, *end = fetch->ops + fetch->nr_ops;
	struct kmag_word word = {};
	u64 bit = 1;

	*faults = 0;
	for (op = fetch->ops; op < end; op++) {
		bool failed = false;

		/* With retpolines a switch is a tree of comparisons, so the usual op comes first. */
		if (likely(op->code == KMAG_OP_PUT_REGISTER)) {
			*out++ = kmag_register(ctx->regs, op->arg);
			bit <<= 1;
			continue;
		}
		switch (op->code) {
		case KMAG_OP_PUT_WORD:
			failed = word.faulted;
			*out++ = word.value;
			break;
		case KMAG_OP_PUT_BYTES:
			failed = !kmag_read(out, word, op->arg);
			out += DIV_ROUND_UP(op->arg, sizeof(u64));
			break;
		case KMAG_OP_PUT_STRING:
			out = kmag_put_string(out, word, ctx->in_task, &failed);
			break;
		case KMAG_OP_PUT_STACK:
			out = kmag_put_stack(out, ctx);
			break;
		default:
			word = kmag_compute(op, word, ctx);
			continue;
		}
		if (failed)
			*faults |= bit;
		bit <<= 1;
	}
	return out;
}
