// SPDX-License-Identifier: GPL-2.0-only
/* The pool of the tasks' shadow stacks: a set-associative cache, indexed by task. */
#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/vmalloc.h>

#include "base/spinlock.h"
#include "chains/chain-tree.h"
#include "chains/shadow-pool.h"

#define KMAG_WAYS 8
#define KMAG_SETS_MIN 128U

struct kmag_pool_set {
	/* The owner of each way, or NULL. They share a cache line, and are searched without the lock. */
	const struct task_struct *tasks[KMAG_WAYS];
	struct kmag_spinlock lock; /* to change an owner, or to take a hold */
	unsigned int hand; /* the next way to evict */
	bool has_evicted_calls;
	struct kmag_task_shadow ways[KMAG_WAYS];
} ____cacheline_aligned;

struct kmag_shadow_pool {
	unsigned int bits;
	struct kmag_pool_set sets[];
};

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
	unsigned int nr_sets = kmag_nr_sets();
	struct kmag_shadow_pool *pool = vzalloc(struct_size(pool, sets, nr_sets));

	if (!pool)
		return NULL;
	pool->bits = ilog2(nr_sets);
	return pool;
}

void kmag_shadow_pool_destroy(struct kmag_shadow_pool *pool)
{
	vfree(pool);
}

/* Take every shadow from its task, and drop all holds. No CPU may be using the pool. */
void kmag_shadow_pool_clear(struct kmag_shadow_pool *pool)
{
	struct kmag_pool_set *set;
	int way;

	for (set = pool->sets; set < pool->sets + BIT(pool->bits); set++) {
		set->has_evicted_calls = false;
		for (way = 0; way < KMAG_WAYS; way++) {
			set->tasks[way] = NULL;
			atomic_set(&set->ways[way].users, 0);
		}
	}
}

static struct kmag_pool_set *kmag_set_of(struct kmag_shadow_pool *pool,
					 const struct task_struct *task)
{
	return &pool->sets[hash_ptr(task, pool->bits)];
}

static int kmag_find_way(struct kmag_pool_set *set, const struct task_struct *task)
{
	int way;

	for (way = 0; way < KMAG_WAYS; way++)
		if (READ_ONCE(set->tasks[way]) == task)
			return way;
	return -1;
}

static bool kmag_way_is_unused(struct kmag_pool_set *set, int way)
{
	/* Pairs with kmag_shadow_pool_put(). */
	return !atomic_read_acquire(&set->ways[way].users);
}

/* Give @task a free way, or else one that no CPU is using. Returns -1 if there is none. */
static noinline int kmag_take_way(struct kmag_pool_set *set, const struct task_struct *task)
{
	int i, way;

	for (way = 0; way < KMAG_WAYS; way++)
		if (!set->tasks[way] && kmag_way_is_unused(set, way))
			goto found;
	for (i = 0; i < KMAG_WAYS; i++) {
		way = set->hand++ % KMAG_WAYS;
		if (!kmag_way_is_unused(set, way))
			continue;
		set->has_evicted_calls |= set->ways[way].shadow.newest->node >= KMAG_FIRST_NODE;
		goto found;
	}
	return -1;

found:
	kmag_task_shadow_init(&set->ways[way], task);
	set->ways[way].may_be_evicted = set->has_evicted_calls;
	WRITE_ONCE(set->ways[way].asleep_in, KMAG_ROOT);
	/* Pairs with kmag_shadow_pool_asleep_in(), which must not see the last owner's node. */
	smp_store_release(&set->tasks[way], task);
	return way;
}

/*
 * Hold the shadow of a task that is about to run, until kmag_shadow_pool_put(). Returns NULL if
 * all ways of its set are in use.
 */
struct kmag_task_shadow *kmag_shadow_pool_get(struct kmag_shadow_pool *pool,
					      const struct task_struct *task)
{
	struct kmag_pool_set *set = kmag_set_of(pool, task);
	struct kmag_task_shadow *own = NULL;
	int way;

	kmag_spin_lock(&set->lock);
	way = kmag_find_way(set, task);
	if (way < 0)
		way = kmag_take_way(set, task);
	if (way >= 0) {
		own = &set->ways[way];
		WRITE_ONCE(own->asleep_in, KMAG_ROOT);
		atomic_inc(&own->users);
	}
	kmag_spin_unlock(&set->lock);
	return own;
}

/* Discard the shadow of @task, which has died, or whose calls are not counted. */
void kmag_shadow_pool_forget(struct kmag_shadow_pool *pool, const struct task_struct *task)
{
	struct kmag_pool_set *set = kmag_set_of(pool, task);
	int way = kmag_find_way(set, task);

	/* Only the CPU that runs a task gives it a shadow, so a miss needs no lock. */
	if (way < 0)
		return;
	kmag_spin_lock(&set->lock);
	if (set->tasks[way] == task)
		WRITE_ONCE(set->tasks[way], NULL);
	kmag_spin_unlock(&set->lock);
}

/* The node in which @task went to sleep, or KMAG_ROOT if that is not known. */
u32 kmag_shadow_pool_asleep_in(struct kmag_shadow_pool *pool, const struct task_struct *task)
{
	struct kmag_pool_set *set = kmag_set_of(pool, task);
	int way = kmag_find_way(set, task);
	u32 node;

	if (way < 0)
		return KMAG_ROOT;
	/* Pairs with kmag_take_way(). */
	smp_rmb();
	/*
	 * The way may be evicted meanwhile. Pairs with kmag_chain_note_sleep(), so that a node
	 * of the new owner comes with the new owner's name in @tasks.
	 */
	node = smp_load_acquire(&set->ways[way].asleep_in);
	return READ_ONCE(set->tasks[way]) == task ? node : KMAG_ROOT;
}
