// Wrapped text and tables, within the page's width.
#pragma once

#include "report/page.h"

// Adds anybody's text from `column` on, and ends the line. It breaks at spaces, by preference after
// a comma, and goes on at `indent`.
void page_wrap(Page *page, size_t column, size_t indent, const char *text);

// The same on a fresh line. The later lines hang by so many more columns.
void page_paragraph(Page *page, size_t indent, size_t hang, const char *text);

// Cells of text. The first row is the heading, and all rows are equally long.
typedef struct Grid {
  GPtrArray *cells;
  size_t columns;
  size_t fixed; // the columns that are repeated if the others must be split over several tables
} Grid;

Grid grid_new(size_t columns, size_t fixed);

// The cell is copied.
void grid_add(Grid *grid, const char *cell);

// Shows the grid and frees it. If all columns are fixed, the last one is wrapped.
void grid_finish(Grid *grid, Page *page, size_t indent);
