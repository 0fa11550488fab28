// SPDX-License-Identifier: GPL-2.0-only
/* Known hand-offs: one of each kind, each of which wakes the task that made it. */
#include <linux/etherdevice.h>
#include <linux/interrupt.h>
#include <linux/netdevice.h>
#include <linux/workqueue.h>

#include "fixture.h"

static DECLARE_COMPLETION(done);

static KNOWN void queued_work(struct work_struct *work)
{
	complete(&done);
	NO_TAIL_CALL();
}

static KNOWN void queued_late_work(struct work_struct *work)
{
	complete(&done);
	NO_TAIL_CALL();
}

static KNOWN void queued_timer(struct timer_list *timer)
{
	complete(&done);
	NO_TAIL_CALL();
}

static KNOWN void queued_tasklet(struct tasklet_struct *tasklet)
{
	complete(&done);
}

static KNOWN void queued_rcu(struct rcu_head *head)
{
	complete(&done);
}

static KNOWN int queued_poll(struct napi_struct *napi, int budget)
{
	napi_complete(napi);
	complete(&done);
	return 0;
}

static DECLARE_WORK(work, queued_work);
static DECLARE_DELAYED_WORK(late_work, queued_late_work);
static DEFINE_TIMER(timer, queued_timer);
static DECLARE_TASKLET(tasklet, queued_tasklet);
static struct rcu_head rcu;

static KNOWN void queue_waits(void)
{
	wait_for_completion(&done);
	NO_TAIL_CALL();
}

static KNOWN void queue_each(struct napi_struct *napi)
{
	schedule_work(&work);
	queue_waits();
	schedule_delayed_work(&late_work, 10);
	queue_waits();
	mod_timer(&timer, jiffies + 10);
	queue_waits();
	tasklet_schedule(&tasklet);
	queue_waits();
	call_rcu(&rcu, queued_rcu);
	queue_waits();
	local_bh_disable();
	napi_schedule(napi);
	local_bh_enable();
	queue_waits();
	NO_TAIL_CALL();
}

int run_queues(const struct fixture_args *args)
{
	struct net_device *dev = alloc_etherdev(sizeof(struct napi_struct));
	struct napi_struct *napi;
	unsigned long i;

	if (!dev)
		return -ENOMEM;
	napi = netdev_priv(dev);
	netif_napi_add(dev, napi, queued_poll);
	napi_enable(napi);
	for (i = 0; i < args->count; i++)
		queue_each(napi);
	napi_disable(napi);
	free_netdev(dev);

	/* The queued functions may not have returned yet. */
	flush_work(&work);
	flush_delayed_work(&late_work);
	timer_delete_sync(&timer);
	tasklet_kill(&tasklet);
	rcu_barrier();
	return 0;
}
