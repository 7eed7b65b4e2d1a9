// Runs the engines that the commands run, each on a model lowered for it.
#include "api/callback.h"
#include "api/results.h"
#include "check/check.h"
#include "conform/conform.h"
#include "prove/claims.h"
#include "prove/goal.h"
#include "report/result_text.h"
#include "result/outcome.h"

typedef struct LibraryJob {
  Relowering with;
  // It sets *result, or else has a diagnostic and STATUS_BAD_INPUT. The result may be NULL.
  Status (*run)(tense_model *handle, Model *model, const CheckOptions *options, Result **result);
  ResultView *view;
  Callback *callback; // becomes the context of the options
} LibraryJob;

static tense_status status_of(const Result *result) {
  static const tense_status statuses[] = {[EXIT_CONFIRMED] = TENSE_OK,
                                          [EXIT_CONTRADICTED] = TENSE_CONTRADICTED,
                                          [EXIT_BAD_INPUT] = TENSE_BAD_INPUT,
                                          [EXIT_UNDECIDED] = TENSE_UNDECIDED,
                                          [EXIT_FAULT] = TENSE_FAULT};
  return statuses[exit_code_of(result)];
}

static Status lower_for(tense_model *handle, const LibraryJob *job, Model **model) {
  if (handle->model && !handle->changed_late)
    return spec_relower(&handle->spec, handle->model, job->with, handle->diagnostics, model);
  diagnostics_error(handle->diagnostics, (Span){0},
                    handle->model
                        ? "constants, the model and its properties must be chosen before the load"
                        : "no model is loaded");
  return STATUS_BAD_INPUT;
}

static tense_status run_begun(tense_model *handle, const LibraryJob *job, tense_result **out) {
  CheckOptions options =
      check_options(&handle->budget, handle->threads, handle->memory, handle->timeout);
  options.context = job->callback;
  Model *model = NULL;
  Result *result = NULL;
  Status status = lower_for(handle, job, &model);
  if (status == STATUS_OK)
    status = job->run(handle, model, &options, &result);
  if (!result) {
    g_clear_pointer(&model, model_free);
    return handle_end(handle, status == STATUS_OK ? TENSE_UNDECIDED : handle_status(status), NULL);
  }
  if (result->fault)
    result_withdraw(result, handle->diagnostics);
  *out = results_wrap(handle, model, result, job->view);
  return handle_end(handle, status_of(result), result->cut_short);
}

static tense_status run(tense_model *handle, const LibraryJob *job, tense_result **out) {
  tense_result *result = NULL;
  tense_status status = handle_begin(handle) ? run_begun(handle, job, &result) : TENSE_BAD_INPUT;
  if (out)
    *out = result;
  else
    tense_result_free(result);
  return status;
}

static Status check(tense_model *handle G_GNUC_UNUSED, Model *model, const CheckOptions *options,
                    Result **result) {
  *result = check_model(model, options);
  return STATUS_OK;
}

tense_status tense_check(tense_model *model, tense_result **result) {
  return run(model, &(LibraryJob){RELOWER_PROPERTIES, check, result_text_check, NULL}, result);
}

static Status prove(tense_model *handle, Model *model, const CheckOptions *options G_GNUC_UNUSED,
                    Result **result) {
  if (!goal_takes_formulas(model, handle->diagnostics))
    return STATUS_BAD_INPUT;
  *result = prove_claims(model, &(ProveOptions){.tireless = handle->timeout > 0});
  return STATUS_OK;
}

tense_status tense_prove(tense_model *model, tense_result **result) {
  return run(model, &(LibraryJob){RELOWER_CANDIDATES_TOO, prove, result_text_prove, NULL}, result);
}

static Status conform(tense_model *handle, Model *model, const CheckOptions *options,
                      Result **result) {
  Callback *callback = options->context;
  callback->implementation.exchange = callback_exchange;
  if (!(callback->state = tense_state_new(handle)))
    return STATUS_EXHAUSTED;
  *result = conform_model(
      model, &callback->implementation,
      &(ConformOptions){.threads = options->threads, .black_box = callback->reset != NULL});
  tense_state_free(callback->state);
  if (!*result || !(*result)->conformance->failure)
    return STATUS_OK;
  diagnostics_error(handle->diagnostics, (Span){0}, "%s", (*result)->conformance->failure);
  g_clear_pointer(result, result_free);
  return STATUS_BAD_INPUT;
}

static tense_status run_callback(tense_model *handle, Callback callback, tense_result **result) {
  return run(handle, &(LibraryJob){RELOWER_BARE, conform, result_text_conform, &callback}, result);
}

tense_status tense_conform(tense_model *model, tense_action_fn *apply, void *context,
                           tense_result **result) {
  return run_callback(model, (Callback){.act = apply, .context = context}, result);
}

tense_status tense_conform_black_box(tense_model *model, tense_reset_fn *reset,
                                     tense_action_fn *step, void *context, tense_result **result) {
  return run_callback(model, (Callback){.reset = reset, .act = step, .context = context}, result);
}
