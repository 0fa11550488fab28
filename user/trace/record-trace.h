/* SPDX-License-Identifier: GPL-2.0-only */
/* Records the trace that is planned in a session's profile, on this machine or in a guest. */
#ifndef KMAG_TRACE_RECORD_TRACE_H
#define KMAG_TRACE_RECORD_TRACE_H

#include "record/session-vm.h"
#include "trace/capture.h"
#include "trace/make-plan.h"

int record_trace(struct session *session, const struct tracer_setup *wanted,
		 const struct plan_request *request);
int record_trace_in_guest(struct session *session, struct guest *guest,
			  const string_list *guest_options);

#endif
