#include "draw/dot.h"

#include "report/page.h"

#include <string.h>

enum { CAPTION_WIDTH = 72, MOST_CAPTION_LINES = 6 };

Dot dot_begin(GString *out, const PictureOptions *options, const char *settings) {
  Dot dot = {out, g_string_new(NULL), options};
  g_string_append_printf(
      out,
      "digraph tense {\n"
      "  graph [id=\"picture\", fontname=Helvetica, fontsize=11, pad=0.15, %s];\n"
      "  node [fontname=Helvetica, fontsize=12, color=\"" PICTURE_INK "\", fontcolor=\"" PICTURE_INK
      "\", style=filled, fillcolor=white];\n"
      "  edge [fontname=Helvetica, fontsize=11, color=\"" PICTURE_INK "\", fontcolor=\"" PICTURE_INK
      "\", arrowsize=0.75];\n",
      settings);
  return dot;
}

void dot_end(Dot *dot) {
  if (dot->caption->len && !dot->options->bare)
    g_string_append_printf(dot->out,
                           "  label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">"
                           "<tr><td height=\"10\"></td></tr>\n%s  </table>>;\n",
                           dot->caption->str);
  g_string_append(dot->out, "}\n");
  g_string_free(dot->caption, TRUE);
}

void dot_edge(Dot *dot, DotNode tail, DotNode head, bool against_flow) {
  bool back = against_flow && !dot->options->for_reading;
  DotNode first = back ? head : tail;
  DotNode second = back ? tail : head;
  g_string_append_printf(dot->out, "  %c%u -> %c%u [%s", first.kind, first.number, second.kind,
                         second.number, back ? "dir=back, class=\"back " : "class=\"");
}

// Graphviz expands `\N` and its like even here. XML has no U+FFFE or U+FFFF.
static void add_character(GString *label, gunichar c) {
  static const char *const escapes[128] = {
      ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\\'] = "\\\\"};
  if (c < G_N_ELEMENTS(escapes) && escapes[c])
    g_string_append(label, escapes[c]);
  else
    g_string_append_unichar(label, c == 0xFFFE || c == 0xFFFF ? 0xFFFD : c);
}

void dot_text(GString *label, const char *text, size_t longest) {
  Page visible = page_new(NULL);
  page_text(&visible, *text ? text : " "); // Graphviz refuses an element with nothing in it
  const char *at = visible.text->str;
  for (size_t count = 0; *at && count < longest; at = g_utf8_next_char(at), count++)
    add_character(label, g_utf8_get_char(at));
  g_string_append(label, *at ? "…" : "");
  page_free(&visible);
}

// The length in bytes of the first line, which ends after a colon if it can, so as to keep a
// formula in one piece, and else at a space, unless one word fills it.
static size_t line_length(const char *text) {
  const char *at = text;
  const char *space = NULL;
  for (size_t count = 0; *at && count < CAPTION_WIDTH; at = g_utf8_next_char(at), count++)
    space = *at == ' ' && count ? at : space;
  const char *colon = g_strstr_len(text, at - text, ": ");
  space = colon ? colon + 1 : space;
  return (size_t)((*at && space ? space : at) - text);
}

void dot_caption(Dot *dot, const char *colour, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *raw = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *text = g_utf8_make_valid(raw, -1);
  if (dot->options->words)
    g_string_append_printf(dot->options->words, "%s\n", text);
  const char *at = text;
  for (unsigned lines = 1; *at; lines++) {
    size_t length = lines < MOST_CAPTION_LINES ? line_length(at) : strlen(at);
    g_autofree char *line = g_strndup(at, length);
    g_string_append_printf(dot->caption, "    <tr><td align=\"left\"><font color=\"%s\">", colour);
    dot_text(dot->caption, line, CAPTION_WIDTH);
    g_string_append(dot->caption, "</font></td></tr>\n");
    at += length + (at[length] == ' ');
  }
}
