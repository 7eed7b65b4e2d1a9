#include "smt/decode.h"

typedef struct Decoder {
  const Encoder *encoder;
  Z3_context context;
  Terms *terms;
  Budget *budget;
  IndexVector known; // by the id of a Z3_ast: one more than its term, or 0
  IndexVector operands;
} Decoder;

static Term at_most(Terms *terms, Z3_decl_kind kind, Term left, Term right) {
  return kind == Z3_OP_LE || kind == Z3_OP_GT ? term_at_most(terms, left, right)
                                              : term_at_most(terms, right, left);
}

static Term all_distinct(Terms *terms, const Term *operands, size_t count) {
  Term term = TERM_TRUE;
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < i; k++)
      term = term_and(terms, term,
                      term_not(terms, term_binary(terms, TERM_EQUAL, operands[k], operands[i])));
  return term;
}

static Term fold_left(Terms *terms, TermOp op, const Term *operands, size_t count) {
  Term term = operands[0];
  for (size_t i = 1; i < count; i++)
    term = term_binary(terms, op, term, operands[i]);
  return term;
}

static bool apply(Terms *terms, Z3_decl_kind kind, const Term *operands, size_t count, Term *term) {
  switch (kind) {
  case Z3_OP_TRUE:
  case Z3_OP_AND:
    *term = term_join(terms, TERM_AND, operands, count);
    return true;
  case Z3_OP_FALSE:
  case Z3_OP_OR:
    *term = term_join(terms, TERM_OR, operands, count);
    return true;
  case Z3_OP_ADD:
    *term = term_join(terms, TERM_ADD, operands, count);
    return true;
  case Z3_OP_NOT:
    *term = term_not(terms, operands[0]);
    return true;
  case Z3_OP_IMPLIES:
    *term = term_or(terms, term_not(terms, operands[0]), operands[1]);
    return true;
  case Z3_OP_ITE:
    *term = term_if(terms, operands[0], operands[1], operands[2]);
    return true;
  case Z3_OP_EQ:
  case Z3_OP_IFF:
    *term = term_binary(terms, TERM_EQUAL, operands[0], operands[1]);
    return count == 2;
  case Z3_OP_XOR:
  case Z3_OP_DISTINCT:
    *term = all_distinct(terms, operands, count);
    return kind == Z3_OP_DISTINCT || count == 2;
  case Z3_OP_LE:
  case Z3_OP_GE:
    *term = at_most(terms, kind, operands[0], operands[1]);
    return count == 2;
  case Z3_OP_LT:
  case Z3_OP_GT:
    *term = term_not(terms, at_most(terms, kind, operands[0], operands[1]));
    return count == 2;
  case Z3_OP_UMINUS:
    *term = term_binary(terms, TERM_SUBTRACT, term_constant(terms, 0), operands[0]);
    return true;
  case Z3_OP_SUB:
    *term = fold_left(terms, TERM_SUBTRACT, operands, count);
    return true;
  case Z3_OP_MUL:
    *term = fold_left(terms, TERM_MULTIPLY, operands, count);
    return true;
  case Z3_OP_IDIV:
    *term = fold_left(terms, TERM_DIVIDE, operands, count);
    return true;
  case Z3_OP_MOD:
    *term = fold_left(terms, TERM_REMAINDER, operands, count);
    return true;
  default:
    return false;
  }
}

// Of an application whose operands' terms are at hand.
static bool translate(Decoder *decoder, Z3_ast ast, Term *term) {
  Z3_context context = decoder->context;
  Z3_sort_kind sort = Z3_get_sort_kind(context, Z3_get_sort(context, ast));
  Z3_decl_kind kind = Z3_get_decl_kind(context, Z3_get_app_decl(context, Z3_to_app(context, ast)));
  int64_t value = 0;
  uint32_t slot = 0;
  if (sort != Z3_BOOL_SORT && sort != Z3_INT_SORT)
    return false;
  if (kind == Z3_OP_ANUM && Z3_get_numeral_int64(context, ast, &value))
    *term = term_constant(decoder->terms, value);
  else if (kind == Z3_OP_UNINTERPRETED && encoder_slot_of(decoder->encoder, ast, &slot))
    *term = term_slot(decoder->terms, slot);
  else
    return apply(decoder->terms, kind, decoder->operands.items, decoder->operands.count, term);
  return true;
}

static uint32_t *known_entry(Decoder *decoder, Z3_ast ast) {
  size_t id = Z3_get_ast_id(decoder->context, ast);
  return vector_reserve(decoder->budget, &decoder->known, id + 1) ? &decoder->known.items[id]
                                                                  : NULL;
}

// Translates the last of the pending, or else puts the operands that it waits for after it.
static bool advance(Decoder *decoder, AstVector *pending, Term *term) {
  Z3_context context = decoder->context;
  size_t count = pending->count;
  Z3_ast ast = pending->items[count - 1];
  if (!Z3_is_app(context, ast))
    return false;
  Z3_app app = Z3_to_app(context, ast);
  decoder->operands.count = 0;
  for (unsigned i = 0; i < Z3_get_app_num_args(context, app); i++) {
    Z3_ast operand = Z3_get_app_arg(context, app, i);
    const uint32_t *known = known_entry(decoder, operand);
    if (!known || !(*known ? vector_push(decoder->budget, &decoder->operands, *known - 1)
                           : vector_push(decoder->budget, pending, operand)))
      return false;
  }
  if (pending->count > count)
    return true;
  uint32_t *known = known_entry(decoder, ast);
  if (!known || !translate(decoder, ast, term))
    return false;
  *known = *term + 1;
  pending->count--;
  return true;
}

static bool decode_term(const Encoder *encoder, Z3_ast ast, Term *term) {
  const Model *model = encoder_model(encoder);
  Decoder decoder = {encoder, smt_context(encoder_smt(encoder)), model->terms,
                     .budget = model->budget};
  AstVector pending = {0};
  bool ok = vector_push(model->budget, &pending, ast);
  while (ok && pending.count)
    ok = advance(&decoder, &pending, term);
  vector_free(model->budget, &pending);
  vector_free(model->budget, &decoder.known);
  vector_free(model->budget, &decoder.operands);
  return ok && budget_state(model->budget) == BUDGET_LEFT;
}

bool decode_script(Encoder *encoder, const char *script, Term *term) {
  Z3_context context = smt_context(encoder_smt(encoder));
  const Model *model = encoder_model(encoder);
  uint32_t slots = model_slot_count(model);
  SmtFrame *frame = encoder_frame(encoder, 0);
  Z3_symbol *names = (Z3_symbol *)budget_alloc(model->budget, slots + 1, sizeof(Z3_symbol));
  Z3_func_decl *variables =
      (Z3_func_decl *)budget_alloc(model->budget, slots + 1, sizeof(Z3_func_decl));
  bool ok = frame && names && variables;
  for (uint32_t slot = 0; ok && slot < slots; slot++) {
    variables[slot] = Z3_get_app_decl(context, Z3_to_app(context, frame_variables(frame)[slot]));
    names[slot] = Z3_get_decl_name(context, variables[slot]);
  }
  Z3_ast_vector assertions =
      ok ? Z3_parse_smtlib2_string(context, script, 0, NULL, NULL, slots, names, variables) : NULL;
  budget_free(model->budget, (void *)names);
  budget_free(model->budget, (void *)variables);
  if (!assertions || Z3_get_error_code(context) != Z3_OK)
    return false;
  Z3_ast_vector_inc_ref(context, assertions);
  ok = Z3_ast_vector_size(context, assertions) == 1 &&
       decode_term(encoder, Z3_ast_vector_get(context, assertions, 0), term);
  Z3_ast_vector_dec_ref(context, assertions);
  return ok;
}
