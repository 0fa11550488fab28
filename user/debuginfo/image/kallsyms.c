// SPDX-License-Identifier: GPL-2.0-only
/*
 * No symbol leads to the table, so its parts are recognised by their form. They lie in this order,
 * each aligned to four or eight bytes:
 *
 *	offsets, relative_base		until Linux 6.3
 *	num_syms
 *	names				for each symbol a length, and that many token numbers
 *	markers				where every 256th name starts
 *	seqs_of_names			in 6.1 to 6.3
 *	token_table			256 strings
 *	token_index			where each of those starts
 *	offsets				since 6.4
 */
#include <ctype.h>

#include "debuginfo/image/kallsyms.h"
#include "util/intern.h"

#define NR_TOKENS 256
#define NAMES_PER_MARKER 256
#define MAX_NAME 512
#define MAX_NAMES_BYTES (64 << 20)

/* Positions count from the start of @memory. */
struct kallsyms {
	struct bytes memory;
	const char *tokens[NR_TOKENS];
	u64 token_table, token_index, num_syms, names;
	u32 nr;
};

static u64 number_at(const struct kallsyms *k, u64 position, u32 size)
{
	struct bytes at = bytes_from(k->memory, position);

	return take_uint(&at, size);
}

static u64 aligned(u64 position, u32 alignment)
{
	return (position + alignment - 1) / alignment * alignment;
}

/* Does k->token_index describe a table that has the token "0" at @zero? */
static bool read_tokens(struct kallsyms *k, u64 zero)
{
	u64 before = number_at(k, k->token_index + 2UL * '0', 2);
	struct bytes rest;

	if (before > zero)
		return false;
	k->token_table = zero - before;
	rest = bytes_from(k->memory, k->token_table);
	for (u64 i = 0; i < NR_TOKENS; i++) {
		if (number_at(k, k->token_index + 2 * i, 2) !=
		    rest.at - k->memory.at - k->token_table)
			return false;
		k->tokens[i] = take_string(&rest);
	}
	return true;
}

/* A character that occurs in names is the token of its own number, as all digits are. */
static bool find_tokens(struct kallsyms *k)
{
	static const char digits[] = { '0', 0, '1', 0, '2', 0, '3', 0, '4', 0,
				       '5', 0, '6', 0, '7', 0, '8', 0, '9', 0 };

	for (const u8 *zero = k->memory.at;
	     (zero = memmem(zero, k->memory.end - zero, digits, sizeof(digits))); zero++) {
		struct bytes rest = { zero, k->memory.end };

		for (u32 i = '0'; i < NR_TOKENS; i++)
			take_string(&rest);
		for (u32 alignment = 4; alignment <= 8; alignment *= 2) {
			k->token_index = aligned(rest.at - k->memory.at, alignment);
			if (read_tokens(k, zero - k->memory.at))
				return true;
		}
	}
	return false;
}

static struct bytes take_name(struct bytes *names)
{
	return take_bytes(names, take_leb(names, false));
}

/* A name starts with nm's letter for the type of its symbol. */
static bool is_symbol_type(u8 letter)
{
	return isalpha(letter) || letter == '?';
}

/* Do k->nr names start at k->names, with their markers after them? */
static bool names_fit(const struct kallsyms *k)
{
	const u8 *start = k->memory.at + k->names;
	struct bytes names = { start, k->memory.at + k->token_table };
	u64 second_marker = 0;

	for (u32 i = 0; i < k->nr; i++) {
		struct bytes name;

		if (i == NAMES_PER_MARKER)
			second_marker = names.at - start;
		name = take_name(&names);
		if (!bytes_left(&name) || !is_symbol_type(*k->tokens[*name.at]))
			return false;
	}
	for (u32 alignment = 4; alignment <= 8; alignment *= 2)
		if (number_at(k, aligned(names.at - k->memory.at, alignment), 8) == second_marker
											    << 32)
			return true;
	return false;
}

static bool find_names(struct kallsyms *k)
{
	for (u64 back = 8; back <= MIN(k->token_table, MAX_NAMES_BYTES); back += 4) {
		k->num_syms = k->token_table - back;
		k->nr = number_at(k, k->num_syms, 4);
		k->names = k->num_syms + (number_at(k, k->num_syms + 4, 4) ? 4 : 8);
		if (k->nr > NAMES_PER_MARKER && k->nr < back / 2 && names_fit(k))
			return true;
	}
	return false;
}

enum offset_form {
	FROM_BASE,
	BELOW_BASE, /* negated, as others are of per-CPU variables: x86-64 until Linux 6.14 */
	FROM_ITSELF, /* since 7.0 */
	NR_OFFSET_FORMS
};

/* Returns -1 for a per-CPU variable. Other addresses are above 0. */
static s64 address_at(const struct kallsyms *k, u64 position, enum offset_form form)
{
	s64 offset = (int32_t)number_at(k, position, 4), base = 1LL << 32;

	if (form == BELOW_BASE)
		return offset < 0 ? base - 1 - offset : -1;
	return base + (form == FROM_BASE ? (u32)offset : (s64)position + offset);
}

/* The symbols are sorted by address, which no other reading of the offsets gives. */
static bool offsets_fit(const struct kallsyms *k, u64 offsets, enum offset_form form)
{
	s64 last = -1;
	u32 nr_steps = 0;

	for (u64 i = 0; i < k->nr; i++) {
		s64 address = address_at(k, offsets + 4 * i, form);

		if (address < last)
			return false;
		nr_steps += address > last;
		last = address;
	}
	return nr_steps > k->nr / 2 && offsets + 4ULL * k->nr <= bytes_left(&k->memory);
}

static void read_symbols(const struct kallsyms *k, u64 offsets, enum offset_form form,
			 image_symbol_list *symbols)
{
	struct bytes names = bytes_from(k->memory, k->names);

	for (u64 i = 0; i < k->nr; i++) {
		s64 address = address_at(k, offsets + 4 * i, form);
		struct bytes name = take_name(&names);
		char text[MAX_NAME + 2], *end = text;

		while (bytes_left(&name))
			for (const char *at = k->tokens[take_u8(&name)];
			     *at && end <= text + MAX_NAME;)
				*end++ = *at++;
		*end = '\0';
		if (address > 0 && image_wants_symbol(*text, text + 1))
			vec_push(symbols, { address, *text, intern(text + 1) });
	}
}

bool kallsyms_read(struct bytes memory, image_symbol_list *symbols)
{
	struct kallsyms k = { memory };
	u64 places[2];

	if (!find_tokens(&k) || !find_names(&k))
		return false;
	places[0] = k.token_index + 2UL * NR_TOKENS;
	places[1] = k.num_syms - sizeof(u64) - aligned(4ULL * k.nr, 8);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		for (int form = 0; form < NR_OFFSET_FORMS; form++) {
			if (offsets_fit(&k, places[i], form)) {
				read_symbols(&k, places[i], form, symbols);
				return true;
			}
		}
	}
	return false;
}
