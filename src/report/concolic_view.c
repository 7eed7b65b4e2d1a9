#include "report/concolic_view.h"

#include "report/grid.h"
#include "report/paths_view.h"
#include "report/value_text.h"

enum { MOST_RUNS_SHOWN = 200, MOST_BRANCHES_SHOWN = 12, MOST_LISTED = 10, INDENT = 4 };

static const char *outcome_word(ConcolicBranch branch) {
  if (branch.of_error)
    return branch.outcome ? "error" : "no error";
  return branch.outcome ? "true" : "false";
}

static void add_target(GString *out, const Flow *flow, ConcolicBranch branch) {
  g_string_append_printf(out, "node %u `%s` %s %s", branch.node, flow->nodes[branch.node].statement,
                         branch.of_error ? "with" : "being",
                         branch.of_error && branch.outcome ? "an error" : outcome_word(branch));
}

static void add_end(GString *out, const Model *model, const ConcolicRun *run) {
  const Flow *flow = model->flow;
  if (run->end == CONCOLIC_RETURNS) {
    g_string_append(out, "returns ");
    value_text(out, flow->variables[flow_result(flow)].shape, &run->result);
  } else if (run->end == CONCOLIC_BLOCKED) {
    g_string_append_printf(out, "ends at node %u `%s`", run->node,
                           flow->nodes[run->node].statement);
  } else {
    g_string_append_printf(out, "%s at node %u: %s",
                           run->end == CONCOLIC_FAILS ? "fails" : "is stopped", run->node,
                           run->message);
  }
  for (uint32_t i = 0; i < run->broken_count; i++)
    g_string_append_printf(out, "%s %s", i ? "," : ", which breaks",
                           property_title(&model->properties.items[run->broken[i]]));
}

// The last ones, where runs differ.
static void add_branches(GString *out, const ConcolicRun *run) {
  uint32_t first = run->branch_count - MIN(run->branch_count, MOST_BRANCHES_SHOWN);
  g_string_append(out, first ? "takes …, " : "takes ");
  for (uint32_t i = first; i < run->branch_count; i++)
    g_string_append_printf(out, "%s%u %s", i > first ? ", " : "", run->branches[i].node,
                           outcome_word(run->branches[i]));
  g_string_append(out, run->is_cut ? ", and goes beyond --depth" : "");
}

// Shows the line, and empties it.
static void put_line(Page *page, size_t column, GString *line) {
  page_paragraph(page, column, 2, line->str);
  g_string_truncate(line, 0);
}

static void show_run(Page *page, const Concolic *concolic, size_t number) {
  const ConcolicRun *run = &concolic->runs.items[number];
  const Flow *flow = concolic->model->flow;
  g_autoptr(GString) line = g_string_new(NULL);
  g_string_append_printf(line, "run %zu: ", number + 1);
  program_input_text(line, flow, run->input);
  g_string_append(line, " ");
  add_end(line, concolic->model, run);
  put_line(page, 2, line);
  if (number > 0) {
    g_string_append(line, "made for ");
    add_target(line, flow, run->target);
    if (run->solved)
      g_string_append_printf(line, ": %s input with %s", run->is_least ? "the least" : "an",
                             run->solved);
    put_line(page, INDENT, line);
  }
  if (run->branch_count || run->is_cut) {
    add_branches(line, run);
    put_line(page, INDENT, line);
  }
}

// The outcomes of `if` and `while` that no run has had. The caller frees the array.
static GArray *untaken_branches(const Concolic *concolic, unsigned *total) {
  const Flow *flow = concolic->model->flow;
  GArray *untaken = g_array_new(false, false, sizeof(ConcolicBranch));
  *total = 0;
  for (uint32_t node = 0; node < flow->node_count; node++)
    for (int outcome = 1; outcome >= 0 && flow_is_test(&flow->nodes[node]); outcome--) {
      ConcolicBranch branch = {node, .outcome = outcome};
      ++*total;
      if (!concolic->taken || !concolic->taken[node][outcome])
        g_array_append_val(untaken, branch);
    }
  return untaken;
}

static void show_coverage(Page *page, const Concolic *concolic, GString *line) {
  unsigned total = 0;
  g_autoptr(GArray) untaken = untaken_branches(concolic, &total);
  if (!total)
    return;
  g_string_printf(line, "%u of the %u outcomes of tests are covered", total - untaken->len, total);
  for (guint i = 0; i < MIN(untaken->len, MOST_LISTED); i++) {
    ConcolicBranch branch = g_array_index(untaken, ConcolicBranch, i);
    g_string_append_printf(line, "%s %u %s",
                           i                                ? ","
                           : concolic_is_complete(concolic) ? "; no input takes"
                                                            : "; no run took",
                           branch.node, outcome_word(branch));
  }
  g_string_append(line, untaken->len > MOST_LISTED ? ", …" : "");
  put_line(page, 2, line);
}

static void show_gaps(Page *page, const Concolic *concolic, GString *line) {
  for (size_t i = 0; i < MIN(concolic->doubts.count, MOST_LISTED); i++) {
    const ConcolicDoubt *doubt = &concolic->doubts.items[i];
    g_string_printf(line, "not covered: after run %u, the solver could not decide on ",
                    doubt->run + 1);
    add_target(line, concolic->model->flow, doubt->wanted);
    put_line(page, 2, line);
  }
  if (concolic->doubts.count > MOST_LISTED) {
    g_string_printf(line, "not covered: %zu more such targets",
                    concolic->doubts.count - MOST_LISTED);
    put_line(page, 2, line);
  }
  if (concolic->is_cut) {
    g_string_printf(line, "not covered: what lies beyond --depth %u, or beyond a stopped run",
                    concolic->options.depth);
    put_line(page, 2, line);
  }
  if (concolic->is_unfinished) {
    g_string_assign(line, "not covered: the branches that were left when the runs had to stop");
    put_line(page, 2, line);
  }
}

void concolic_text(Page *page, const Concolic *concolic) {
  size_t count = concolic->runs.count;
  page_styled(page, STYLE_BOLD, "concolic");
  page_add(page, ": ");
  page_count(page, count, "run");
  page_add(page, concolic_is_complete(concolic) ? ", and no branch is left to flip\n" : "\n");
  size_t shown = page->on_screen ? MIN(count, MOST_RUNS_SHOWN) : count;
  for (size_t i = 0; i < shown && page_spill(page); i++)
    show_run(page, concolic, i);
  g_autoptr(GString) line = g_string_new(NULL);
  if (shown < count) {
    g_string_printf(line, "… and %zu more, which --json lists", count - shown);
    put_line(page, 2, line);
  }
  show_coverage(page, concolic, line);
  show_gaps(page, concolic, line);
}

static void emit_branch(Emitter *emitter, ConcolicBranch branch) {
  emit_open(emitter, '[');
  emit_number(emitter, branch.node);
  if (branch.of_error)
    emit_name(emitter, outcome_word(branch));
  else
    emit_bool(emitter, branch.outcome);
  emit_close(emitter, ']');
}

static void emit_branches(Emitter *emitter, const ConcolicBranch *branches, size_t count) {
  emit_open(emitter, '[');
  for (size_t i = 0; i < count; i++)
    emit_branch(emitter, branches[i]);
  emit_close(emitter, ']');
}

static void emit_run(Emitter *emitter, const Model *model, const ConcolicRun *run, bool is_first) {
  static const char *const ends[] = {[CONCOLIC_RETURNS] = "return",
                                     [CONCOLIC_BLOCKED] = "blocked",
                                     [CONCOLIC_FAILS] = "error",
                                     [CONCOLIC_STOPPED] = "stopped"};
  const Flow *flow = model->flow;
  emit_open(emitter, '{');
  program_input_json(emit_key(emitter, "input"), flow, run->input);
  emit_key(emitter, "result");
  if (run->end == CONCOLIC_RETURNS)
    program_value_json(emitter, &flow->variables[flow_result(flow)], run->result);
  else
    emit_null(emitter);
  emit_name(emit_key(emitter, "end"), ends[run->end]);
  emit_number(emit_key(emitter, "node"), run->node);
  emit_string(emit_key(emitter, "message"), run->message);
  emit_open(emit_key(emitter, "breaks"), '[');
  for (uint32_t i = 0; i < run->broken_count; i++)
    emit_name(emitter, property_title(&model->properties.items[run->broken[i]]));
  emit_close(emitter, ']');
  emit_branches(emit_key(emitter, "branches"), run->branches, run->branch_count);
  emit_bool(emit_key(emitter, "cut"), run->is_cut);
  if (!is_first) {
    emit_branch(emit_key(emitter, "target"), run->target);
    emit_string(emit_key(emitter, "solved"), run->solved);
    emit_bool(emit_key(emitter, "least"), run->is_least);
  }
  emit_close(emitter, '}');
}

static void emit_summary(Emitter *emitter, const Concolic *concolic) {
  unsigned total = 0;
  g_autoptr(GArray) untaken = untaken_branches(concolic, &total);
  emit_open(emitter, '{');
  emit_bool(emit_key(emitter, "complete"), concolic_is_complete(concolic));
  emit_number(emit_key(emitter, "infeasible"), (int64_t)concolic->infeasible);
  emit_branches(emit_key(emitter, "uncovered"), (const void *)untaken->data, untaken->len);
  emit_open(emit_key(emitter, "undecided"), '[');
  for (size_t i = 0; i < concolic->doubts.count; i++) {
    emit_open(emitter, '{');
    emit_number(emit_key(emitter, "run"), concolic->doubts.items[i].run);
    emit_branch(emit_key(emitter, "target"), concolic->doubts.items[i].wanted);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
  emit_close(emitter, '}');
}

void concolic_json(Emitter *emitter, const Concolic *concolic) {
  emit_break(emitter);
  emit_open(emit_key(emitter, "runs"), '[');
  for (size_t i = 0; i < concolic->runs.count && page_spill(emitter->page); i++) {
    emit_break(emitter);
    emit_run(emitter, concolic->model, &concolic->runs.items[i], i == 0);
  }
  emit_close(emitter, ']');
  emit_break(emitter);
  emit_summary(emit_key(emitter, "concolic"), concolic);
}
