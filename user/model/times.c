// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "model/times.h"
#include "util/intern.h"

/* From this many samples on, an estimate is shown with as many digits as a measured time. */
#define MANY_SAMPLES 10000

void times_free(struct times *times)
{
	vec_free(&times->cpu);
	vec_free(&times->waits);
	*times = (struct times){};
}

/* The sum of all nanoseconds. Readers and merges keep it below 2^63, so no partial sum overflows. */
u64 times_checksum(const struct times *times)
{
	u64 ns = 0;

	vec_for_each(cpu_time, &times->cpu)
		ns += cpu_time->time.ns;
	vec_for_each(wait, &times->waits)
		ns += wait->blocked_ns + wait->runnable_ns;
	for (int owner = 0; owner < KMAG_NR_ACCOUNTS; owner++)
		ns += account_total(&times->accounts[owner]).ns;
	return ns;
}

/* The time is exact, since the samples only divide it. */
struct estimate account_total(const struct account *account)
{
	struct estimate total = {};

	for (int part = 0; part < KMAG_NR_TIME_PARTS; part++)
		estimate_add(&total, account->parts[part]);
	return total;
}

/* The account that adds up to the wall time of the command or process, or NULL if there is none. */
const struct account *wall_account(const struct times *times)
{
	const struct account *account = &times->accounts[KMAG_ACCOUNT_MAIN];

	return account_total(account).ns ? account : NULL;
}

/* The digits that @samples justify: N samples have an error of about the square root of N. */
static int significant_digits(u64 samples)
{
	return samples < FEW_SAMPLES ? 1 : samples < MANY_SAMPLES ? 2 : 3;
}

static double round_to_digits(double value, int digits)
{
	double unit = value > 0 ? pow(10, floor(log10(value)) + 1 - digits) : 1;

	return round(value / unit) * unit;
}

/* Return "2.53 ms" for a measured time, and "~2.5 ms" or "~3 ms" for an estimate. */
const char *estimate_text(struct estimate time)
{
	double ns = round_to_digits((double)time.ns, significant_digits(time.samples));

	if (!time.samples)
		return intern(latency_text(time.ns).text);
	return internf("~%s", format_time((u64)ns, TIME_ROUNDED).text);
}

/* Return "12.5%" for a measured time, and "~12%" or "~10%" for an estimate. */
const char *share_text(struct estimate time, u64 total_ns)
{
	double percent = 100 * (double)time.ns / (double)MAX(total_ns, 1);

	if (!time.samples)
		return internf("%.1f%%", percent);
	if (percent < 0.1)
		return "<0.1%";
	return internf("~%g%%", round_to_digits(percent, significant_digits(time.samples)));
}

/* Return "blocked 1.20 s, kernel ~30 ms, user ~2 ms (2 samples)", the largest part first. */
const char *account_text(const struct account *account)
{
	struct account left = *account;
	__autofree string_list phrases = {};

	for (;;) {
		struct estimate *most = left.parts;

		for (int part = 0; part < KMAG_NR_TIME_PARTS; part++)
			most = left.parts[part].ns > most->ns ? &left.parts[part] : most;
		if (!most->ns)
			return join(&phrases, ", ");
		vec_push(&phrases, internf("%s %s%s",
					   most == &left.parts[KMAG_TIME_UNSAMPLED] ?
						   "on a CPU" :
						   kmag_time_part_name(most - left.parts),
					   estimate_text(*most),
					   most->samples && most->samples < FEW_SAMPLES ?
						   internf(" (%" PRIu64 " sample%s)", most->samples,
							   plural(most->samples)) :
						   ""));
		most->ns = 0;
	}
}
