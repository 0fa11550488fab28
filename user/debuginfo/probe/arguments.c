// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/arguments.h"
#include "debuginfo/probe/expressions.h"
#include "debuginfo/probe/name-lookup.h"
#include "debuginfo/probe/plan-struct.h"
#include "debuginfo/probe/value-types.h"
#include "model/errno-results.h"
#include "util/intern.h"

struct argument_planner {
	struct planner *planner;
	struct probe_scope *scope;
	const struct point *point;
	u32 nr_objects;
};

static const struct {
	const char *structure, *path;
} name_paths[] = {
	{ "block_device", "->bd_disk->disk_name" },
	{ "dentry", "->d_name.name" },
	{ "device", "->kobj.name" },
	{ "file", "->f_path.dentry->d_name.name" },
	{ "filename", "->name" },
	{ "gendisk", "->disk_name" },
	{ "net_device", "->name" },
	{ "path", "->dentry->d_name.name" },
	{ "task_struct", "->comm" },
};

/* Does a system call take a name here? One that it returns, as gethostname() does, is not const. */
static bool is_name_argument(const struct variable *argument)
{
	if (streq(argument->type.name, "const char *"))
		return strstr(argument->name, "name") || strstr(argument->name, "path");
	return streq(argument->type.name, "char *") && strstr(argument->name, "_name");
}

/* Returns the accessors that lead from @argument to its name, or NULL if none is to be captured. */
static const char *name_path(const struct argument_planner *a, const struct variable *argument,
			     Dwarf_Die *type)
{
	Dwarf_Die bare;

	if (streq(a->point->name, NETLINK_ACK) && streq(argument->name, NETLINK_EXTACK))
		return "->_msg";
	if (!a->planner->request->names || die_peel_type(type, &bare) != DW_TAG_pointer_type)
		return NULL;
	if (point_syscall(a->point) && is_name_argument(argument))
		return "";
	if (!die_type(&bare, &bare) || die_peel_type(&bare, &bare) != DW_TAG_structure_type)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(name_paths); i++)
		if (die_is_named(&bare, name_paths[i].structure))
			return name_paths[i].path;
	return NULL;
}

/* The result needs a place too. */
static bool has_room(const struct argument_planner *a)
{
	return a->point->nr_variables + 1 < MAX_VARIABLES;
}

static void add_variable(struct argument_planner *a, struct variable argument)
{
	if (argument.type.class == CLASS_UNSIGNED && strstr(a->point->name, "ioctl") &&
	    (streq(argument.name, "cmd") || streq(argument.name, "arg")))
		argument.type.class = CLASS_HEX;
	planner_add_variable(a->planner, argument);
}

static void add_argument(struct argument_planner *a, Dwarf_Die *die, struct variable argument)
{
	struct planner *planner = a->planner;
	Dwarf_Die type, structure;
	struct variable name;
	const char *path;

	if (planner->request->structure && !argument.absent && a->nr_objects < KMAG_MEMORIES &&
	    points_to_struct(planner, die, &structure)) {
		argument.role = ROLE_OBJECT;
		a->nr_objects++;
	}
	add_variable(a, argument);

	path = !argument.absent && die_type(die, &type) ? name_path(a, &argument, &type) : NULL;
	if (path && has_room(a) && capture_name(planner, &argument, &type, path, &name))
		planner_add_variable(planner, name);
}

/* Finds the function that SYSCALL_DEFINE gives the declared parameters. It is mostly inlined. */
static bool find_syscall_body(const struct argument_planner *a, Dwarf_Die *body)
{
	const char *name = skip_prefix(a->point->name, a->planner->file->arch->syscall_prefix);
	Dwarf_Die unit;

	if (!name || !a->planner->file->dwarf ||
	    !dwarf_diecu(&a->scope->function, &unit, NULL, NULL))
		return false;
	name = internf(SYSCALL_BODY "%s", name);
	for_each_child(die, &unit) {
		/* A copy lists the parameters that it uses, in any order. */
		if (dwarf_tag(&die) == DW_TAG_subprogram &&
		    !dwarf_hasattr(&die, DW_AT_abstract_origin) && die_is_named(&die, name)) {
			*body = die;
			return true;
		}
	}
	return false;
}

/* A system call's entry point gets only a struct pt_regs, which holds the user's registers. */
static struct variable capture_from_regs(struct argument_planner *a, Dwarf_Die *die, u32 index)
{
	const struct arch *arch = a->planner->file->arch;
	struct fetch_operand operand = { .first_op = a->planner->trace->ops.nr,
					 .in_memory = true,
					 .bit_offset = 8 * arch->syscall_offsets[index] };

	emit_op(a->planner, KMAG_OP_REGISTER, arch->argument_registers[0]);
	return capture_operand(a->planner, a->scope, die, &operand);
}

/* @declaration is as "const char * name". A type that BTF lacks is shown as the whole register. */
static void add_declared(struct argument_planner *a, const char *declaration, u32 index)
{
	const char *name = strrchr(declaration, ' ') + 1;
	const char *type = trimmed(declaration, name - declaration);
	const struct arch *arch = a->planner->file->arch;
	struct planner *planner = a->planner;
	struct variable argument = { intern(name), .type = { type, CLASS_HEX, 64 },
				     .first_op = planner->trace->ops.nr };
	Dwarf_Die die;

	if (strchr(type, '*'))
		argument.type.class = CLASS_POINTER;
	else if (find_type(planner, a->scope, type, &die))
		describe_type(planner, &die, name, &argument.type);
	emit_op(planner, KMAG_OP_REGISTER, arch->argument_registers[0]);
	emit_op(planner, KMAG_OP_ADD, arch->syscall_offsets[index]);
	emit_op(planner, KMAG_OP_LOAD, argument.type.bits / 8);
	argument.nr_ops = planner->trace->ops.nr - argument.first_op;
	add_variable(a, argument);
	if (planner->request->names && is_name_argument(&argument)) {
		argument.role = ROLE_NAME;
		argument.type.class = CLASS_STRING;
		planner_add_variable(planner, argument);
	}
}

/* BTF lacks the bodies of system calls, but a running kernel describes them for its own tracing. */
static bool add_declared_arguments(struct argument_planner *a)
{
	const char *name = skip_prefix(a->point->name, a->planner->file->arch->syscall_prefix);
	const struct probe_request *request = a->planner->request;
	__autofree string_list declarations = {};

	if (!name || !request->read_syscall || !request->read_syscall(name, &declarations))
		return false;
	for (u32 i = 0; i < MIN(declarations.nr, SYSCALL_ARGUMENTS); i++)
		add_declared(a, declarations.at[i], i);
	return true;
}

/* Adds the arguments of @scope's function to the latest point. */
void add_arguments(struct planner *planner, struct probe_scope *scope)
{
	const struct trace *trace = planner->trace;
	struct argument_planner a = { planner, scope, &trace->points.at[trace->points.nr - 1] };
	Dwarf_Die function = scope->function;
	bool is_syscall = find_syscall_body(&a, &function);
	u32 nr = 0;

	if (!is_syscall && add_declared_arguments(&a))
		return;
	for_each_child(die, &function) {
		if (dwarf_tag(&die) != DW_TAG_formal_parameter || !has_room(&a))
			continue;
		/* A system call that takes no argument has this parameter. */
		if (point_syscall(a.point) && die_is_named(&die, "__unused"))
			continue;
		if (!is_syscall)
			add_argument(&a, &die, capture_variable(planner, scope, &die));
		else if (nr < SYSCALL_ARGUMENTS)
			add_argument(&a, &die, capture_from_regs(&a, &die, nr++));
	}
}
