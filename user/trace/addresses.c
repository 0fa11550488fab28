// SPDX-License-Identifier: GPL-2.0-only
#include <sys/ioctl.h>

#include "snapshot/read-fields.h"
#include "trace/addresses.h"
#include "util/intern.h"

/* The address ranges of the kernel's data, and of its image and modules. */
#ifdef __aarch64__
#define DATA_START 0xfff0000000000000ULL
#define DATA_END 0xffff800000000000ULL
#define IMAGE_START 0xffff800000000000ULL /* shared with all else from vmalloc() */
#define IMAGE_END 0xfffffffe00000000ULL
#else
#define DATA_START 0xff00000000000000ULL
#define DATA_END 0xffffff0000000000ULL
#define IMAGE_START 0xffffffff80000000ULL
#define IMAGE_END 0xffffffffff000000ULL
#endif

#define USER_END (1ULL << 55)
#define MODULES_REACH (1ULL << 31) /* the greatest distance of a module from vmlinux */

static bool is_in_image(u64 word)
{
	return word >= IMAGE_START && word < IMAGE_END;
}

/*
 * Is @word an address of the kernel? A user's pointer and an error pointer are not. A 64-bit integer
 * may be one, and is judged by its value.
 */
static bool is_address(const struct value_type *type, u64 word)
{
	if (type->class == CLASS_POINTER)
		return word >= USER_END && -word > MAX_ERRNO;
	return type->bits == 64 && (is_in_image(word) || (word >= DATA_START && word < DATA_END));
}

static u32 parse_site(struct profile *profile, char *text)
{
	u32 site;

	if (*text && !take_site(&text, profile, &site))
		return site;
	return profile_site(profile,
			    profile_function(profile, intern(KMAG_NAME_UNKNOWN),
					     (struct location){ .object = NONE }),
			    0);
}

/* If the ioctl fails, the address gets no name. */
static void ask_module(struct address_cache *addresses, u64 address, bool is_site, u64 ns,
		       struct address_info *info)
{
	struct kmag_name_request request = { address, ns, is_site };

	if (!is_site && !is_in_image(address))
		request.ns = UINT64_MAX;
	else if (ioctl(addresses->fd, KMAG_IOC_NAME, &request))
		*request.text = '\0';
	info->since_ns = request.since;
	info->until_ns = request.ns;
	if (is_site)
		info->site = parse_site(addresses->profile, request.text);
	else if (*request.text)
		info->value = (struct captured){ VALUE_SYMBOL, .text = intern(request.text) };
	else if (info->value.kind != VALUE_OBJECT)
		info->value = (struct captured){ VALUE_OBJECT, .number = ++addresses->nr_objects };
}

/* Events come out of order, since each CPU has its own buffer, so both bounds matter. */
static bool holds_at(const struct address_info *info, u64 ns)
{
	return ns >= info->since_ns && ns <= info->until_ns;
}

static void look_up_slow(struct address_cache *addresses, u64 address, bool is_site, u64 ns,
			 struct address_info *info)
{
	u32 id = keymap_add(&addresses->ids, KEY(address, is_site));
	bool is_new = id == addresses->infos.nr;

	if (is_new)
		vec_push(&addresses->infos, { address, .origin = NONE });
	if (is_new || !holds_at(&addresses->infos.at[id], ns))
		ask_module(addresses, address, is_site, ns, &addresses->infos.at[id]);
	*info = addresses->infos.at[id];
}

static inline struct address_info *look_up(struct address_cache *addresses, u64 address,
					   bool is_site, u64 ns)
{
	struct address_info *info =
		&addresses->recent[is_site][address * 0x9e3779b97f4a7c15ULL >> (64 - RECENT_BITS)];

	if (info->address != address || !holds_at(info, ns) || !info->until_ns)
		look_up_slow(addresses, address, is_site, ns, info);
	return info;
}

u32 addresses_origin(struct address_cache *addresses, u64 address, u32 outer, u64 ns)
{
	struct trace *trace = &addresses->profile->trace;
	struct address_info *info = look_up(addresses, address, true, ns);
	u32 id;

	if (outer == NONE && info->origin != NONE)
		return info->origin;
	id = keymap_add(&addresses->origin_ids, KEY(info->site, outer));
	if (id == trace->origins.nr)
		vec_push(&trace->origins, { info->site, outer });
	if (outer == NONE)
		info->origin = id;
	return id;
}

/* Converts the value of @type in the low bits of @word, replacing it if it is an address. */
struct captured addresses_value(struct address_cache *addresses, const struct value_type *type,
				u64 word, u64 ns)
{
	u32 spare = 64 - type->bits;

	word <<= spare;
	word = type->class == CLASS_SIGNED ? (u64)((s64)word >> spare) : word >> spare;
	if (is_address(type, word))
		return look_up(addresses, word, false, ns)->value;
	return (struct captured){ VALUE_NUMBER, .number = word };
}

static bool is_outside_modules(const struct address_cache *addresses, u64 word)
{
	u64 first = addresses->vmlinux_low;

	return first && ((word >= first && word <= addresses->vmlinux_high) ||
			 distance(word, first) > MODULES_REACH);
}

/*
 * Could any of @words be an address in a module? That must be named at once, since the module's
 * symbols are gone once it is unloaded.
 */
bool addresses_may_be_in_module(struct address_cache *addresses, const u64 *words, size_t nr)
{
	struct kmag_name_request request;

	for (const u64 *word = words; word < words + nr; word++) {
		if (!is_in_image(*word) || is_outside_modules(addresses, *word))
			continue;
		request = (struct kmag_name_request){ *word };
		if (ioctl(addresses->fd, KMAG_IOC_NAME, &request) || request.ns != UINT64_MAX)
			return true;
		addresses->vmlinux_low = MIN(addresses->vmlinux_low ?: *word, *word);
		addresses->vmlinux_high = MAX(addresses->vmlinux_high, *word);
	}
	return false;
}

static int address_cmp(const void *left, const void *right)
{
	const struct numbered_address *a = left, *b = right;

	return CMP(a->address, b->address);
}

/* Returns the addresses that got a number, in ascending order. The caller frees the list. */
numbered_address_list addresses_list_objects(const struct address_cache *addresses)
{
	numbered_address_list list = {};

	vec_for_each(info, &addresses->infos)
		if (info->value.kind == VALUE_OBJECT)
			vec_push(&list, { info->address, info->value.number });
	vec_sort(&list, address_cmp);
	return list;
}

/* Returns the index of the first item of @list that is not below @address. */
u32 addresses_first_from(const numbered_address_list *list, u64 address)
{
	return partition_point(i, list->nr, list->at[i].address < address);
}

void addresses_free(struct address_cache *addresses)
{
	keymap_free(&addresses->ids);
	keymap_free(&addresses->origin_ids);
	vec_free(&addresses->infos);
}
