// SPDX-License-Identifier: GPL-2.0-only
/* Gives a CPU the shadow stack of the task that it runs, and notes where a task goes to sleep. */
#include "chains/chain-lookup.h"
#include "chains/fastpath-cache.h"
#include "chains/task-switch.h"
#include "count/active-table.h"

/* Is @own from the pool? A CPU holds its pooled shadows, so they have users; a spare has none. */
static bool kmag_is_pooled(const struct kmag_task_shadow *own)
{
	return own && atomic_read(&own->users);
}

static void kmag_put_shadow(struct kmag_task_shadow *own)
{
	if (kmag_is_pooled(own))
		kmag_shadow_pool_put(own);
}

/* Set up the spare shadow that is not @taken, for @task. */
static struct kmag_task_shadow *kmag_get_spare(struct kmag_chain_cpu *pcpu,
					       const struct kmag_task_shadow *taken,
					       const struct task_struct *task)
{
	struct kmag_task_shadow *spare = &pcpu->spares[taken == pcpu->spares];

	kmag_task_shadow_init(spare, task);
	return spare;
}

/* The current task goes on, but its calls may start or stop being counted. */
static void kmag_keep_task(struct kmag_chain_cpu *pcpu, bool counted)
{
	bool starts = counted && !pcpu->counted;

	if (starts && !kmag_is_pooled(pcpu->running))
		pcpu->running = kmag_shadow_pool_get(pcpu->chains->pool, current) ?: pcpu->running;
	if (!pcpu->running)
		pcpu->running = kmag_get_spare(pcpu, pcpu->previous, current);
	if (starts)
		pcpu->running->shadow.fresh = true;
}

static void kmag_switch_task(struct kmag_chain_cpu *pcpu, const struct task_struct *next,
			     bool counted)
{
	struct kmag_shadow_pool *pool = pcpu->chains->pool;

	kmag_put_shadow(pcpu->previous);
	pcpu->previous = pcpu->running;
	if (!pcpu->counted) {
		/*
		 * The rest of the switch runs on the stack of a task that is not counted. Give it an
		 * empty shadow, to keep its frames out of the chains.
		 */
		if (kmag_is_pooled(pcpu->previous)) {
			kmag_shadow_pool_forget(pool, current);
			kmag_shadow_pool_put(pcpu->previous);
		}
		pcpu->previous = kmag_get_spare(pcpu, NULL, current);
		kmag_shadow_empty(&pcpu->previous->shadow);
	}
	pcpu->running = (counted ? kmag_shadow_pool_get(pool, next) : NULL) ?:
				kmag_get_spare(pcpu, pcpu->previous, next);
}

/*
 * Start the running task's chains, and those of its interrupts, at the root for @comm. Only a task
 * that @counts takes up a name, or any kernel thread, since it may run the scope's softirqs.
 */
static void kmag_set_roots(struct kmag_chain_cpu *pcpu, const struct task_struct *task,
			   union kmag_comm comm, bool counts)
{
	u32 root = kmag_task_root(pcpu->chains->names, comm, counts || task->flags & PF_KTHREAD);
	struct kmag_shadow *shadow = &pcpu->running->shadow;
	int i;

	/* The calls in progress have nodes beneath the old root, so the unwinder adds new ones. */
	shadow->fresh |= shadow->frames->node != root;
	shadow->frames->node = root;
	if (pcpu->previous && !kmag_is_pooled(pcpu->previous) && !pcpu->counted)
		pcpu->previous->shadow.frames->node = root;
	for (i = 0; i < ARRAY_SIZE(pcpu->levels); i++) {
		shadow = &pcpu->levels[i].shadow;
		if (shadow->frames->node != root)
			shadow->newest = shadow->frames;
		shadow->frames->node = root;
	}
}

static __always_inline void kmag_reset_fastpaths(struct kmag_chain_cpu *pcpu)
{
	kmag_fastpath_set_shadow(KMAG_TASK, &pcpu->running->shadow);
	kmag_fastpath_set_shadow(KMAG_SOFTIRQ, NULL);
	kmag_fastpath_set_shadow(KMAG_HARDIRQ, NULL);
}

/**
 * kmag_chains_set_task - tell a CPU's chains which task it runs
 * @chains: the chains, which are counting
 * @cpu: this CPU, or an offline one
 * @task: the current task; or the next one, in a task switch; or NULL if the CPU is offline
 * @contexts: a bit for each enum kmag_context that counts while the task runs
 */
void kmag_chains_set_task(struct kmag_chains *chains, int cpu, const struct task_struct *task,
			  unsigned int contexts)
{
	struct kmag_chain_cpu *pcpu = chains->cpus[cpu];
	bool counted = contexts & BIT(KMAG_TASK);

	/* A task's shadow misses the calls that are not counted, so it must not be used again. */
	if (task && task != current && !(counted && pcpu))
		kmag_shadow_pool_forget(chains->pool, task);
	if (!pcpu)
		return;

	/* Has the CPU had no task since kmag_chains_restart()? */
	if (!pcpu->running) {
		per_cpu(kmag_this_chain_cpu, cpu) = pcpu;
		kmag_fastpath_init(cpu, &chains->tree.buckets, pcpu->counts, pcpu->ring);
	}
	if (!task)
		return;
	if (task == current)
		kmag_keep_task(pcpu, counted);
	else
		kmag_switch_task(pcpu, task, counted);
	if (chains->names)
		kmag_set_roots(pcpu, task, kmag_comm_of(task), contexts);
	pcpu->counted = counted;
	kmag_reset_fastpaths(pcpu);
}

/* The current task is about to get the name @text. The chains are counting. */
void kmag_chains_rename_task(struct kmag_chains *chains, const char *text)
{
	struct kmag_chain_cpu *pcpu = chains->cpus[smp_processor_id()];
	union kmag_comm comm = {};
	int i;

	if (!pcpu || !pcpu->running)
		return;
	for (i = 0; i < sizeof(comm.text) - 1 && text[i]; i++)
		comm.text[i] = text[i];
	kmag_set_roots(pcpu, current, comm, pcpu->counted);
	kmag_reset_fastpaths(pcpu);
}

/* The newest frame of @shadow above the slot @sp that may be alive. */
static __always_inline struct kmag_frame *kmag_newest_intact(struct kmag_shadow *shadow,
							     unsigned long sp)
{
	struct kmag_frame *frame = kmag_shadow_above(shadow, sp);

	while (frame > shadow->frames &&
	       !kmag_frame_is_intact(frame, kmag_slot_peek(frame->slot, sp)))
		frame--;
	return frame;
}

/* The node in which this CPU runs, or KMAG_ROOT if its calls do not count. @sp is a call's slot. */
u32 kmag_chain_running_in(unsigned long sp)
{
	struct kmag_shadow *shadow;

	if (!kmag_is_counting())
		return KMAG_ROOT;
	shadow = kmag_find_shadow(raw_cpu_read(kmag_this_chain_cpu), sp);
	return shadow && !shadow->fresh ? kmag_newest_intact(shadow, sp)->node : KMAG_ROOT;
}

/*
 * Return the node in which the running task leaves the CPU. If it @blocks, note that node for the
 * hand-off of its wake-up. @sp is the slot of the probe's call.
 */
u32 kmag_chain_note_sleep(unsigned long sp, bool blocks)
{
	struct kmag_task_shadow *own;
	struct kmag_frame *frame;

	if (!raw_cpu_read(kmag_active_table[KMAG_TASK]))
		return KMAG_ROOT;
	own = raw_cpu_read(kmag_this_chain_cpu)->running;
	if (!own || !kmag_shadow_covers(&own->shadow, sp))
		return KMAG_ROOT;
	frame = kmag_newest_intact(&own->shadow, sp);
	own->shadow.newest = frame;
	/* Pairs with kmag_shadow_pool_asleep_in(). */
	smp_store_release(&own->asleep_in, blocks ? frame->node : KMAG_ROOT);
	return frame->node;
}

/* Is @node a counted call or beneath one? The unwinder also adds nodes for frames that are not. */
bool kmag_chain_is_in_call(const struct kmag_chains *chains, u32 node)
{
	const struct kmag_link *links = chains->tree.links;

	while (node >= KMAG_FIRST_NODE && READ_ONCE(links[node].flags) & KMAG_LINK_PREEXISTING)
		node = links[node].parent;
	return kmag_node_is_inside(node);
}

/* After kmag_chains_set_task() for a task whose calls count: may it have left a CPU in a call? */
bool kmag_chain_resumes_call(const struct kmag_chains *chains)
{
	struct kmag_task_shadow *own = raw_cpu_read(kmag_this_chain_cpu)->running;
	bool is_unknown = own->may_be_evicted || !kmag_is_pooled(own);

	own->may_be_evicted = false;
	return is_unknown || kmag_chain_is_in_call(chains, own->shadow.newest->node);
}
