// SPDX-License-Identifier: GPL-2.0-only
/* The pool of the tasks' shadow stacks: a set-associative cache, indexed by task. */
#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/sched/task_stack.h>
#include <linux/vmalloc.h>

#include "base/spinlock.h"
#include "chains/chain-tree.h"
#include "chains/shadow-stack.h"

#define KMAG_WAYS 8
#define KMAG_SETS_MIN 128U

struct kmag_pool_set {
	arch_spinlock_t lock;
	unsigned int hand; /* the next way to evict */
	struct kmag_shadow ways[KMAG_WAYS];
};

struct kmag_shadow_pool {
	unsigned int bits;
	struct kmag_pool_set sets[];
};

void kmag_shadow_init(struct kmag_shadow *shadow, unsigned long top, unsigned long size,
		      bool of_task)
{
	shadow->top = top;
	shadow->size = size;
	shadow->frames[0].slot = KMAG_NO_SLOT;
	shadow->newest = shadow->frames;
	shadow->fresh = true;
	shadow->of_task = of_task;
}

void kmag_shadow_init_task(struct kmag_shadow *shadow, const struct task_struct *task)
{
	kmag_shadow_init(shadow, (unsigned long)task_stack_page(task) + THREAD_SIZE, THREAD_SIZE,
			 true);
}

static unsigned int kmag_nr_sets(void)
{
	return max_t(unsigned int, roundup_pow_of_two(4 * num_present_cpus()), KMAG_SETS_MIN);
}

size_t kmag_shadow_pool_bytes(void)
{
	return sizeof(struct kmag_shadow_pool) + kmag_nr_sets() * sizeof(struct kmag_pool_set);
}

struct kmag_shadow_pool *kmag_shadow_pool_create(void)
{
	unsigned int i, nr_sets = kmag_nr_sets();
	struct kmag_shadow_pool *pool = vzalloc(struct_size(pool, sets, nr_sets));

	if (!pool)
		return NULL;
	pool->bits = ilog2(nr_sets);
	for (i = 0; i < nr_sets; i++)
		pool->sets[i].lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	return pool;
}

void kmag_shadow_pool_destroy(struct kmag_shadow_pool *pool)
{
	vfree(pool);
}

/* Take every shadow from its task. No CPU may be using the pool. */
void kmag_shadow_pool_clear(struct kmag_shadow_pool *pool)
{
	unsigned int i;

	for (i = 0; i < KMAG_WAYS << pool->bits; i++)
		pool->sets[i / KMAG_WAYS].ways[i % KMAG_WAYS].task = NULL;
}

static struct kmag_pool_set *kmag_set_of(struct kmag_shadow_pool *pool,
					 const struct task_struct *task)
{
	return &pool->sets[hash_ptr(task, pool->bits)];
}

static struct kmag_shadow *kmag_find_way(struct kmag_pool_set *set, const struct task_struct *task)
{
	int i;

	for (i = 0; i < KMAG_WAYS; i++)
		if (READ_ONCE(set->ways[i].task) == task)
			return &set->ways[i];
	return NULL;
}

/* Returns a free way; or else evicts one that no CPU is using; or else returns NULL. */
static struct kmag_shadow *kmag_take_way(struct kmag_pool_set *set)
{
	struct kmag_shadow *way;
	int i;

	for (way = set->ways; way < set->ways + KMAG_WAYS; way++)
		if (!way->task && !way->users)
			return way;
	for (i = 0; i < KMAG_WAYS; i++) {
		way = &set->ways[set->hand++ % KMAG_WAYS];
		if (!way->users)
			return way;
	}
	return NULL;
}

/*
 * Hold the shadow of a task that is about to run, until kmag_shadow_pool_put(). Returns NULL if
 * all ways of its set are in use.
 */
struct kmag_shadow *kmag_shadow_pool_get(struct kmag_shadow_pool *pool,
					 const struct task_struct *task)
{
	struct kmag_pool_set *set = kmag_set_of(pool, task);
	struct kmag_shadow *shadow;

	kmag_spin_lock(&set->lock);
	shadow = kmag_find_way(set, task);
	if (!shadow) {
		shadow = kmag_take_way(set);
		if (shadow)
			kmag_shadow_init_task(shadow, task);
	}
	if (shadow) {
		WRITE_ONCE(shadow->asleep_in, KMAG_ROOT);
		WRITE_ONCE(shadow->task, task);
		shadow->users++;
	}
	kmag_spin_unlock(&set->lock);
	return shadow;
}

void kmag_shadow_pool_put(struct kmag_shadow_pool *pool, struct kmag_shadow *shadow)
{
	struct kmag_pool_set *set =
		&pool->sets[((void *)shadow - (void *)pool->sets) / sizeof(*set)];

	kmag_spin_lock(&set->lock);
	shadow->users--;
	kmag_spin_unlock(&set->lock);
}

/* Discard the shadow of @task, which has died, or is about to run without being counted. */
void kmag_shadow_pool_forget(struct kmag_shadow_pool *pool, const struct task_struct *task)
{
	struct kmag_pool_set *set = kmag_set_of(pool, task);
	struct kmag_shadow *shadow;

	/* Only the CPU that runs a task gives it a shadow, so a miss needs no lock. */
	if (!kmag_find_way(set, task))
		return;
	kmag_spin_lock(&set->lock);
	shadow = kmag_find_way(set, task);
	if (shadow)
		WRITE_ONCE(shadow->task, NULL);
	kmag_spin_unlock(&set->lock);
}

/* The node in which @task went to sleep, or KMAG_ROOT if that is not known. */
u32 kmag_shadow_pool_asleep_in(struct kmag_shadow_pool *pool, const struct task_struct *task)
{
	struct kmag_pool_set *set = kmag_set_of(pool, task);
	struct kmag_shadow *shadow;
	u32 node;

	kmag_spin_lock(&set->lock);
	shadow = kmag_find_way(set, task);
	node = shadow ? READ_ONCE(shadow->asleep_in) : KMAG_ROOT;
	kmag_spin_unlock(&set->lock);
	return node;
}
