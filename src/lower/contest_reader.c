#include "lower/contest_reader.h"

void contest_refuse(ContestReader *reader, const Element *element, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_autofree char *message = g_strdup_vprintf(format, values);
  va_end(values);
  diagnostics_error(reader->diagnostics, element->span, "%s", message);
  reader->failed = true;
}

void contest_unexpected(ContestReader *reader, const Element *element, const char *wanted) {
  contest_refuse(reader, element, "expected %s, but found <%s>", wanted, element->name);
}

bool contest_has_operands(ContestReader *reader, const Element *element, size_t least,
                          size_t most) {
  size_t count = 0;
  for (const Element *child = element->children; child; child = child->next)
    count++;
  if (least <= count && count <= most && (!*element->text || !count))
    return true;
  if (*element->text && most)
    contest_refuse(reader, element, "<%s> takes elements, and not the text '%.60s'", element->name,
                   element->text);
  else
    contest_refuse(reader, element, "<%s> takes %s%zu element%s, but has %zu", element->name,
                   least < most ? "at least " : "", least, least == 1 ? "" : "s", count);
  return false;
}

void contest_push(ContestReader *reader, uint32_t operand) {
  (void)vector_push(reader->model->budget, &reader->stack, operand);
}

const uint32_t *contest_pop_to(ContestReader *reader, size_t base, size_t *count) {
  *count = reader->stack.count - base;
  reader->stack.count = base;
  return reader->stack.items + base;
}
