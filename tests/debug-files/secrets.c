// SPDX-License-Identifier: GPL-2.0-only
/* A stand-in for a module, with secrets and with names that only resemble them. */
typedef unsigned long long u64;

struct ptrauth_key {
	unsigned long lo, hi;
};

struct static_key {
	int enabled;
};

struct toy_cipher {
	unsigned int key, rounds;
};

struct thing {
	int state;
	unsigned long stack_canary;
	struct {
		struct ptrauth_key apia;
		unsigned int faults;
	} thread;
	struct {
		long long counter;
	} net_cookie;
	unsigned int hash_seed;
	u64 session_key;
	struct toy_cipher cipher;

	unsigned long key;
	unsigned int key_len, cookie_len;
	_Bool has_secret;
	struct static_key branch_key;

	union {
		unsigned long address;
		struct {
			unsigned int low, high;
		};
	};
	union {
		void *slots[1];
		struct {
			unsigned int slot_low, slot_high;
		};
	};
};

volatile u64 sink;

void use_thing(struct thing *thing, unsigned long key, u64 secret);
u64 get_random_u64(void);

void use_thing(struct thing *thing, unsigned long key, u64 secret)
{
	sink = thing->stack_canary + key + secret;
}

u64 get_random_u64(void)
{
	return sink;
}
