// SPDX-License-Identifier: GPL-2.0-only
#include "render/text/top-screen.h"
#include "util/error.h"
#include "util/text.h"

#ifdef HAVE_NCURSESW
#include <curses.h>
#include <locale.h>

#define HEADER_LINES 3
#define KEY_ESCAPE 27

static struct {
	SCREEN *terminal;
	u32 chosen; /* a recorded edge to the highlighted function; NONE for the top row */
	int first; /* the row at the top of the list */
	bool searching;
	bool paused;
} screen = { .chosen = NONE };

int screen_open(FILE *out)
{
	setlocale(LC_CTYPE, "");
	screen.terminal = newterm(NULL, out, stdin);
	if (!screen.terminal)
		return fail("this terminal's type is unknown; set TERM, or use --batch");
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	set_escdelay(50);
	curs_set(0);
	return 0;
}

void screen_close(void)
{
	if (!screen.terminal)
		return;
	endwin();
	delscreen(screen.terminal);
	screen.terminal = NULL;
}

bool screen_is_paused(void)
{
	return screen.paused;
}

/* Write a text that is padded or cut to @width. */
static __printf(5, 6) void put(int y, int x, int width, attr_t style, const char *fmt, ...)
{
	char text[512];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	attrset(style);
	mvprintw(y, x, "%-*.*s", width, width, text);
}

static int pane_lines(void)
{
	return LINES >= 14 ? LINES / 3 : 0;
}

static int list_lines(void)
{
	return MAX(LINES - HEADER_LINES - pane_lines() - 1, 1);
}

static int chosen_row(const struct rates *rates)
{
	u32 node = screen.chosen == NONE ? NONE : rates_callee(rates, screen.chosen);

	vec_for_each(id, &rates->rows)
		if (*id == node)
			return id - rates->rows.at;
	return 0;
}

static void draw_list(const struct rates *rates, int chosen)
{
	int width = MAX(COLS - 50, 20);

	put(2, 0, COLS, A_BOLD | A_UNDERLINE, "%13s %15s  %-*s %s", "calls/s", "total", width,
	    "function", "module");
	screen.first = MAX(MIN(screen.first, chosen), chosen - list_lines() + 1);
	for (int y = 0, row = screen.first; y < list_lines() && row < (int)rates->rows.nr;
	     y++, row++) {
		u32 id = rates->rows.at[row];
		const struct node *node = &rates->recent.nodes.at[id];

		put(HEADER_LINES + y, 0, COLS, row == chosen ? A_REVERSE : A_NORMAL,
		    "%13s %15s  %-*s %s", grouped(rates_per_second(rates, node->calls)).text,
		    grouped(rates->totals[id]).text, width, node->name, node->module ?: "");
	}
}

static const struct node *other_end(const struct rates *rates, const struct graph_edge *edge,
				    bool callers)
{
	return &rates->recent.nodes.at[callers ? edge->from : edge->to];
}

/* Repair needs the code of the functions at both ends. */
static const char *repair_state(const struct rates *rates, const struct node *node, bool callers)
{
	bool is_repaired = node->resolved;

	vec_for_each(edge, callers ? &node->in : &node->out)
		is_repaired &= other_end(rates, *edge, callers)->resolved;
	if (is_repaired)
		return NULL;
	return rates->missing_debug ? "not repaired: no debug file" :
				      "not repaired yet: reading debug files";
}

static void draw_neighbours(const struct rates *rates, const struct node *node, bool callers)
{
	int top = LINES - 1 - pane_lines(), x = callers ? 0 : COLS / 2, width = COLS / 2 - 1,
	    y = top;
	const char *state = repair_state(rates, node, callers);

	put(y++, x, width, A_BOLD | A_UNDERLINE, "%s of %s", callers ? "Callers" : "Callees",
	    node->name);
	if (state)
		put(y++, x, width, A_NORMAL, "%s", state);
	vec_for_each(item, callers ? &node->in : &node->out) {
		const struct graph_edge *edge = *item;
		const char *kinds = kinds_text(edge->kinds & ~(EDGE_INDIRECT | EDGE_STATIC));

		if (edge->kinds & EDGE_UNPROVEN || y == top + pane_lines())
			continue;
		put(y++, x, width, A_NORMAL, "%11s/s  %s%s%s%s",
		    edge->calls ? grouped(rates_per_second(rates, edge->calls)).text : "?",
		    other_end(rates, edge, callers)->name, kinds ? " [" : "", kinds ?: "",
		    kinds ? "]" : "");
	}
}

void screen_draw(const struct rates *rates)
{
	int chosen = chosen_row(rates);
	char summary[200];

	erase();
	put(0, 0, COLS, A_BOLD, "kmag top: %s%s", rates->profile.scope,
	    screen.paused ? " (paused)" : "");
	put(1, 0, COLS, A_NORMAL, "%s", rates_summary(rates, summary, sizeof(summary)));
	draw_list(rates, chosen);
	if (rates->rows.nr && pane_lines()) {
		draw_neighbours(rates, &rates->recent.nodes.at[rates->rows.at[chosen]], true);
		draw_neighbours(rates, &rates->recent.nodes.at[rates->rows.at[chosen]], false);
	} else if (!rates->rows.nr) {
		put(HEADER_LINES, 0, COLS, A_NORMAL,
		    *rates->search ? "  nothing matches" : "  no calls yet");
	}

	if (screen.searching)
		put(LINES - 1, 0, COLS, A_REVERSE, "filter: %s_   (Enter keeps it, Esc clears it)",
		    rates->search);
	else
		put(LINES - 1, 0, COLS, A_REVERSE,
		    "q quit  Up/Down move  Space pause  s sort: %s  / filter%s%s",
		    rates_order_names[rates->order], *rates->search ? ": " : "", rates->search);
	refresh();
}

static void edit_search(struct rates *rates, int key)
{
	size_t len = strlen(rates->search);

	if (key == KEY_ESCAPE)
		len = 0;
	else if (key == KEY_BACKSPACE || key == '\b' || key == 0x7f)
		len -= len > 0;
	else if (key > ' ' && key < 0x7f && len + 1 < sizeof(rates->search))
		rates->search[len++] = key;
	rates->search[len] = '\0';
	screen.searching &= key != KEY_ESCAPE && key != '\n' && key != KEY_ENTER;
}

static void move_by(const struct rates *rates, int step)
{
	int row = MIN(chosen_row(rates) + step, (int)rates->rows.nr - 1);

	if (rates->rows.nr)
		screen.chosen = rates->edge_to[rates->rows.at[MAX(row, 0)]];
}

static void obey(struct rates *rates, int key)
{
	if (screen.searching || key == KEY_ESCAPE)
		edit_search(rates, key);
	else if (key == '/')
		screen.searching = true;
	else if (key == 's')
		rates->order = (rates->order + 1) % NR_RATES_ORDERS;
	else if (key == ' ')
		screen.paused = !screen.paused;
	else if (key == KEY_DOWN || key == 'j')
		move_by(rates, 1);
	else if (key == KEY_UP || key == 'k')
		move_by(rates, -1);
	else if (key == KEY_NPAGE || key == KEY_PPAGE)
		move_by(rates, key == KEY_NPAGE ? list_lines() : -list_lines());
	else if (key == KEY_END)
		move_by(rates, rates->rows.nr);
	else if (key == KEY_HOME)
		screen.chosen = NONE;
}

/* Wait for a key, and act on it. */
enum screen_event screen_poll(struct rates *rates, int timeout_ms)
{
	int key;

	timeout(timeout_ms);
	key = getch();
	if (key == ERR)
		return SCREEN_IDLE;
	if (key == 'q' && !screen.searching)
		return SCREEN_QUIT;
	obey(rates, key);
	rates_arrange(rates);
	return SCREEN_CHANGED;
}

#else

int screen_open(FILE *out)
{
	return fail(
		"this kmag was built without ncurses; use --batch, or install libncurses-dev and build again");
}

void screen_close(void)
{
}

bool screen_is_paused(void)
{
	return false;
}

void screen_draw(const struct rates *rates)
{
}

enum screen_event screen_poll(struct rates *rates, int timeout_ms)
{
	return SCREEN_QUIT;
}

#endif
