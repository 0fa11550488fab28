// SPDX-License-Identifier: GPL-2.0-only
#include <sys/ioctl.h>

#include "snapshot/read-fields.h"
#include "trace/addresses.h"
#include "util/intern.h"

/* Where the running kernel has its data, and where its image and the modules. */
#ifdef __aarch64__
#define DATA_START 0xfff0000000000000ULL
#define DATA_END 0xffff800000000000ULL
#define IMAGE_START 0xffff800000000000ULL /* among all else that is allocated by vmalloc() */
#define IMAGE_END 0xfffffffe00000000ULL
#else
#define DATA_START 0xff00000000000000ULL
#define DATA_END 0xffffff0000000000ULL
#define IMAGE_START 0xffffffff80000000ULL
#define IMAGE_END 0xffffffffff000000ULL
#endif

#define MODULES_REACH (1ULL << 31) /* from vmlinux */

static bool is_in_image(u64 word)
{
	return word >= IMAGE_START && word < IMAGE_END;
}

/* The kernel keeps addresses in integers too. */
static bool is_address(const struct value_type *type, u64 word)
{
	if (type->class == CLASS_POINTER)
		return word && -word > MAX_ERRNO;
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

/* Without an answer from the module, the address stays nameless. */
static void ask(struct addresses *addresses, u64 address, bool is_site, u64 ns,
		struct answer *answer)
{
	struct kmag_name_request request = { address, ns, is_site };

	if (!is_site && !is_in_image(address))
		request.ns = UINT64_MAX;
	else if (ioctl(addresses->fd, KMAG_IOC_NAME, &request))
		*request.text = '\0';
	answer->until_ns = request.ns;
	if (is_site)
		answer->site = parse_site(addresses->profile, request.text);
	else if (*request.text)
		answer->value = (struct captured){ VALUE_SYMBOL, .text = intern(request.text) };
	else if (answer->value.kind != VALUE_OBJECT)
		answer->value =
			(struct captured){ VALUE_OBJECT, .number = ++addresses->nr_objects };
}

static void recall(struct addresses *addresses, u64 address, bool is_site, u64 ns,
		   struct answer *answer)
{
	u32 id = keymap_add(&addresses->ids, KEY(address, is_site));
	bool is_new = id == addresses->answers.nr;

	if (is_new)
		vec_push(&addresses->answers, { address, .origin = NONE });
	if (is_new || ns > addresses->answers.at[id].until_ns)
		ask(addresses, address, is_site, ns, &addresses->answers.at[id]);
	*answer = addresses->answers.at[id];
}

static inline struct answer *look_up(struct addresses *addresses, u64 address, bool is_site, u64 ns)
{
	struct answer *answer =
		&addresses->recent[is_site][address * 0x9e3779b97f4a7c15ULL >> (64 - RECENT_BITS)];

	if (answer->address != address || ns > answer->until_ns || !answer->until_ns)
		recall(addresses, address, is_site, ns, answer);
	return answer;
}

u32 addresses_origin(struct addresses *addresses, u64 address, u32 outer, u64 ns)
{
	struct trace *trace = &addresses->profile->trace;
	struct answer *answer = look_up(addresses, address, true, ns);
	u32 id;

	if (outer == NONE && answer->origin != NONE)
		return answer->origin;
	id = keymap_add(&addresses->origin_ids, KEY(answer->site, outer));
	if (id == trace->origins.nr)
		vec_push(&trace->origins, { answer->site, outer });
	if (outer == NONE)
		answer->origin = id;
	return id;
}

/* The value is in the low bits of @word. */
struct captured addresses_value(struct addresses *addresses, const struct value_type *type,
				u64 word, u64 ns)
{
	u32 spare = 64 - type->bits;

	word <<= spare;
	word = type->class == CLASS_SIGNED ? (u64)((s64)word >> spare) : word >> spare;
	if (is_address(type, word))
		return look_up(addresses, word, false, ns)->value;
	return (struct captured){ VALUE_NUMBER, .number = word };
}

static bool is_known_to_last(const struct addresses *addresses, u64 word)
{
	u64 first = addresses->first_lasting;

	return first && ((word >= first && word <= addresses->last_lasting) ||
			 distance(word, first) > MODULES_REACH);
}

/* Could any of @words be in a module, which has no names once it has gone? */
bool addresses_may_go(struct addresses *addresses, const u64 *words, size_t nr)
{
	struct kmag_name_request request;

	for (const u64 *word = words; word < words + nr; word++) {
		if (!is_in_image(*word) || is_known_to_last(addresses, *word))
			continue;
		request = (struct kmag_name_request){ *word };
		if (ioctl(addresses->fd, KMAG_IOC_NAME, &request) || request.ns != UINT64_MAX)
			return true;
		addresses->first_lasting = MIN(addresses->first_lasting ?: *word, *word);
		addresses->last_lasting = MAX(addresses->last_lasting, *word);
	}
	return false;
}

void addresses_free(struct addresses *addresses)
{
	keymap_free(&addresses->ids);
	keymap_free(&addresses->origin_ids);
	vec_free(&addresses->answers);
}
