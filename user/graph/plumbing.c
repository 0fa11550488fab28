// SPDX-License-Identifier: GPL-2.0-only
#include "graph/plumbing.h"
#include "util/text.h"

/* The functions through which work is queued, and through which tasks sleep and are woken. */
/* clang-format off */
static const char *const plumbing[] = {
	"*queue_work*", "*queue_delayed_work*", "*mod_delayed_work*", "insert_work", "kick_pool",
	"*mod_timer*", "*add_timer*", "timer_reduce", "enqueue_timer", "*hrtimer_start*",
	"enqueue_hrtimer", "hrtimer_sleeper_start_expires", "debug_activate",
	"*raise_softirq*", "*tasklet_*schedule*", "*napi_schedule*", "*call_rcu*",
	"*wake_up*", "*wakeup_softirqd", "*wake_function", "pollwake", "__pollwake", "complete",
	"complete_all", "swake_*", "wake_page_function", "folio_wake_bit", "wake_bit_function",
	"folio_wait_bit*", "bit_wait*", "*wait_on_bit*",
	"schedule", "__schedule*", "schedule_*", "io_schedule*", "preempt_schedule*",
	"wait_woken", "do_wait_intr*", "*wait_for_common*", "wait_for_completion*",
	"context_switch", "trace_*", "__traceiter_*", "perf_trace_*",
};
/* clang-format on */

bool is_plumbing(const char *function)
{
	return matches_any(plumbing, ARRAY_SIZE(plumbing), function);
}
