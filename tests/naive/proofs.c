#include "proofs.h"

#include "../unit/cvc5.h"

static bool has_error(const Node *node, const void *with_atoms) {
  return node->action_fails || (*(const bool *)with_atoms && node->atom_fails);
}

// The atoms of the properties that `prove` leaves out may have errors that it does not see.
static bool judge_errors(const Judge *judge, const json_t *report) {
  const json_t *error = json_object_get(report, "error");
  bool start_fails = judge->oracle->reach.start_fails;
  bool must_fail = start_fails || judge_nearest(judge, has_error, &(bool){false});
  bool may_fail = start_fails || judge_nearest(judge, has_error, &(bool){true});
  judge_expect(judge,
               !must_fail ||
                   !json_is_true(json_object_get(json_object_get(report, "no_error"), "holds")),
               "prove rules out an error that is there");
  if (!json_is_object(error))
    return must_fail;
  judge->tally->proof_errors++;
  if (judge_expect(judge, may_fail, "prove finds an error that is not there") && !start_fails) {
    Trail trail;
    if (judge_follow(judge, "prove's error", error, NULL, &trail))
      judge_expect(judge, has_error(trail.end, &(bool){true}), "prove's error is elsewhere");
    trail_clear(&trail);
  }
  return true;
}

static bool is_unfair_start(const Node *node, const void *oracle) {
  return node->distance == 0 && !((const Oracle *)oracle)->fair[node->id];
}

// An initial state without a fair path is looked for only once all is proved. Returns whether that
// is the error.
static bool judge_fairness(const Judge *judge, const json_t *report) {
  const json_t *error = json_object_get(report, "error");
  const char *message = json_string_value(json_object_get(error, "message"));
  if (message && strstr(message, "no fair path")) {
    Trail trail;
    if (judge_follow(judge, "prove's unfair start", error, NULL, &trail))
      judge_expect(judge, is_unfair_start(trail.end, judge->oracle), "prove blames a fair state");
    trail_clear(&trail);
    return true;
  }
  bool doubts = message || json_is_string(json_object_get(report, "cut_short")) ||
                json_array_size(json_object_get(report, "warnings"));
  const json_t *verdicts = json_object_get(report, "properties");
  for (size_t i = 0; i < json_array_size(verdicts); i++)
    doubts |= !json_is_true(json_object_get(json_array_get(verdicts, i), "holds"));
  judge_expect(judge, doubts || !judge_nearest(judge, is_unfair_start, judge->oracle),
               "prove confirms a model with a start that has no fair path");
  return false;
}

static void judge_claim(const Judge *judge, const Answer *answer, const json_t *verdict,
                        bool fails) {
  g_autofree char *what = g_strdup_printf("prove, line %u", span_position(answer->decl->span).line);
  const json_t *holds = json_object_get(verdict, "holds");
  Tally *tally = judge->tally;
  if (json_is_true(holds))
    judge_expect(judge, !fails && answer->holds, "%s is proved, wrongly", what);
  if (json_is_false(holds) && !judge->oracle->reach.start_fails)
    judge_shortest(judge, what, verdict, judge_violates, answer);
  tally->proved += json_is_true(holds);
  tally->disproved += json_is_false(holds);
  tally->unproved += json_is_null(holds) && !fails;
}

void judge_prove(const Judge *judge, const json_t *report) {
  const char *fault = json_string_value(json_object_get(report, "fault"));
  if (!judge_expect(judge, !fault, "a fault in prove: %s", fault))
    return;
  const json_t *error = json_object_get(report, "error");
  if (!g_strcmp0(json_string_value(json_object_get(error, "kind")), "no_exit")) {
    judge_expect(judge, judge_lacks_exit(judge), "prove says that the exit is out of reach");
    return;
  }
  bool fails = !judge_fairness(judge, report) && judge_errors(judge, report);
  const json_t *verdicts = json_object_get(report, "properties");
  size_t next = 0;
  for (int i = 0; i < judge->oracle->answer_count; i++)
    if (answer_is_invariant(&judge->oracle->answers[i]))
      judge_claim(judge, &judge->oracle->answers[i], json_array_get(verdicts, next++), fails);
  judge_expect(judge, next == json_array_size(verdicts), "prove has other properties");
}

void judge_certificates(const char *folder, Tally *tally, GString *complaints) {
  g_autoptr(GString) scripts = g_string_new(NULL);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
      g_string_append_printf(scripts, "%s(reset)\n", text);
    g_ptr_array_add(names, g_strdup(name));
    g_remove(path);
  }
  g_rmdir(folder);
  g_autofree char *answers = names->len ? cvc5_answers(scripts->str) : g_strdup("");
  g_auto(GStrv) lines = g_strsplit(answers, "\n", -1);
  for (guint i = 0; i < names->len; i++) {
    const char *answer = i < g_strv_length(lines) ? lines[i] : "nothing";
    tally->obligations += g_str_equal(answer, "unsat");
    if (!g_str_equal(answer, "unsat") && !g_str_equal(answer, "unknown"))
      g_string_append_printf(complaints, "cvc5 on %s: %s\n", (char *)names->pdata[i], answer);
  }
}
