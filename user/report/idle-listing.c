// SPDX-License-Identifier: GPL-2.0-only
#include "report/coverage-load.h"
#include "report/idle-listing.h"
#include "util/error.h"
#include "util/intern.h"

struct wanted_idle {
	const struct selection *selection;
	string_list globs;
};

/* Does @glob match a function that ran, or one that is inlined around a call in such a function? */
static bool is_recorded(const struct profile *profile, const bool *ran, const char *glob)
{
	for (u32 i = 0; i < profile->functions.nr; i++)
		if (ran[i] &&
		    one_pattern_matches(glob,
					profile_function_id(profile, &profile->functions.at[i])))
			return true;
	vec_for_each(site, &profile->sites)
		for (u32 i = 1; ran[site->function] && i < site->nr_frames; i++)
			if (one_pattern_matches(
				    glob,
				    frame_function_id(&profile->frames.at[site->first_frame + i])))
				return true;
	return false;
}

static string_list unrecorded_globs(const struct profile *profile, const string_list *globs)
{
	__autofree bool *ran = xcalloc(profile->functions.nr, sizeof(*ran));
	string_list rest = {};

	vec_for_each(pair, &profile->pairs)
		ran[pair->callee] = ran[profile->sites.at[pair->site].function] = true;
	vec_for_each(glob, globs)
		if (!is_recorded(profile, ran, *glob))
			vec_push(&rest, *glob);
	return rest;
}

static bool wants_idle(const void *context, struct function_id function)
{
	const struct wanted_idle *wanted = context;

	return function_id_matches(&wanted->globs, function) &&
	       selection_has_function(wanted->selection, function);
}

/*
 * As recording_select(), but first looks in the debug files for each of @globs that matches nothing
 * that ran. @idle starts zeroed, and gets those functions.
 */
int select_with_idle(struct coverage *idle, struct loaded_recording *recording,
		     const struct load_options *options, u32 flags, const string_list *globs)
{
	__autofree string_list rest = unrecorded_globs(&recording->profile, globs);
	struct wanted_idle wanted = { &options->selection, rest };
	int err;

	if (rest.nr && !options->symmap) {
		survey_profile(&idle->survey, &recording->profile,
			       &(struct survey_request){ &options->debug,
							 &options->selection.modules,
							 .wants = wants_idle, .context = &wanted });
		resolve_surveyed(&idle->survey, &recording->profile, &options->debug);
	}
	if (!idle->survey.copies.nr)
		return recording_select(recording, options, flags);

	/* The selection may well have no calls, and its debug files were found. */
	err = recording_select(recording, options, flags & ~LOAD_NEEDS_LINES);
	if (err && err != ERR_EMPTY)
		return err;
	coverage_judge(idle, &recording->view, &select_all);
	return 0;
}

static struct listing *listing_for(listing_list *listings, const struct covered_function *function)
{
	vec_for_each(listing, listings)
		if (listing->name == function->name &&
		    listing->defined.file == function->defined.file)
			return listing;
	vec_push(listings, { function->name, function->defined });
	return &listings->at[listings->nr - 1];
}

/* Gives each function of @idle its verdict, and a listing even if it makes no call. */
void add_idle_listings(listing_list *listings, const struct coverage *idle)
{
	vec_for_each(function, &idle->functions) {
		const char *why = cover_note(idle, function);

		listing_for(listings, function)->verdict = function->status == COVER_MISSED ?
								   "never ran" :
							   why ? internf("no count (%s)", why) :
								 NULL;
	}
}
