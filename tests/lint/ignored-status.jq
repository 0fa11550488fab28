# SPDX-License-Identifier: GPL-2.0-only
# From the syntax tree of "shfmt --to-json": the lines at which bash lets a failure pass in
# silence, even with the ERR trap of tests/lib.sh.

def is($operator): .Cmd.Type == "BinaryCmd" and .Cmd.Op == $operator;
def is_and: is(10);
def is_or: is(11);
def lines($why): "\(.Pos.Line): \($why)";
# Like "..", but quicker because it skips the position objects.
def nodes: ., (.[] | if type == "array" then .[] else . end | objects | select(.Offset == null) | nodes);

# The status of a function's last statement is the function's.
[.Stmts[].Cmd | select(.Type == "FuncDecl") | .Body.Cmd.Stmts[-1].Pos.Offset] as $last
| nodes
| (((.Stmts, .Then, .Do) // empty)[]
   | select((is_and or .Negated) and (.Pos.Offset | IN($last[]) | not))
   | lines("a statement with && or ! cannot fail; use two statements, or add || fail")),
  (((.Cond // empty | arrays)[], (select(is_or or is_and) | .Cmd.X))
   | nodes | select(.Type == "ProcSubst")
   | lines("<(...) cannot fail in a condition; write to a file first")),
  (select(.Type == "CmdSubst" or .Type == "ProcSubst") | .Stmts[]?
   | select(is_or and .Cmd.Y.Cmd.Args[0].Parts[0].Value == "true")
   | lines("|| true hides the death of the command; for grep, use matches"))
