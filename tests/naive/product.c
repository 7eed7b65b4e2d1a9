#include "product.h"

#include "base/parallel.h"
#include "check/check.h"
#include "lower/load.h"
#include "program/slice_source.h"
#include "prove/certificate.h"
#include "prove/claims.h"
#include "report/concolic_view.h"
#include "report/paths_view.h"
#include "report/result_json.h"

enum { PROOF_SECONDS = 2, OTHER_CRITERIA = 4 };

typedef struct Call {
  Model *model;
  Invocation invocation;
  Result *result;
} Call;

static void call_product(void *context) {
  static const ProveOptions provers[] = {
      [PROVER_ALL] = {.method = METHOD_ANY},
      [PROVER_HOUDINI] = {.method = METHOD_HOUDINI},
      [PROVER_INDUCTION] = {.method = METHOD_INDUCTION, .most_k = 4},
      [PROVER_PDR] = {.method = METHOD_PDR}};
  Call *call = context;
  CheckOptions options = {.threads = call->invocation.threads};
  if (call->invocation.prove)
    call->result = prove_claims(call->model, &provers[call->invocation.prove]);
  else
    call->result = (call->invocation.check ? check_model : explore_model)(call->model, &options);
}

static json_t *analyse(const Spec *spec, Invocation invocation, Diagnostics *diagnostics) {
  Certificate *certificate =
      invocation.prove ? certificate_open(invocation.certificates, spec->sources, diagnostics)
                       : NULL;
  Page page = page_new(NULL);
  Emitter emitter = result_json_begin(&page, NULL);
  for (size_t i = 0; i < spec->models.count; i++) {
    // Searches this small use threads only if they are standing by.
    Call call = {spec->models.items[i], invocation, NULL};
    parallel_scope(invocation.threads, call_product, &call);
    result_json(&emitter, call.result);
    if (certificate && !certificate_write(certificate, call.model, call.result->proof, diagnostics))
      g_error("%s", diagnostics_at(diagnostics, 0)->message);
    result_free(call.result);
  }
  certificate_free(certificate);
  result_json_end(&emitter);
  json_t *report = json_loads(page.text->str, JSON_REJECT_DUPLICATES, NULL);
  page_free(&page);
  return report ? report : json_pack("{ss}", "refused", "the report is not JSON");
}

static json_t *refusal(const Diagnostics *diagnostics) {
  if (diagnostics_count(diagnostics) == 0)
    return json_pack("{ss}", "refused", "without a diagnostic");
  const Diagnostic *first = diagnostics_at(diagnostics, 0);
  Position at = span_position(first->span);
  return json_pack("{so}", "refused",
                   json_sprintf("%u:%u: %s", at.line, at.column, first->message));
}

json_t *product_run(Invocation invocation) {
  Budget budget;
  budget_init(&budget, (size_t)(invocation.vast ? 6 : 1024) << 20,
              invocation.prove ? PROOF_SECONDS : 0);
  Diagnostics *diagnostics = diagnostics_new();
  LoadRequest request = {.path = invocation.path,
                         .defines = (const char *[]){invocation.define, NULL},
                         .with_properties = invocation.check,
                         .with_candidates = invocation.prove != PROVER_NONE};
  Spec spec;
  bool accepted = spec_load(&spec, &request, &budget, diagnostics) == STATUS_OK;
  json_t *report = accepted ? analyse(&spec, invocation, diagnostics) : refusal(diagnostics);
  spec_clear(&spec);
  diagnostics_free(diagnostics);
  return report;
}

// A criterion is refused if its variable may have no value there.
static void add_slice(json_t *slices, const Model *model, Criterion criterion) {
  Slice slice;
  Diagnostics *diagnostics = diagnostics_new();
  if (slice_program(&slice, model, criterion, diagnostics) == STATUS_OK) {
    g_autofree char *source = slice_source(&slice);
    json_t *entry = json_pack("{si ss si ss}", "node", criterion.node, "variable",
                              model->flow->variables[criterion.variable].name, "size", slice.size,
                              "source", source);
    Spec spec;
    LoadRequest request = {.path = "slice.mc", .text = source, .with_properties = true};
    if (spec_load(&spec, &request, model->budget, diagnostics) != STATUS_OK)
      json_object_update_new(entry, refusal(diagnostics));
    spec_clear(&spec);
    json_array_append_new(slices, entry);
  }
  slice_clear(&slice);
  diagnostics_free(diagnostics);
}

static json_t *slices_of(const Model *model, GRand *dice) {
  const Flow *flow = model->flow;
  json_t *slices = json_array();
  add_slice(slices, model, slice_returned_value(flow));
  for (int i = 0; i < OTHER_CRITERIA && json_array_size(slices) > 0; i++) {
    uint32_t node = g_rand_int(dice) % flow->node_count;
    add_slice(slices, model, (Criterion){node, g_rand_int(dice) % flow->variable_count});
  }
  return slices;
}

static json_t *paths_of(Model *model, GRand *dice) {
  const Flow *flow = model->flow;
  int64_t *input = arena_alloc(&model->arena, flow->input_count, sizeof *input);
  for (uint32_t i = 0; i < flow->input_count; i++) {
    Range range = flow->variables[i].shape->range;
    input[i] =
        range_is_bounded(range) ? range.lo + g_rand_int(dice) % (range.hi - range.lo + 1) : 0;
  }
  PathOptions options = {.depth = PRODUCT_DEPTH, .most_paths = UINT32_MAX};
  Paths paths;
  Concolic concolic;
  paths_explore(&paths, model, options);
  concolic_explore(&concolic, model, input, options);
  concolic_inform(&concolic, &paths);
  Page page = page_new(NULL);
  Emitter emitter = emitter_new(&page);
  emit_open(&emitter, '{');
  paths_json(&emitter, &paths);
  concolic_json(&emitter, &concolic);
  emit_string(emit_key(&emitter, "fault"), paths.fault);
  emit_close(&emitter, '}');
  json_t *report = json_loads(page.text->str, JSON_REJECT_DUPLICATES, NULL);
  emitter_free(&emitter);
  page_free(&page);
  paths_clear(&paths);
  concolic_clear(&concolic);
  return report;
}

json_t *product_program(Invocation invocation, const char *name) {
  Budget budget;
  budget_init(&budget, (size_t)1024 << 20, 0);
  Diagnostics *diagnostics = diagnostics_new();
  LoadRequest request = {.path = invocation.path,
                         .text = invocation.text,
                         .model = name,
                         .defines = (const char *[]){invocation.define, NULL},
                         .with_properties = true};
  Spec spec;
  json_t *report = NULL;
  if (spec_load(&spec, &request, &budget, diagnostics) == STATUS_OK) {
    Model *model = spec.models.items[0];
    g_autoptr(GRand) dice = g_rand_new_with_seed(g_str_hash(model->span.source->text));
    report = paths_of(model, dice);
    json_object_set_new(report, "slices", slices_of(model, dice));
  }
  spec_clear(&spec);
  diagnostics_free(diagnostics);
  return report;
}
