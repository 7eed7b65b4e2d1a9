// A verdict's evidence for people: its trace, the captioned branches of its tree, and remarks.
#pragma once

#include "report/page.h"
#include "result/result.h"

void evidence_text(Page *page, const Model *model, const Verdict *verdict);

// Opens a line with a tick, a cross or a question mark.
void mark_text(Page *page, Truth good);

// A dim line, indented like the rows of a trace.
void remark_text(Page *page, const char *remark);

// A formula's text, cut short if it is very long.
void formula_text(Page *page, const char *text);

// The line that rules the starvation out: `fair weak P[1].enter;`. The caller frees it.
char *starved_cure(const Starved *starved);
