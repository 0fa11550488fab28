// SPDX-License-Identifier: GPL-2.0-only
/* Tests the cache of names, against a stand-in for /dev/kmag. */
#include "unit.h"

#include <stdio.h>
#include <sys/ioctl.h>

#include "trace/addresses.h"

#define MODULE_TEXT 0xffffffffc0001000ULL
#define LOADED_NS 100
#define NOW_NS 200

static int nr_requests;

/* Answers as if a module had been loaded at LOADED_NS, in the place of another. */
int ioctl(int fd, unsigned long command, ...)
{
	struct kmag_name_request *request;
	bool is_later;
	va_list args;

	va_start(args, command);
	request = va_arg(args, struct kmag_name_request *);
	va_end(args);

	nr_requests++;
	is_later = request->ns >= LOADED_NS;
	snprintf(request->text, sizeof(request->text), "%s", is_later ? "later" : "");
	request->since = is_later ? LOADED_NS : 0;
	request->ns = is_later ? NOW_NS : LOADED_NS - 1;
	return 0;
}

static void an_older_event_gets_no_later_name(void **state)
{
	const struct value_type pointer = { "void *", CLASS_POINTER, 64 };
	struct address_cache cache = {};

	assert_string_equal(addresses_value(&cache, &pointer, MODULE_TEXT, 150).text, "later");
	assert_string_equal(addresses_value(&cache, &pointer, MODULE_TEXT, 100).text, "later");
	assert_int_equal(nr_requests, 1);
	assert_int_equal(addresses_value(&cache, &pointer, MODULE_TEXT, 99).kind, VALUE_OBJECT);
	assert_string_equal(addresses_value(&cache, &pointer, MODULE_TEXT, 160).text, "later");
	addresses_free(&cache);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(an_older_event_gets_no_later_name) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
