// Spells formulas with no more parentheses than the language, and a human reader, need.
#include "logic/formula.h"

#include <string.h>

// How tightly a formula holds together, loosest first.
typedef enum {
  BINDS_LOOSELY, // an atom with connectives or binders of its own
  BINDS_IFF,
  BINDS_IMPLIES,
  BINDS_OR,
  BINDS_AND,
  BINDS_UNTIL,
  BINDS_COMPARISON, // the grammar reads `!x > 0` as `!(x > 0)`, but people do not
  BINDS_UNARY,
} Binding;

static const struct {
  const char *text, *symbol;
  Binding binding;
} SPELLINGS[] = {
    [OP_FALSE] = {"false", "⊥", BINDS_UNARY},  [OP_TRUE] = {"true", "⊤", BINDS_UNARY},
    [OP_NOT] = {"!", "¬", BINDS_UNARY},        [OP_AND] = {"&&", "∧", BINDS_AND},
    [OP_OR] = {"||", "∨", BINDS_OR},           [OP_IMPLIES] = {"->", "→", BINDS_IMPLIES},
    [OP_IFF] = {"<->", "↔", BINDS_IFF},        [OP_NEXT] = {"X", "◯", BINDS_UNARY},
    [OP_EVENTUALLY] = {"F", "◇", BINDS_UNARY}, [OP_ALWAYS] = {"G", "□", BINDS_UNARY},
    [OP_UNTIL] = {"U", "U", BINDS_UNTIL},      [OP_WEAK_UNTIL] = {"W", "W", BINDS_UNTIL},
    [OP_RELEASE] = {"R", "R", BINDS_UNTIL},    [OP_ALL] = {"A", "A", BINDS_UNARY},
    [OP_EXISTS] = {"E", "E", BINDS_UNARY},
};

static bool is_name_character(const char *at) {
  return *at == '_' || g_unichar_isalnum(g_utf8_get_char(at));
}

static bool starts_with_word(const char *at, const char *word) {
  return g_str_has_prefix(at, word) && !is_name_character(at + strlen(word));
}

static bool starts_loose_operator(const char *at, bool inside_word) {
  static const char *const SYMBOLS[] = {"&", "|", "->", "=>", "?", ":",
                                        "∧", "∨", "→",  "⇒",  "↔", "⇔"};
  for (size_t i = 0; i < G_N_ELEMENTS(SYMBOLS); i++)
    if (g_str_has_prefix(at, SYMBOLS[i]))
      return true;
  return !inside_word && (starts_with_word(at, "and") || starts_with_word(at, "or"));
}

// An atom is source text, so what stands outside its brackets and quotes says how it binds.
static Binding text_binding(const char *text) {
  Binding binding = BINDS_UNARY;
  int depth = 0;
  bool quoted = false;
  bool inside_word = false;
  for (const char *at = text; *at; at = g_utf8_next_char(at)) {
    if (*at == '"')
      quoted = !quoted;
    else if (!quoted && strchr("([{", *at))
      depth++;
    else if (!quoted && strchr(")]}", *at))
      depth--;
    else if (!quoted && depth == 0 && starts_loose_operator(at, inside_word))
      return BINDS_LOOSELY;
    else if (!quoted && depth == 0 && !is_name_character(at) && !strchr(".'!", *at))
      binding = BINDS_COMPARISON;
    inside_word = is_name_character(at);
  }
  return binding;
}

static Binding node_binding(const FormulaNode *node) {
  return node->text ? text_binding(node->text) : SPELLINGS[node->op].binding;
}

// Whether a temporal letter in front of this would be read as a name.
static bool hides_letter(const FormulaNode *node) {
  const char *text = node->text;
  return text && (strchr("-{", *text) || starts_with_word(text, "U") ||
                  starts_with_word(text, "W") || starts_with_word(text, "R"));
}

typedef struct FormulaWriter {
  const Formulas *formulas;
  const Notation *notation;
  GString *out;
  size_t end; // of the room in `out`
  bool cut;
} FormulaWriter;

// An operand that has a name is written as an atom would be.
static FormulaNode operand_node(const FormulaWriter *writer, Formula operand) {
  const Notation *notation = writer->notation;
  const char *name = notation->name ? notation->name(notation->context, operand) : NULL;
  return name ? (FormulaNode){.op = OP_ATOM, .text = name}
              : *formula_node(writer->formulas, operand);
}

static void put(FormulaWriter *writer, const char *text) {
  writer->cut = writer->cut || writer->out->len >= writer->end;
  if (!writer->cut)
    g_string_append(writer->out, text);
}

static void put_operator(FormulaWriter *writer, Operator op) {
  put(writer, writer->notation->symbols ? SPELLINGS[op].symbol : SPELLINGS[op].text);
}

static void write_node(FormulaWriter *writer, const FormulaNode *node, bool under_quantifier);

static void write_operand(FormulaWriter *writer, const FormulaNode *operand, bool parenthesised,
                          bool under_quantifier) {
  if (parenthesised)
    put(writer, "(");
  write_node(writer, operand, under_quantifier);
  if (parenthesised)
    put(writer, ")");
}

static void write_unary(FormulaWriter *writer, const FormulaNode *node) {
  FormulaNode operand = operand_node(writer, node->left);
  bool quantifier = operator_is_quantifier(node->op);
  bool tight = node->op == OP_NOT || (writer->notation->symbols && !quantifier);
  bool parenthesised = tight ? node_binding(&operand) < BINDS_UNARY
                             : node_binding(&operand) < BINDS_COMPARISON || hides_letter(&operand);
  put_operator(writer, node->op);
  if (!tight && !(quantifier && (parenthesised || operator_is_temporal(operand.op))))
    put(writer, " ");
  write_operand(writer, &operand, parenthesised, quantifier);
}

// Directly inside `A( )` or `E( )`, an until beside a connective must have parentheses.
static void write_side(FormulaWriter *writer, const FormulaNode *node, bool right,
                       bool under_quantifier) {
  FormulaNode operand = operand_node(writer, right ? node->right : node->left);
  Binding inner = node_binding(&operand);
  Binding outer = SPELLINGS[node->op].binding;
  bool chains = node->op == OP_AND || node->op == OP_OR || (right && node->op != OP_IFF);
  bool parenthesised = inner < outer || (inner == outer && !chains) ||
                       (under_quantifier && inner == BINDS_UNTIL && outer != BINDS_UNTIL);
  write_operand(writer, &operand, parenthesised, under_quantifier && !parenthesised);
}

static void write_node(FormulaWriter *writer, const FormulaNode *node, bool under_quantifier) {
  if (writer->cut)
    return;
  if (node->text) {
    put(writer, node->text);
  } else if (operator_arity(node->op) == 0) {
    put_operator(writer, node->op);
  } else if (operator_arity(node->op) == 1) {
    write_unary(writer, node);
  } else {
    write_side(writer, node, false, under_quantifier);
    put(writer, " ");
    put_operator(writer, node->op);
    put(writer, " ");
    write_side(writer, node, true, under_quantifier);
  }
}

void formula_spell(const Formulas *formulas, Formula formula, const Notation *notation,
                   GString *out) {
  FormulaWriter writer = {formulas, notation, out,
                          .end = notation->limit ? out->len + notation->limit : SIZE_MAX};
  write_node(&writer, formula_node(formulas, formula), false);
  if (writer.cut)
    g_string_append(out, notation->symbols ? "…" : "...");
}

void formula_write(const Formulas *formulas, Formula formula, GString *out) {
  formula_spell(formulas, formula, &(Notation){0}, out);
}
