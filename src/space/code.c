#include "space/code.h"

void code_clear(Code *code, Budget *budget) {
  vector_free(budget, &code->instructions);
  vector_free(budget, &code->touches);
  vector_free(budget, &code->entries);
  *code = (Code){0};
}

bool frame_reserve(Frame *frame, const Code *code, Budget *budget) {
  if (frame->columns && code->column_bytes <= frame->column_bytes)
    return true;
  char *columns = budget_resize(budget, frame->columns, code->column_bytes, 1);
  if (columns) {
    frame->columns = columns;
    frame->column_bytes = code->column_bytes;
  }
  return columns;
}
