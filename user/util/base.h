/* SPDX-License-Identifier: GPL-2.0-only */
/* Integer types, allocators that cannot fail, growing arrays and string helpers. */
#ifndef KMAG_UTIL_BASE_H
#define KMAG_UTIL_BASE_H

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t s64;

/* An array index that refers to no item. */
#define NONE UINT32_MAX

#define NSEC_PER_SEC 1000000000ULL
#define NSEC_PER_MSEC 1000000ULL

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CMP(a, b) (((a) > (b)) - ((a) < (b)))
#define BIT(n) (1U << (n))

#define __printf(fmt, args) __attribute__((format(printf, fmt, args)))

/* Scope guards: call @release with the variable's address when the variable goes out of scope. */
#define __cleanup(release) __attribute__((cleanup(release)))
#define __autofree __cleanup(free_pointer_at) /* for a pointer from malloc(), or a VEC */

/* For __autofree. It works for a VEC too, whose first member is the pointer to its items. */
static inline void free_pointer_at(void *variable)
{
	void *pointer;

	memcpy(&pointer, variable, sizeof(pointer));
	free(pointer);
}

/* Logs "out of memory" and exits. The allocators below call it, so they never return NULL. */
_Noreturn void out_of_memory(void);

void *xcalloc(size_t nr, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *old, size_t nr, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xvasprintf(const char *fmt, va_list args) __printf(1, 0) __attribute__((returns_nonnull));
char *xasprintf(const char *fmt, ...) __printf(1, 2) __attribute__((returns_nonnull));

/* A growing array. A zeroed VEC is empty. vec_push() may move the items. */
#define VEC(type)             \
	struct {              \
		type *at;     \
		u32 nr, room; \
	}

void *vec_grow(void *items, u32 *room, size_t size) __attribute__((returns_nonnull));

#define vec_push(vec, ...)                                                              \
	do {                                                                            \
		typeof(*(vec)->at) pushed_ = __VA_ARGS__;                               \
		if (!(vec)->at || (vec)->nr == (vec)->room)                             \
			(vec)->at = vec_grow((vec)->at, &(vec)->room, sizeof(pushed_)); \
		(vec)->at[(vec)->nr++] = pushed_;                                       \
	} while (0)

/* Appends zeroed items until there are at least @least. */
#define vec_extend(vec, least)                                    \
	do {                                                      \
		while ((vec)->nr < (least))                       \
			vec_push(vec, (typeof(*(vec)->at)){ 0 }); \
	} while (0)

#define vec_for_each(item, vec)                                                                \
	for (typeof(*(vec)->at) *(item) = (vec)->at; (item) && (item) < (vec)->at + (vec)->nr; \
	     (item)++)

#define vec_sort(vec, cmp)                                                    \
	do {                                                                  \
		if ((vec)->nr > 1)                                            \
			qsort((vec)->at, (vec)->nr, sizeof(*(vec)->at), cmp); \
	} while (0)

#define vec_sort_with(vec, cmp, context)                                                 \
	do {                                                                             \
		if ((vec)->nr > 1)                                                       \
			qsort_r((vec)->at, (vec)->nr, sizeof(*(vec)->at), cmp, context); \
	} while (0)

/*
 * Binary search: the first @index below @nr for which @is_before is false, or else @nr. The
 * expression @is_before must hold for all smaller indices.
 */
#define partition_point(index, nr, is_before)                  \
	({                                                     \
		u32 low_ = 0, high_ = (nr);                    \
		while (low_ < high_) {                         \
			u32 index = low_ + (high_ - low_) / 2; \
			if (is_before)                         \
				low_ = index + 1;              \
			else                                   \
				high_ = index;                 \
		}                                              \
		low_;                                          \
	})

#define vec_free(vec)                           \
	do {                                    \
		free((vec)->at);                \
		memset(vec, 0, sizeof(*(vec))); \
	} while (0)

typedef VEC(u32) index_list;
typedef VEC(const char *) string_list;

static inline u64 distance(u64 a, u64 b)
{
	return a > b ? a - b : b - a;
}

static inline bool streq(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static inline int u64_cmp(const void *left, const void *right)
{
	return CMP(*(const u64 *)left, *(const u64 *)right);
}

/* As strcmp(), but accepts NULL, which sorts first. */
static inline int strcmp_null(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : CMP(!!a, !!b);
}

/* Returns what follows @prefix, or NULL if @text does not start with it. */
static inline const char *skip_prefix(const char *text, const char *prefix)
{
	size_t len = strlen(prefix);

	return strncmp(text, prefix, len) == 0 ? text + len : NULL;
}

static inline bool has_suffix(const char *text, const char *suffix)
{
	size_t len = strlen(text), suffix_len = strlen(suffix);

	return len >= suffix_len && streq(text + len - suffix_len, suffix);
}

#endif
