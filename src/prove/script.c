#include "prove/script.h"

#include <assert.h>
#include <inttypes.h>

enum { MOST_REPEATED_SIZE = 8, MOST_DEPTH = 40 };

Script script_new(FILE *out, const Model *model, const Symbols *symbols) {
  return (Script){.out = out, .model = model, .symbols = symbols, .cone = {.terms = model->terms}};
}

void script_clear(Script *script) {
  cone_clear(&script->cone);
  vector_free(script->model->budget, &script->roots);
  vector_free(script->model->budget, &script->nodes);
}

// The stream remembers a failed write, and its owner asks.
void script_print(Script *script, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vfprintf(script->out, format, arguments);
  va_end(arguments);
}

void script_comment(Script *script, int indent, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  for (char *c = text; *c; c++)
    if (g_ascii_iscntrl(*c))
      *c = ' ';
  script_print(script, "%*s; %s\n", indent, "", text);
}

void script_number(Script *script, int64_t value) {
  if (value < 0)
    script_print(script, "(- %" PRIu64 ")", -(uint64_t)value);
  else
    script_print(script, "%" PRId64, value);
}

void script_variable(Script *script, uint32_t slot, const char *time) {
  const SlotSymbol *symbol = &script->symbols->slots.items[slot];
  script_print(script, symbol->needs_bars ? "|%s@%s|" : "%s@%s", symbol->stem, time);
}

void script_read(Script *script, uint32_t slot) {
  Range range = terms_slot_range(script->model->terms, slot);
  if (range.lo == range.hi)
    script_number(script, range.lo);
  else
    script_variable(script, slot, script->time);
}

static ScriptNode *node_of(const Script *script, Term term) {
  return &script->nodes.items[cone_position(&script->cone, term)];
}

static const TermNode *term_of(const Script *script, Term term) {
  return term_node(script->model->terms, term);
}

static bool slot_is_bool(const Script *script, int64_t slot) {
  return script->symbols->slots.items[slot].is_bool;
}

static bool fits_bool(const Script *script, Term term) {
  return term <= TERM_TRUE || node_of(script, term)->is_bool;
}

static bool has_bool_sort(const Script *script, const TermNode *term) {
  if (term->op == TERM_SLOT)
    return slot_is_bool(script, term->detail);
  if (term->op == TERM_IF)
    return fits_bool(script, term->operands[1]) && fits_bool(script, term->operands[2]);
  if (term->op != TERM_LOAD)
    return term->op >= TERM_NOT && term->op <= TERM_LESS;
  List slots = terms_list(script->model->terms, term->detail);
  for (uint32_t i = 0; i < slots.count; i++)
    if (!slot_is_bool(script, slots.items[i]))
      return false;
  return true;
}

void script_need(Script *script, Term term) {
  script->refused |=
      !cone_add(&script->cone, term) || !vector_push(script->model->budget, &script->roots, term);
}

static void count_uses(Script *script) {
  const IndexVector *order = &script->cone.order;
  for (size_t i = 0; i < order->count; i++) {
    const TermNode *term = term_of(script, order->items[i]);
    script->nodes.items[i] = (ScriptNode){.is_bool = has_bool_sort(script, term)};
    // The text of the operators from TERM_DIVIDE on repeats operands, except that of TERM_IF.
    for (unsigned k = 0; k < term->arity; k++)
      node_of(script, term->operands[k])->uses +=
          term->op >= TERM_DIVIDE && term->op != TERM_IF ? 2 : 1;
  }
  for (size_t i = 0; i < script->roots.count; i++)
    node_of(script, script->roots.items[i])->uses++;
}

static void choose_binding(Script *script, Term id) {
  const TermNode *term = term_of(script, id);
  ScriptNode *node = node_of(script, id);
  node->size = term->op >= TERM_LOOK_UP ? MOST_REPEATED_SIZE : 1;
  for (unsigned k = 0; k < term->arity; k++) {
    const ScriptNode *operand = node_of(script, term->operands[k]);
    node->size += operand->is_bound ? 1 : operand->size;
    node->depth = MAX(node->depth, operand->is_bound ? 1 : operand->depth + 1);
    node->level = MAX(node->level, operand->level);
  }
  node->is_bound = (node->uses > 1 && node->size > MOST_REPEATED_SIZE) || node->depth > MOST_DEPTH;
  node->level += node->is_bound;
}

// With the parentheses of a chain such as `a + (b + c)` left out.
static void write_chain(Script *script, Term id, TermOp op, Want want) {
  const TermNode *term = term_of(script, id);
  if (term->op == op && !node_of(script, id)->is_bound) {
    write_chain(script, term->operands[0], op, want);
    write_chain(script, term->operands[1], op, want);
    return;
  }
  script_print(script, " ");
  script_term(script, id, want);
}

// In the pattern, `A`, `B` and `C` are the operands as numbers, and `P`, `Q` and `R` as formulas.
static void write_pattern(Script *script, const char *pattern, const TermNode *term) {
  for (const char *c = pattern; *c; c++)
    if (*c >= 'A' && *c <= 'C')
      script_term(script, term->operands[*c - 'A'], WANT_INT);
    else if (*c >= 'P' && *c <= 'R')
      script_term(script, term->operands[*c - 'P'], WANT_BOOL);
    else
      (void)fputc(*c, script->out);
}

static void write_slot(Script *script, uint32_t slot, Want want) {
  bool converts = want == WANT_INT && slot_is_bool(script, slot);
  script_print(script, "%s", converts ? "(ite " : "");
  script_read(script, slot);
  script_print(script, "%s", converts ? " 1 0)" : "");
}

// A binary search, which also clamps the index.
static void write_entries(Script *script, const TermNode *term, uint32_t first, uint32_t end,
                          Want want) {
  if (end - first == 1) {
    int64_t entry = terms_list(script->model->terms, term->detail).items[first];
    if (term->op == TERM_LOAD)
      write_slot(script, (uint32_t)entry, want);
    else
      script_number(script, entry);
    return;
  }
  uint32_t middle = first + (end - first) / 2;
  write_pattern(script, "(ite (< A ", term);
  script_print(script, "%u) ", middle);
  write_entries(script, term, first, middle, want);
  script_print(script, " ");
  write_entries(script, term, middle, end, want);
  script_print(script, ")");
}

static void write_equality(Script *script, const TermNode *term) {
  Term left = term->operands[0];
  Term right = term->operands[1];
  if (term_of(script, right)->op == TERM_SLOT) {
    left = term->operands[1];
    right = term->operands[0];
  }
  if (fits_bool(script, left) && fits_bool(script, right)) {
    write_pattern(script, "(= P Q)", term);
  } else if (term_of(script, left)->op == TERM_SLOT && !node_of(script, left)->is_bool) {
    script_print(script, "(= ");
    script_term(script, left, WANT_INT);
    script_print(script, " ");
    script_value(script, right, term_of(script, left)->detail);
    script_print(script, ")");
  } else {
    write_pattern(script, "(= A B)", term);
  }
}

// SMT-LIB's `div` and `mod` are Euclidean too, but leave a division by zero open.
static const char *pattern_of(const Script *script, const TermNode *term, Want want) {
  static const char *const patterns[] = {[TERM_NOT] = "(not P)",
                                         [TERM_LESS] = "(< A B)",
                                         [TERM_SUBTRACT] = "(- A B)",
                                         [TERM_MULTIPLY] = "(* A B)",
                                         [TERM_DIVIDE] = "(ite (= B 0) 0 (div A B))",
                                         [TERM_REMAINDER] = "(ite (= B 0) 0 (mod A B))",
                                         [TERM_MIN] = "(ite (< A B) A B)",
                                         [TERM_MAX] = "(ite (< A B) B A)",
                                         [TERM_IF] = "(ite P B C)"};
  int64_t divisor = 0;
  if ((term->op == TERM_DIVIDE || term->op == TERM_REMAINDER) &&
      term_is_constant(script->model->terms, term->operands[1], &divisor) && divisor)
    return term->op == TERM_DIVIDE ? "(div A B)" : "(mod A B)";
  return term->op == TERM_IF && want == WANT_BOOL ? "(ite P Q R)" : patterns[term->op];
}

// In the term's own sort.
static void write_operator(Script *script, Term id) {
  const TermNode *term = term_of(script, id);
  Want want = node_of(script, id)->is_bool ? WANT_BOOL : WANT_INT;
  if (term->op == TERM_SLOT) {
    write_slot(script, term->detail, want);
  } else if (term->op == TERM_AND || term->op == TERM_OR || term->op == TERM_ADD) {
    script_print(script, "(%s", term->op == TERM_AND ? "and" : term->op == TERM_OR ? "or" : "+");
    write_chain(script, term->operands[0], term->op, want);
    write_chain(script, term->operands[1], term->op, want);
    script_print(script, ")");
  } else if (term->op == TERM_EQUAL) {
    write_equality(script, term);
  } else if (term->op == TERM_LOOK_UP || term->op == TERM_LOAD) {
    write_entries(script, term, 0, terms_list(script->model->terms, term->detail).count, want);
  } else if (term->op == TERM_NOT && term_of(script, term->operands[0])->op == TERM_LESS &&
             !node_of(script, term->operands[0])->is_bound) {
    write_pattern(script, "(<= B A)", term_of(script, term->operands[0]));
  } else {
    write_pattern(script, pattern_of(script, term, want), term);
  }
}

void script_term(Script *script, Term term, Want want) {
  int64_t value = 0;
  if (script->refused)
    return;
  if (term_is_constant(script->model->terms, term, &value)) {
    if (want == WANT_BOOL)
      script_print(script, "%s", value ? "true" : "false");
    else
      script_number(script, value);
    return;
  }
  assert(cone_has(&script->cone, term));
  const ScriptNode *node = node_of(script, term);
  bool converts = node->is_bool != (want == WANT_BOOL);
  if (converts)
    script_print(script, "%s", node->is_bool ? "(ite " : "(distinct ");
  if (node->is_bound)
    script_print(script, "t%u", term);
  else
    write_operator(script, term);
  if (converts)
    script_print(script, "%s", node->is_bool ? " 1 0)" : " 0)");
}

void script_value(Script *script, Term term, uint32_t slot) {
  int64_t value = 0;
  const char *name = term_is_constant(script->model->terms, term, &value)
                         ? symbols_value(script->symbols, slot, value)
                         : NULL;
  if (name)
    script_print(script, "%s", name);
  else
    script_term(script, term, slot_is_bool(script, slot) ? WANT_BOOL : WANT_INT);
}

static int compare_levels(const void *a, const void *b, void *script) {
  Term left = *(const Term *)a;
  Term right = *(const Term *)b;
  int64_t difference = (int64_t)node_of(script, left)->level - node_of(script, right)->level;
  return difference ? (int)difference : (left > right) - (left < right);
}

// The bindings of one `let` cannot see each other, so there is one for each level.
static void write_lets(Script *script, const IndexVector *bound) {
  for (size_t i = 0; i < bound->count; i++) {
    Term term = bound->items[i];
    if (node_of(script, term)->level > script->open_lets) {
      script_print(script, "%s  (let (", script->open_lets++ ? ")\n" : "");
    } else {
      script_print(script, "\n        ");
    }
    script_print(script, "(t%u ", term);
    write_operator(script, term);
    script_print(script, ")");
  }
  script_print(script, "%s", bound->count ? ")\n" : "");
}

void script_bind(Script *script) {
  Budget *budget = script->model->budget;
  const IndexVector *order = &script->cone.order;
  script->refused |= !vector_reserve(budget, &script->nodes, order->count);
  if (script->refused)
    return;
  count_uses(script);
  IndexVector bound = {0};
  for (size_t i = 0; i < order->count; i++) {
    choose_binding(script, order->items[i]);
    if (script->nodes.items[i].is_bound)
      script->refused |= !vector_push(budget, &bound, order->items[i]);
  }
  if (bound.count)
    qsort_r(bound.items, bound.count, sizeof *bound.items, compare_levels, script);
  write_lets(script, &bound);
  vector_free(budget, &bound);
}

void script_unbind(Script *script) {
  for (; script->open_lets; script->open_lets--)
    script_print(script, ")");
  cone_truncate(&script->cone, 0);
  script->roots.count = 0;
}
