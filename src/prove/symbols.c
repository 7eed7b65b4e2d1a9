#include "prove/symbols.h"

#include "model/designator.h"

#include <string.h>

typedef struct Namer {
  Symbols *symbols;
  GHashTable *value_names;
  GHashTable *enums;  // from an enum's names to its symbols
  GHashTable *values; // from a position and a name to their symbol, which enums share
} Namer;

GHashTable *symbols_new_names(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

// Between bars a symbol may have any printable character but `|` and `\`. A name that is taken gets
// a number after a `~`, which for that reason no name keeps.
static char *fresh_stem(GHashTable *taken, const char *name) {
  char *stem = g_strdup(name);
  for (char *c = stem; *c; c++)
    if (g_ascii_iscntrl(*c) || strchr("|\\~@", *c))
      *c = '_';
  guint count = GPOINTER_TO_UINT(g_hash_table_lookup(taken, stem)) + 1;
  char *fresh = count > 1 ? g_strdup_printf("%s~%u", stem, count) : g_strdup(stem);
  // Symbols that begin with a dot are the solver's.
  if (*fresh == '.')
    *fresh = '~';
  g_hash_table_insert(taken, stem, GUINT_TO_POINTER(count));
  return fresh;
}

static bool needs_bars(const char *stem) {
  return g_ascii_isdigit(*stem) || stem[strspn(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.")];
}

char *symbols_unique(GHashTable *taken, const char *prefix, const char *name, const char *suffix) {
  g_autofree char *stem = fresh_stem(taken, name);
  const char *bar = needs_bars(stem) ? "|" : "";
  return g_strconcat(bar, prefix, stem, suffix, bar, NULL);
}

static const char *keep(Namer *namer, char *text) {
  const char *kept = arena_strndup(&namer->symbols->arena, text, strlen(text));
  g_free(text);
  return kept;
}

static const char *name_value(Namer *namer, const char *name, uint32_t position) {
  g_autofree char *key = g_strdup_printf("%u %s", position, name);
  const char *symbol = g_hash_table_lookup(namer->values, key);
  if (symbol)
    return symbol;
  Symbols *symbols = namer->symbols;
  symbol = keep(namer, symbols_unique(namer->value_names, "$", name, ""));
  if (!symbol ||
      !vector_push(symbols->arena.budget, &symbols->values, (ValueSymbol){symbol, position}))
    return NULL;
  g_hash_table_insert(namer->values, g_steal_pointer(&key), (void *)symbol);
  return symbol;
}

static const char *const *name_values(Namer *namer, const Shape *shape) {
  const char **values = (const char **)g_hash_table_lookup(namer->enums, (void *)shape->names);
  if (values)
    return values;
  values = (const char **)arena_alloc(&namer->symbols->arena, shape->count, sizeof *values);
  for (uint32_t i = 0; values && i < shape->count; i++)
    if (!(values[i] = name_value(namer, shape->names[i], i)))
      return NULL;
  g_hash_table_insert(namer->enums, (void *)shape->names, (void *)values);
  return values;
}

// The standard allows every character beyond ASCII, so those need not stay percent-encoded.
static char *readable(const char *name) {
  GString *text = g_string_new(NULL);
  for (const char *c = name; *c; c++)
    if (*c == '%' && c[1] >= '8') {
      g_string_append_c(text, (char)(g_ascii_xdigit_value(c[1]) * 16 + g_ascii_xdigit_value(c[2])));
      c += 2;
    } else {
      g_string_append_c(text, *c);
    }
  return g_string_free(text, false);
}

static bool name_slot(Namer *namer, uint32_t slot) {
  Symbols *symbols = namer->symbols;
  const SlotFacts *facts = &symbols->facts[slot];
  SlotSymbol symbol = {.stem = keep(namer, readable(facts->name)), .is_bool = facts->is_truth};
  symbol.needs_bars = symbol.stem && needs_bars(symbol.stem);
  if (symbols->model->shape && symbols->model->kind != MODEL_NET && !symbol.is_bool) {
    g_auto(Designator) designator = designator_of_slot(symbols->model, slot);
    if (designator.shape->kind == SHAPE_ENUM &&
        !(symbol.values = name_values(namer, designator.shape)))
      return false;
  }
  return symbol.stem && vector_push(symbols->arena.budget, &symbols->slots, symbol);
}

static const char *logic_of(const Model *model) {
  for (Term id = 0; id < terms_count(model->terms); id++) {
    const TermNode *term = term_node(model->terms, id);
    if (term->op == TERM_DIVIDE || term->op == TERM_REMAINDER ||
        (term->op == TERM_MULTIPLY &&
         term_node(model->terms, term->operands[0])->op != TERM_CONSTANT &&
         term_node(model->terms, term->operands[1])->op != TERM_CONSTANT))
      return "QF_NIA";
  }
  return "QF_LIA";
}

bool symbols_init(Symbols *symbols, const Model *model) {
  *symbols =
      (Symbols){.model = model, .logic = logic_of(model), .arena = {.budget = model->budget}};
  symbols->facts = slots_describe(model, &symbols->arena);
  g_autoptr(GHashTable) value_names = symbols_new_names();
  g_autoptr(GHashTable) values = symbols_new_names();
  g_autoptr(GHashTable) enums = g_hash_table_new(NULL, NULL);
  bool named = symbols->facts != NULL;
  for (uint32_t slot = 0; named && slot < model_slot_count(model); slot++)
    named = name_slot(&(Namer){symbols, value_names, enums, values}, slot);
  return named;
}

void symbols_clear(Symbols *symbols) {
  vector_free(symbols->arena.budget, &symbols->slots);
  vector_free(symbols->arena.budget, &symbols->values);
  arena_clear(&symbols->arena);
}

const char *symbols_value(const Symbols *symbols, uint32_t slot, int64_t value) {
  const char *const *values = symbols->slots.items[slot].values;
  return values && range_has(terms_slot_range(symbols->model->terms, slot), value) ? values[value]
                                                                                   : NULL;
}
