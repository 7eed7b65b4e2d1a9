#include "report/evidence_text.h"
#include "report/excerpt.h"
#include "report/grid.h"
#include "report/paths_view.h"
#include "report/value_text.h"

enum { MOST_PATHS_ON_SCREEN = 40, MOST_ASSERTIONS_LISTED = 20, DETAIL = 6, WIDEST_NAME = 40 };

void program_input_text(GString *out, const Flow *flow, const int64_t *input) {
  for (uint32_t i = 0; i < flow->input_count; i++) {
    g_string_append_printf(out, "%s%s = ", i ? ", " : "", flow->variables[i].name);
    value_text(out, flow->variables[i].shape, &input[i]);
  }
  g_string_append(out, flow->input_count ? "" : "no inputs");
}

static unsigned line_of(const Paths *paths, uint32_t node) {
  return span_position(paths->model->flow->nodes[node].span).line;
}

static size_t count_ending(const Paths *paths, PathEnd end) {
  size_t count = 0;
  for (size_t i = 0; i < paths->paths.count; i++)
    count += paths->paths.items[i].end == end;
  return count;
}

GPtrArray *paths_gaps(const Paths *paths) {
  GPtrArray *gaps = g_ptr_array_new_with_free_func(g_free);
  bool doubt = false;
  for (size_t i = 0; i < paths->model->properties.count && paths->in_doubt; i++)
    doubt |= paths->in_doubt[i] && !paths_failure(paths, &paths->model->properties.items[i], NULL);
  if (paths->stopped)
    g_ptr_array_add(gaps, g_strdup(paths->stopped));
  if (count_ending(paths, PATH_TOO_DEEP))
    g_ptr_array_add(gaps, g_strdup_printf("a loop goes on beyond --depth %u; raise that, or try "
                                          "`tense prove`",
                                          paths->options.depth));
  if (paths->capped)
    g_ptr_array_add(gaps, g_strdup_printf("there are more paths than --max-paths %u",
                                          paths->options.most_paths));
  if (count_ending(paths, PATH_TOO_LONG))
    g_ptr_array_add(
        gaps, g_strdup_printf("the paths take more than %d steps between them", MOST_PATH_STEPS));
  if (count_ending(paths, PATH_OVERFLOWS) || paths->unconfirmed)
    g_ptr_array_add(gaps, g_strdup("a value grew beyond 64 bits"));
  if (count_ending(paths, PATH_UNKNOWN) || paths->weary || doubt)
    g_ptr_array_add(gaps,
                    g_strconcat("the solver could not decide a condition",
                                paths->options.patient ? "" : "; --timeout gives it longer", NULL));
  return gaps;
}

static void add_heading(Page *page, const Paths *paths) {
  const Flow *flow = paths->model->flow;
  page_styled(page, STYLE_BOLD, paths->model->name);
  page_add(page, ": ");
  page_count(page, paths->paths.count, "path");
  page_add(page, paths_are_complete(paths) ? ", covering " : " so far, over ");
  if (!paths->finite) {
    page_add(page, "all integers for ");
    const char *separator = "";
    for (uint32_t i = 0; i < flow->input_count; i++)
      if (!range_is_bounded(flow->variables[i].shape->range)) {
        page_add(page, separator);
        page_text(page, flow->variables[i].name);
        separator = ", ";
      }
  } else {
    page_add(page, "the declared finite domain");
  }
  if (paths->counted) {
    page_add(page, " of ");
    page_count(page, (uint64_t)paths->domain, "input");
  }
  page_add(page, "\n");
}

static void describe_end(GString *out, const Paths *paths, const ProgramPath *path) {
  static const char *const phrases[] = {
      [PATH_BLOCKED] = "is ruled out by the assumption",
      [PATH_FAILS] = "fails",
      [PATH_TOO_DEEP] = "is cut at --depth in the loop",
      [PATH_TOO_LONG] = "is cut for its length",
      [PATH_OVERFLOWS] = "outgrows 64 bits",
      [PATH_UNKNOWN] = "may or may not be feasible; it branches off",
  };
  if (path->end == PATH_RETURNS)
    g_string_append_printf(out, "returns %s",
                           path->returns ? path->returns : "a value too long to show");
  else if (path->node == flow_exit(paths->model->flow))
    g_string_append(out, phrases[path->end]);
  else
    g_string_append_printf(out, "%s at line %u", phrases[path->end], line_of(paths, path->node));
}

static void add_path(Page *page, const Paths *paths, size_t number) {
  const ProgramPath *path = &paths->paths.items[paths->order.items[number]];
  Page line = page_new(NULL);
  g_string_append_printf(page->text, "%*zu  ", DETAIL - 2, number + 1);
  page_wrap(page, DETAIL, DETAIL + 2,
            path->condition ? path->condition : "(a condition too long to show)");
  describe_end(line.text, paths, path);
  if (paths->counted) {
    page_add(&line, "; ");
    page_count(&line, (uint64_t)path->inputs, "input");
  }
  if (path->example && paths->model->flow->input_count) {
    page_add(&line, !paths->counted ? "; for example " : path->inputs == 1 ? ": " : ", such as ");
    program_input_text(line.text, paths->model->flow, path->example);
  }
  page_paragraph(page, DETAIL + 2, 2, line.text->str);
  page_free(&line);
}

static void add_paths(Page *page, const Paths *paths) {
  size_t count = paths->order.count;
  size_t shown = page->on_screen ? MIN(count, MOST_PATHS_ON_SCREEN) : count;
  for (size_t i = 0; i < shown && page_spill(page); i++)
    add_path(page, paths, i);
  if (shown < count)
    g_string_append_printf(page->text, "      … and %zu more, which --json or a pipe lists\n",
                           count - shown);
  if (paths->counted && paths->unexplored_inputs) {
    page_add(page, "      not on any of these paths: ");
    page_count(page, (uint64_t)paths->unexplored_inputs, "input");
    page_add(page, "\n");
  }
  if (paths->finite && !paths->counted && !paths->stopped)
    remark_text(page, "the domain is too large to count the inputs of each path");
}

static void add_failing_run(Page *page, const Paths *paths, const PathFailure *failure) {
  const Flow *flow = paths->model->flow;
  g_autoptr(GString) line = g_string_new("run with ");
  program_input_text(line, flow, failure->input);
  if (failure->node == flow_exit(flow)) {
    g_string_append(line, ", the program returns ");
    value_text(line, flow->variables[flow_result(flow)].shape, &failure->result);
  } else if (!failure->steps && !failure->error) {
    g_string_append(line, ", it is false from the start");
  } else {
    g_string_append_printf(
        line, ", it %s line %u after %u step%s", failure->error ? "happens at" : "is false before",
        line_of(paths, failure->node), failure->steps, failure->steps == 1 ? "" : "s");
  }
  page_paragraph(page, DETAIL, 2, line->str);
}

static void add_errors(Page *page, const Paths *paths) {
  for (size_t i = 0; i < paths->failures.count && page_spill(page); i++) {
    const PathFailure *failure = &paths->failures.items[i];
    if (failure->error &&
        !is_assertion(&paths->model->flow->nodes[failure->node], failure->error)) {
      excerpt_error(page, failure->error->span, failure->message, NULL);
      add_failing_run(page, paths, failure);
    }
  }
  if (paths_miss_the_exit(paths))
    excerpt_error(page, paths->model->span, PATHS_NO_EXIT, NULL);
}

// False assertions, and a few others, get a line each. Other errors that no input causes share one.
static void add_checks(Page *page, const Paths *paths) {
  const Flow *flow = paths->model->flow;
  Truth rest = paths_are_complete(paths) ? TRUTH_TRUE : TRUTH_UNKNOWN;
  size_t listed = 0;
  size_t unlisted = 0;
  for (uint32_t n = 0; n < flow->node_count; n++)
    for (uint32_t i = 0; i < flow->nodes[n].errors.count; i++) {
      const ModelError *error = &flow->nodes[n].errors.items[i];
      const PathFailure *failure = paths_failure(paths, NULL, error);
      if (!is_assertion(&flow->nodes[n], error) ||
          (listed++ >= MOST_ASSERTIONS_LISTED && !failure)) {
        unlisted += !failure;
        continue;
      }
      mark_text(page, failure ? TRUTH_FALSE : rest);
      formula_text(page, flow->nodes[n].statement);
      g_string_append_printf(page->text, "   (line %u)\n", line_of(paths, n));
      if (failure)
        add_failing_run(page, paths, failure);
    }
  if (!unlisted)
    return;
  mark_text(page, rest);
  page_add(page, rest == TRUTH_TRUE ? "ruled out: " : "undecided: ");
  page_count(page, unlisted,
             listed || paths->failures.count ? "other possible error" : "possible error");
  page_add(page, "\n");
}

static void add_property(Page *page, const Paths *paths, const Property *property, size_t column) {
  Truth holds = paths_verdict(paths, property);
  bool formula = !property->name || holds == TRUTH_FALSE;
  mark_text(page, holds);
  if (property->name) {
    size_t width = page_styled(page, STYLE_BOLD, property->name);
    if (holds != TRUTH_TRUE)
      page_pad(page, width, MAX(width, column) + 3);
  }
  if (holds == TRUTH_UNKNOWN)
    page_add(page, formula ? "undecided: " : "undecided");
  if (formula)
    formula_text(page, property->text);
  page_add(page, "\n");
  if (holds == TRUTH_FALSE)
    add_failing_run(page, paths, paths_failure(paths, property, NULL));
}

static void add_caveat(Page *page, const char *label, const char *text) {
  page_add(page, "  ");
  page_wrap(page, 2 + page_styled(page, STYLE_DOUBT, label), 4, text);
}

static void add_properties(Page *page, const Paths *paths) {
  const Property *properties = paths->model->properties.items;
  size_t count = paths->model->properties.count;
  size_t column = 0;
  g_autoptr(GString) left_out = g_string_new(NULL);
  for (size_t i = 0; i < count; i++)
    if (paths_decides(&properties[i]) && properties[i].name)
      column = MAX(column, MIN(text_width(properties[i].name), WIDEST_NAME));
  for (size_t i = 0; i < count; i++)
    if (paths_decides(&properties[i]))
      add_property(page, paths, &properties[i], column);
    else if (properties[i].kind != PROPERTY_CANDIDATE)
      g_string_append_printf(left_out, "%s%s", left_out->len ? ", " : "",
                             property_title(&properties[i]));
  if (left_out->len)
    add_caveat(page, "left to `tense check`: ", left_out->str);
}

void paths_text(Page *page, const Paths *paths) {
  add_heading(page, paths);
  add_paths(page, paths);
  add_errors(page, paths);
  add_checks(page, paths);
  add_properties(page, paths);
  g_autoptr(GPtrArray) gaps = paths_gaps(paths);
  for (guint i = 0; i < gaps->len; i++)
    add_caveat(page, "unfinished: ", gaps->pdata[i]);
}
