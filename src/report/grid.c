#include "report/grid.h"

#include <string.h>

enum { GAP = 2, LEAST_ROOM = 24 };

// The end of the longest run of words that fits, which has at least one.
static const char *line_end(const char *text, size_t room) {
  const char *end = text;
  const char *comma = NULL;
  size_t width = 0;
  while (*end) {
    size_t length = 1 + strcspn(end + 1, " ");
    g_autofree char *word = g_strndup(end, length);
    width += text_width(word);
    if (width > room && end > text)
      return comma ? comma : end;
    end += length;
    if (end[-1] == ',' && 3 * width >= 2 * room)
      comma = end;
  }
  return end;
}

void page_wrap(Page *page, size_t column, size_t indent, const char *text) {
  for (;; column = indent) {
    const char *end = line_end(text, MAX(page->width, column + LEAST_ROOM) - column);
    page_bytes(page, text, (size_t)(end - text));
    page_add(page, "\n");
    text = end + strspn(end, " ");
    if (!*text)
      return;
    page_pad(page, 0, indent);
  }
}

void page_paragraph(Page *page, size_t indent, size_t hang, const char *text) {
  page_pad(page, 0, indent);
  page_wrap(page, indent, indent + hang, text);
}

Grid grid_new(size_t columns, size_t fixed) {
  return (Grid){g_ptr_array_new_with_free_func(g_free), columns, fixed};
}

void grid_add(Grid *grid, const char *cell) {
  g_ptr_array_add(grid->cells, g_strdup(cell));
}

// Shows the fixed columns, and those from `first` to before `end`.
static void show_columns(const Grid *grid, Page *page, size_t indent, const size_t *widths,
                         size_t first, size_t end) {
  for (size_t row = 0; row < grid->cells->len && page_spill(page); row += grid->columns) {
    size_t column = 0;
    size_t wanted = indent;
    bool ended = false;
    for (size_t i = 0; i < end; i = i + 1 == grid->fixed ? first : i + 1) {
      const char *cell = g_ptr_array_index(grid->cells, row + i);
      if (*cell) {
        page_pad(page, column, wanted);
        ended = row && i + 1 == grid->columns && grid->fixed == grid->columns;
        if (ended)
          page_wrap(page, wanted, wanted, cell);
        else
          column = wanted + (row ? page_text(page, cell) : page_styled(page, STYLE_DIM, cell));
      }
      wanted += widths[i] ? widths[i] + GAP : 0;
    }
    page_add(page, ended ? "" : "\n");
  }
}

void grid_finish(Grid *grid, Page *page, size_t indent) {
  size_t *widths = g_new0(size_t, grid->columns);
  for (size_t i = 0; i < grid->cells->len; i++) {
    size_t width = text_width(g_ptr_array_index(grid->cells, i));
    widths[i % grid->columns] = MAX(widths[i % grid->columns], width);
  }
  size_t margin = indent;
  for (size_t i = 0; i < grid->fixed; i++)
    margin += widths[i] ? widths[i] + GAP : 0;
  size_t end = grid->fixed;
  do {
    size_t first = end;
    size_t room = MAX(page->width, margin + LEAST_ROOM) - margin;
    for (size_t used = 0; end < grid->columns && (end == first || used + widths[end] <= room);
         end++)
      used += widths[end] + GAP;
    page_add(page, first > grid->fixed ? "\n" : "");
    show_columns(grid, page, indent, widths, first, end);
  } while (end < grid->columns);
  g_free(widths);
  g_ptr_array_unref(grid->cells);
}
