// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <sys/utsname.h>

#include "debuginfo/elf-notes.h"
#include "record/identity.h"
#include "util/intern.h"

/* Returns the build id in a file of ELF notes, or NULL. */
static const char *build_id_in(const char *path)
{
	FILE *file = fopen(path, "re");
	unsigned char notes[4096];
	size_t size;

	if (!file)
		return NULL;
	size = fread(notes, 1, sizeof(notes), file);
	fclose(file);
	return build_id_in_notes((struct bytes){ notes, notes + size });
}

static bool has_other_builds(const struct profile *profile, const struct object *object)
{
	vec_for_each(other, &profile->objects)
		if (other != object && other->name == object->name)
			return true;
	return false;
}

static void identify_kernel(struct object *kernel)
{
	struct utsname uts;

	uname(&uts);
	kernel->release = intern(uts.release);
	kernel->machine = intern(uts.machine);
	kernel->version = intern(uts.version);
	kernel->anchor = intern(KMAG_ANCHOR_NAME);
	kernel->build_id = build_id_in("/sys/kernel/notes");
}

/*
 * Fills in the objects of @profile from the running kernel. A module keeps a build id that it has. It
 * gets none if it has been unloaded, or was loaded more than once during the recording.
 */
void identify_objects(struct profile *profile)
{
	profile_object(profile, intern(VMLINUX), 1);
	vec_for_each(object, &profile->objects) {
		if (object_is_vmlinux(object))
			identify_kernel(object);
		else if (!object->build_id && !has_other_builds(profile, object))
			object->build_id = build_id_in(
				internf("/sys/module/%s/notes/.note.gnu.build-id", object->name));
	}
}

/*
 * Returns the first of @objects whose build id in @expected is not that of the running object,
 * and sets @running_id to the latter. Returns NONE if each matches, or its running build is
 * unknown.
 */
u32 find_build_mismatch(const struct profile *expected, const index_list *objects,
			const char **running_id)
{
	__cleanup(profile_free) struct profile running = {};

	vec_for_each(object, &expected->objects)
		profile_object(&running, object->name, object->generation);
	identify_objects(&running);
	vec_for_each(id, objects) {
		*running_id = running.objects.at[*id].build_id;
		if (*running_id && *running_id != expected->objects.at[*id].build_id)
			return *id;
	}
	return NONE;
}
