#include "lower/text.h"

#include "base/name.h"
#include "lower/set.h"
#include "sema/walk.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_QUOTE = 60 };

// The end of the space or comment that starts here, or `at` itself.
static const char *skip_blank(const char *at, const char *end) {
  if (at[0] == '/' && at[1] == '*') {
    const char *close = strstr(at + 2, "*/");
    return close ? close + 2 : end;
  }
  if (at[0] == '/' && at[1] == '/') {
    while (at < end && !line_ending(at))
      at++;
    return at;
  }
  return line_ending(at) || g_unichar_isspace(g_utf8_get_char(at)) ? g_utf8_next_char(at) : at;
}

// The end of the quoted name that starts here, or else of the character. As in the scanner, a curly
// quote closes only a name that a curly one has opened.
static const char *skip_sign(const char *at, const char *end) {
  gunichar first = g_utf8_get_char(at);
  at = g_utf8_next_char(at);
  if (first != '"' && first != U'“' && first != U'”' && first != U'„')
    return at;
  for (bool escaped = false; at < end;) {
    gunichar c = g_utf8_get_char(at);
    at = g_utf8_next_char(at);
    if (!escaped && (c == '"' || (first != '"' && (c == U'“' || c == U'”'))))
      break;
    escaped = !escaped && c == '\\';
  }
  return at;
}

void text_append_source(GString *out, Span span) {
  const char *at = span.source->text + span.start, *end = span.source->text + span.end;
  g_autofree char *composed = at < end ? name_compose(at, end - at) : NULL;
  if (composed) {
    at = composed;
    end = at + strlen(at);
  }
  while (at < end) {
    const char *next = skip_blank(at, end);
    if (next == at) {
      next = skip_sign(at, end);
      g_string_append_len(out, at, next - at);
    } else if (out->len && out->str[out->len - 1] != ' ') {
      g_string_append_c(out, ' ');
    }
    at = next;
  }
}

const char *text_keep_source(Lowering *lw, Span span) {
  text_append_source(sema_begin_text(&lw->sema), span);
  return sema_keep_text(&lw->sema, &lw->model->arena);
}

const char *text_quote(Lowering *lw, Span span) {
  GString *out = sema_begin_text(&lw->sema);
  uint32_t end = span.end;
  span.end = MIN(end, span.start + 8 * LONGEST_QUOTE);
  while ((span.source->text[span.end] & 0xC0) == 0x80)
    span.end--;
  text_append_source(out, span);
  bool too_long = g_utf8_strlen(out->str, -1) > LONGEST_QUOTE;
  if (too_long)
    g_string_truncate(out, (gsize)(g_utf8_offset_to_pointer(out->str, LONGEST_QUOTE) - out->str));
  if (too_long || span.end < end)
    g_string_append(out, "...");
  return sema_keep_text(&lw->sema, &lw->sema.arena);
}

static int64_t constant_cell(Lowering *lw, Value value, uint32_t cell) {
  return term_range(lw->terms, value_cell(lw, value, cell)).lo;
}

static void append_parts(Lowering *lw, GString *out, Value value) {
  const Type *type = value.type;
  bool queue = type->kind == SHAPE_QUEUE;
  uint32_t count =
      queue ? (uint32_t)CLAMP(constant_cell(lw, value, 0), 0, type->count) : type->count;
  const char *separator = "";
  for (uint32_t i = 0; i < count; i++) {
    if (type->kind == SHAPE_SET && !constant_cell(lw, value, i))
      continue;
    sema_afford_text(&lw->sema);
    g_string_append(out, separator);
    separator = ", ";
    if (type->kind == SHAPE_RECORD)
      text_append_value(lw, out, value_part(value, type->fields[i].type, type->fields[i].offset));
    else if (type->kind == SHAPE_SET)
      text_append_value(lw, out, set_member(lw, value, i));
    else
      text_append_value(lw, out,
                        value_part(value, type->element, queue + i * type->element->cells));
  }
}

void text_append_value(Lowering *lw, GString *out, Value value) {
  const Type *type = value.type;
  if (!type)
    return;
  if (type->kind == SHAPE_BOOL) {
    g_string_append(out, constant_cell(lw, value, 0) ? "true" : "false");
  } else if (type->kind == SHAPE_NUMBER) {
    g_string_append_printf(out, "%" PRId64, constant_cell(lw, value, 0));
  } else if (type->kind == SHAPE_ENUM) {
    name_append(out, type->names[constant_cell(lw, value, 0)]);
  } else {
    const char *brackets = type->kind == SHAPE_RECORD ? "()"
                           : type->kind == SHAPE_SET  ? "{}"
                                                      : "[]";
    if (type->name)
      name_append(out, type->name);
    g_string_append_c(out, brackets[0]);
    append_parts(lw, out, value);
    g_string_append_c(out, brackets[1]);
  }
}

void text_append_locals(Lowering *lw, GString *out, const Local *last, uint32_t count) {
  if (count > 1) {
    text_append_locals(lw, out, last->outer, count - 1);
    g_string_append(out, ", ");
  }
  text_append_value(lw, out, last->value);
}

static void append_local(Lowering *lw, GString *out, const Local *local, bool parenthesised) {
  const Expr *argument = local->argument;
  bool bracket =
      parenthesised || (argument && !argument->parenthesised && argument->kind >= EXPR_NEGATE);
  g_string_append(out, bracket ? "(" : "");
  if (argument) {
    Context outer = lowering_return_to(lw, local->caller);
    text_append_expression(lw, out, argument);
    lw->context = outer;
  } else {
    text_append_value(lw, out, local->value);
  }
  g_string_append(out, bracket ? ")" : "");
}

void text_append_expression(Lowering *lw, GString *out, const Expr *expr) {
  const Local *outer = lw->context.locals;
  const Local *local = expr->kind == EXPR_NAME ? lowering_local(lw, expr->name) : NULL;
  lowering_enter(lw, expr->span);
  sema_afford_text(&lw->sema);
  if (local && (local->argument || local->value.type)) {
    append_local(lw, out, local, expr->parenthesised);
  } else {
    Span rest = expr->span;
    const Expr *part = NULL;
    for (uint32_t i = 0; (part = expr_part(expr, i)); i++) {
      if (part->span.start >= rest.start) { // binders may share their domain
        text_append_source(out, (Span){rest.source, rest.start, part->span.start});
        text_append_expression(lw, out, part);
        rest.start = part->span.end;
      }
      if (expr_binds(expr) && i < expr->quantifier.binders.count)
        lowering_bind(lw, lowering_new(lw, Local, 1), expr->quantifier.binders.items[i].name.name,
                      NO_VALUE);
    }
    text_append_source(out, rest);
  }
  lowering_leave(lw);
  lw->context.locals = outer;
}
