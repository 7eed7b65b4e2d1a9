#include "smt/encode.h"

#include "model/cone.h"
#include "smt/operators.h"
#include "smt/slots.h"

#include <inttypes.h>

enum { TERMS_BETWEEN_POLLS = 256, LARGE_MODEL = 30000 };

struct SmtFrame {
  Encoder *encoder;
  SmtFrame *older;
  Z3_ast *variables;
  Z3_ast typed;
  Cone cone;
  AstVector encoded; // by position in the cone
};

struct Encoder {
  Smt *smt;
  const Model *model;
  Arena arena;
  const SlotFacts *slots;
  uint32_t slot_count;
  SmtFrame *newest;
  VECTOR(SmtFrame *) timed;
  GHashTable *slot_of; // a variable's slot plus one
};

static bool is_due(size_t done) {
  return (done + 1) % TERMS_BETWEEN_POLLS == 0;
}

Smt *encoder_new_smt(const Model *model) {
  size_t size = (size_t)terms_count(model->terms) + model_slot_count(model) + model->actions.count;
  return (size < LARGE_MODEL ? smt_new : smt_new_large)(model->budget);
}

Encoder *encoder_new(Smt *smt, const Model *model) {
  Budget *budget = smt_budget(smt);
  Encoder *encoder = budget_alloc(budget, 1, sizeof *encoder);
  if (!encoder)
    return NULL;
  *encoder = (Encoder){.smt = smt,
                       .model = model,
                       .arena = {.budget = budget},
                       .slot_count = model_slot_count(model),
                       .slot_of = g_hash_table_new(NULL, NULL)};
  encoder->slots = slots_describe(model, &encoder->arena);
  if (encoder->slots)
    return encoder;
  encoder_free(encoder);
  return NULL;
}

void encoder_free(Encoder *encoder) {
  if (!encoder)
    return;
  Budget *budget = encoder->arena.budget;
  for (SmtFrame *frame = encoder->newest; frame; frame = frame->older) {
    cone_clear(&frame->cone);
    vector_free(budget, &frame->encoded);
  }
  g_hash_table_unref(encoder->slot_of);
  vector_free(budget, &encoder->timed);
  arena_clear(&encoder->arena);
  budget_free(budget, encoder);
}

Smt *encoder_smt(const Encoder *encoder) {
  return encoder->smt;
}

const Model *encoder_model(const Encoder *encoder) {
  return encoder->model;
}

static SmtFrame *add_frame(Encoder *encoder) {
  SmtFrame *frame = arena_alloc(&encoder->arena, 1, sizeof *frame);
  Z3_ast *variables = arena_alloc(&encoder->arena, encoder->slot_count + 1, sizeof(Z3_ast));
  if (!frame || !variables)
    return NULL;
  *frame = (SmtFrame){.encoder = encoder,
                      .older = encoder->newest,
                      .variables = variables,
                      .cone = {.terms = encoder->model->terms}};
  return encoder->newest = frame;
}

SmtFrame *encoder_frame_over(Encoder *encoder, const Z3_ast *values) {
  SmtFrame *frame = add_frame(encoder);
  for (uint32_t slot = 0; frame && slot < encoder->slot_count; slot++)
    frame->variables[slot] = values[slot];
  return frame;
}

static Z3_ast variable(Encoder *encoder, const char *lead, uint32_t slot, const char *tail) {
  Z3_context context = smt_context(encoder->smt);
  const SlotFacts *facts = &encoder->slots[slot];
  g_autofree char *name = g_strconcat(lead, facts->name, "@", tail, NULL);
  return Z3_mk_const(context, Z3_mk_string_symbol(context, name),
                     facts->is_truth ? Z3_mk_bool_sort(context) : Z3_mk_int_sort(context));
}

Z3_ast encoder_choice(Encoder *encoder, uint32_t slot) {
  return variable(encoder, "$", slot, "any");
}

SmtFrame *encoder_frame(Encoder *encoder, uint32_t time) {
  if (!vector_reserve(encoder->arena.budget, &encoder->timed, (size_t)time + 1))
    return NULL;
  if (encoder->timed.items[time])
    return encoder->timed.items[time];
  SmtFrame *frame = add_frame(encoder);
  g_autofree char *tail = g_strdup_printf("%" PRIu32, time);
  for (uint32_t slot = 0; frame && slot < encoder->slot_count; slot++) {
    if (is_due(slot) && smt_spent(encoder->smt))
      return NULL;
    frame->variables[slot] = variable(encoder, "", slot, tail);
    g_hash_table_insert(encoder->slot_of, frame->variables[slot], GUINT_TO_POINTER(slot + 1));
  }
  return encoder->timed.items[time] = frame;
}

Encoder *frame_encoder(const SmtFrame *frame) {
  return frame->encoder;
}

const Z3_ast *frame_variables(const SmtFrame *frame) {
  return frame->variables;
}

bool encoder_slot_of(const Encoder *encoder, Z3_ast variable, uint32_t *slot) {
  uint32_t entry = GPOINTER_TO_UINT(g_hash_table_lookup(encoder->slot_of, variable));
  *slot = entry - 1;
  return entry != 0;
}

// Encodes the members of the cone that are not yet encoded.
static bool catch_up(SmtFrame *frame) {
  Smt *smt = frame->encoder->smt;
  const Cone *cone = &frame->cone;
  AstVector *encoded = &frame->encoded;
  if (!vector_reserve(smt_budget(smt), encoded, cone->order.count))
    return false;
  for (; encoded->count < cone->order.count; encoded->count++) {
    if (is_due(encoded->count) && smt_spent(smt))
      return false;
    const TermNode *node = term_node(cone->terms, cone->order.items[encoded->count]);
    Z3_ast operands[3] = {0};
    for (unsigned i = 0; i < node->arity; i++)
      operands[i] = encoded->items[cone_position(cone, node->operands[i])];
    encoded->items[encoded->count] =
        operator_encode(smt, cone->terms, node, operands, frame->variables);
  }
  return true;
}

static Z3_ast encode(SmtFrame *frame, Term term) {
  if (budget_state(frame->encoder->arena.budget) == BUDGET_LEFT && cone_add(&frame->cone, term) &&
      catch_up(frame))
    return frame->encoded.items[cone_position(&frame->cone, term)];
  cone_truncate(&frame->cone, frame->encoded.count);
  return smt_number(frame->encoder->smt, 0);
}

Z3_ast frame_truth(SmtFrame *frame, Term term) {
  return operator_truth(frame->encoder->smt, encode(frame, term));
}

Z3_ast frame_number(SmtFrame *frame, Term term) {
  return operator_number(frame->encoder->smt, encode(frame, term));
}

Z3_ast frame_value_for(SmtFrame *frame, Term term, uint32_t slot) {
  return frame->encoder->slots[slot].is_truth ? frame_truth(frame, term)
                                              : frame_number(frame, term);
}

static Z3_ast slot_is(const SmtFrame *frame, uint32_t slot, int64_t value) {
  Smt *smt = frame->encoder->smt;
  return smt_equal(smt, frame->variables[slot],
                   frame->encoder->slots[slot].is_truth ? smt_truth(smt, value)
                                                        : smt_number(smt, value));
}

static Z3_ast slot_typed(const SmtFrame *frame, uint32_t slot) {
  Smt *smt = frame->encoder->smt;
  const SlotFacts *facts = &frame->encoder->slots[slot];
  Range range = terms_slot_range(frame->cone.terms, slot);
  Z3_ast typed =
      facts->is_truth ? smt_truth(smt, true) : smt_within(smt, frame->variables[slot], range);
  if (facts->length == NO_QUEUE)
    return typed;
  Z3_ast unused =
      smt_within(smt, frame->variables[facts->length], (Range){INT64_MIN, facts->position});
  Z3_ast at_start = slot_is(frame, slot, range.lo == INT64_MIN ? 0 : range.lo);
  return smt_and(smt, typed, smt_implies(smt, unused, at_start));
}

// Each slot has its value in the state or, without a state, is typed.
static Z3_ast all_slots(const SmtFrame *frame, const int64_t *state) {
  Smt *smt = frame->encoder->smt;
  uint32_t count = frame->encoder->slot_count;
  Z3_ast *parts = budget_alloc(smt_budget(smt), count, sizeof(Z3_ast));
  uint32_t slot = 0;
  for (; parts && slot < count && !(is_due(slot) && smt_spent(smt)); slot++)
    parts[slot] = state ? slot_is(frame, slot, state[slot]) : slot_typed(frame, slot);
  Z3_ast all = smt_all(smt, parts, slot);
  budget_free(smt_budget(smt), (void *)parts);
  return all;
}

Z3_ast frame_typed(SmtFrame *frame) {
  Z3_ast typed = frame->typed ? frame->typed : all_slots(frame, NULL);
  if (budget_state(frame->encoder->arena.budget) == BUDGET_LEFT)
    frame->typed = typed;
  return typed;
}

Z3_ast frame_is(SmtFrame *frame, const int64_t *state) {
  return all_slots(frame, state);
}

bool frame_read(SmtFrame *frame, int64_t *state) {
  for (uint32_t slot = 0; slot < frame->encoder->slot_count; slot++)
    if (!smt_value(frame->encoder->smt, frame->variables[slot], &state[slot]))
      return false;
  return true;
}
