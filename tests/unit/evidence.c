// Trees of evidence: that the replay refuses false ones, and that a spent budget harms none.
#include "check/check.h"
#include "lower/load.h"
#include "report/result_json.h"
#include "rerun/rerun.h"
#include "rerun/saved.h"
#include "result/audit.h"
#include "unit.h"

#define FORK                                                                                       \
  "kripke K { state a {p}; state b; state c {p}; init a; fair p; fair weak go;"                    \
  "a -> a : wait; a -> b : go; b -> a : back; b -> c : on; c -> c;"                                \
  "check AF AG p; check EF c && EF b; check F G p; }"

typedef struct World {
  Budget budget;
  Diagnostics *diagnostics;
  Spec spec;
  Model *model;
} World;

static Result *world_check(World *world, long failing_allocation) {
  budget_init(&world->budget, 1 << 28, 0);
  world->diagnostics = diagnostics_new();
  LoadRequest request = {.path = "fork.mc", .text = FORK, .with_properties = true};
  CU_ASSERT_EQUAL_FATAL(spec_load(&world->spec, &request, &world->budget, world->diagnostics),
                        STATUS_OK);
  world->model = world->spec.models.items[0];
  world->budget.failure_countdown = failing_allocation;
  return check_model(world->model, &(CheckOptions){.threads = 1});
}

static void world_clear(World *world, Result *result) {
  result_free(result);
  spec_clear(&world->spec);
  diagnostics_free(world->diagnostics);
  CU_ASSERT_EQUAL(world->budget.used, 0);
}

static const char *problem_of(World *world, const Verdict *verdict, const Branch *root) {
  Stepper *stepper = stepper_new(world->model);
  Flaw flaw = audit_evidence(world->model, stepper, verdict->property, root);
  stepper_free(stepper);
  return flaw.problem ? flaw.problem : "";
}

static void the_audit_refuses_a_tampered_tree(void) {
  World world;
  Result *result = world_check(&world, 0);
  const Verdict *both = &result->verdicts[1];
  Branch root = *both->evidence;
  CU_ASSERT_EQUAL_FATAL(root.branch_count, 2);
  CU_ASSERT_STRING_EQUAL(problem_of(&world, both, &root), "");
  root.branch_count = 1;
  CU_ASSERT_STRING_EQUAL(problem_of(&world, both, &root),
                         "it does not show that a fair path goes on from its end");

  Branch branches[] = {root.branches[0], root.branches[1]};
  root.branches = branches;
  root.branch_count = 2;
  branches[0].trace = branches[1].trace;
  CU_ASSERT_STRING_EQUAL(problem_of(&world, both, &root),
                         "its fair continuation does not start where it ends");
  branches[0].sequel = branches[1].sequel;
  CU_ASSERT_STRING_EQUAL(problem_of(&world, both, &root), "it does not satisfy the formula");

  const Verdict *settles = &result->verdicts[0];
  root = (Branch){settles->evidence->claim,
                  .trace = &(Trace){settles->trace->start, (uint32_t[]){0}, 1, 0}};
  CU_ASSERT_STRING_EQUAL(problem_of(&world, settles, &root), "its loop is not fair");
  world_clear(&world, result);
}

static void a_refusal_never_becomes_a_fault(void) {
  bool refused = true;
  for (long allocation = 1; refused; allocation++) {
    World world;
    Result *result = world_check(&world, allocation);
    refused = world.budget.failure_countdown <= 0;
    CU_ASSERT(!result || !result->fault);
    for (uint32_t i = 0; result && i < result->verdict_count; i++) {
      const Verdict *verdict = &result->verdicts[i];
      CU_ASSERT(verdict->evidence || (refused && (verdict->note || !verdict->holds)));
    }
    world_clear(&world, result);
  }
}

static void a_refusal_never_breaks_saved_evidence(void) {
  World world;
  Result *result = world_check(&world, 0);
  Page page = page_new(NULL);
  Emitter emitter = emitter_new(&page);
  result_json(&emitter, result);
  json_t *saved = json_loads(page.text->str, 0, NULL);
  CU_ASSERT_EQUAL(json_array_size(saved_get(saved, "properties")), 3);
  bool refused = true;
  for (long allocation = 1; refused; allocation++) {
    budget_start_afresh(&world.budget);
    world.budget.failure_countdown = allocation;
    g_autoptr(GArray) pieces = rerun_model(world.model, saved, NULL);
    refused = world.budget.failure_countdown <= 0;
    for (unsigned i = 0; i < pieces->len; i++) {
      PieceFate fate = g_array_index(pieces, Piece, i).fate;
      CU_ASSERT(fate == PIECE_STANDS || (refused && fate == PIECE_UNFINISHED));
    }
  }
  json_decref(saved);
  emitter_free(&emitter);
  page_free(&page);
  world_clear(&world, result);
}

UNIT_MAIN(UNIT_TEST(the_audit_refuses_a_tampered_tree), UNIT_TEST(a_refusal_never_becomes_a_fault),
          UNIT_TEST(a_refusal_never_breaks_saved_evidence))
