// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "debuginfo/probe/secrets.h"
#include "util/intern.h"
#include "util/text.h"

/* A smaller integer is a flag, a length or an index. */
#define LEAST_SECRET_BYTES 4

/* clang-format off */
/* Names of secrets. They must end the name, so "cookie_len" and "seed_time" do not match. */
static const char *const secret_names[] = {
	"*canary", "*secret", "*secrets", "*seed", "*cookie", "*salt", "*nonce", "*passwd",
	"*password", "*passphrase", "*rnd", "*random", "*random_u", "*random_long", "prandom*",
	"*perturbation", "*hash_mix", "initval",
};

/* Most things called "key" are look-up keys, and not secret. These are the secret ones. */
static const char *const secret_keys[] = {
	"*auth*key", "*crypt*key", "*cipher*key", "*aes*key", "*hmac*key", "*md5*key",
	"*sess*key", "*master*key", "*priv*key", "*shared*key", "*secret*key", "*sign*key",
	"*enc_key", "*enckey", "*dec_key", "*deckey", "*local_key", "*remote_key", "*sndr_key",
	"*rcvr_key", "*rss*key",
};

/* In a struct, a function or a source file with such a name, every "key" is secret. */
static const char *const crypto_owners[] = {
	"*crypt*", "*cipher*", "*aes*", "*chacha*", "*poly1305*", "*hmac*", "*siphash*",
	"*mptcp*", "*wireguard*", "*tls*", "*macsec*", "*fastopen*",
};

/* Everything inside these types is secret. */
static const char *const secret_types[] = {
	"ptrauth_key*", "siphash_key_t", "siphash_aligned_key_t", "hsiphash_key_t", "rnd_state",
	"crng", "fast_pool", "poly1305_key", "poly1305_core_key",
};
/* clang-format on */

#define matches(globs, text) matches_any(globs, ARRAY_SIZE(globs), text)

/*
 * Returns @name in lower case and without a trailing number, so that "key1" and "Key_2" are both
 * "key"; interned.
 */
static const char *stem_of(const char *name)
{
	__autofree char *stem = xstrdup(name);
	char *end = stem;

	for (; *end; end++)
		*end = (char)tolower((unsigned char)*end);
	while (end > stem && strchr("0123456789_", end[-1]))
		end--;
	return intern_len(stem, end - stem);
}

/* Does the name of @type, or of a type that it is a typedef of, match one of @globs? */
static bool is_called(Dwarf_Die *type, const char *const *globs, size_t nr)
{
	Dwarf_Die at = *type;

	for (u32 depth = 0; depth < MAX_NESTING; depth++) {
		if (matches_any(globs, nr, dwarf_diename(&at)))
			return true;
		if (dwarf_tag(&at) == DW_TAG_pointer_type || !die_type(&at, &at))
			break;
	}
	return false;
}

bool is_secret_type(Dwarf_Die *type)
{
	return is_called(type, secret_types, ARRAY_SIZE(secret_types));
}

/*
 * A pointer cannot leak, since a trace shows only a serial number for it. A signed integer is a
 * count or an error.
 */
static bool can_hold_secret(Dwarf_Die *type)
{
	Dwarf_Die bare;
	int tag = die_peel_type(type, &bare);

	if (tag == DW_TAG_base_type)
		return die_number(&bare, DW_AT_encoding, 0) == DW_ATE_unsigned &&
		       die_size(&bare) >= LEAST_SECRET_BYTES;
	return tag == DW_TAG_array_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

/* A function from BTF has no unit of its own, and its source path is its description. */
static const char *source_of(Dwarf_Die *function)
{
	Dwarf_Attribute storage;
	Dwarf_Die unit;

	return dwarf_formstring(dwarf_attr(function, DW_AT_description, &storage)) ?:
		       dwarf_diename(dwarf_diecu(function, &unit, NULL, NULL));
}

static bool is_crypto(Dwarf_Die *owner)
{
	const char *source;

	if (dwarf_tag(owner) != DW_TAG_subprogram)
		return is_called(owner, crypto_owners, ARRAY_SIZE(crypto_owners));
	source = source_of(owner);
	/* Without DWARF the file may be unknown, and so may be one of these. */
	if (!source || has_suffix(source, "/"))
		return true;
	/* Match only the file and its directory: those above the kernel tree can have any name. */
	return matches(crypto_owners, dwarf_diename(owner)) ||
	       matches(crypto_owners, path_base(source)) ||
	       matches(crypto_owners, path_base(path_dir(source)));
}

/* @owner is the type that has the member @name, or the function that has the variable @name. */
bool is_secret(const char *name, Dwarf_Die *type, Dwarf_Die *owner)
{
	const char *stem;

	if (is_secret_type(type))
		return true;
	if (!name || !can_hold_secret(type))
		return false;
	stem = stem_of(name);
	return matches(secret_names, stem) ||
	       (has_suffix(stem, "key") && (matches(secret_keys, stem) || is_crypto(owner)));
}
