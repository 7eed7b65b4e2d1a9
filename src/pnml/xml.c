#include "pnml/xml.h"

#include "base/name.h"
#include "base/vector.h"

#define XML_DTD // for the limit on entities
#include <expat.h>

enum { CHUNK = 1 << 20, DECLARATION_ROOM = 256 };

// Expat expands an attribute's entities in memory of its own, which the budget does not count.
enum { FREE_EXPANSION_MIB = 8, MOST_AMPLIFICATION = 2 };

static const char SPACE[] = " \t\r\n";

// XML allows no space before its declaration, but pasted files have some.
static uint32_t first_tag(const Source *source) {
  uint32_t mark = source_start(source);
  return mark + strspn(source->text + mark, SPACE);
}

bool xml_is_likely(const Source *source) {
  for (uint32_t i = 0; i < source->length; i++) {
    char byte = source->text[i];
    if (byte && !strchr(SPACE, byte) && (i > 3 || !strchr("\xEF\xBB\xBF\xFE\xFF", byte)))
      return byte == '<';
  }
  return false;
}

static void note_encoding(void *encoding, const char *version, const char *name, int standalone) {
  (void)version, (void)standalone;
  *(char **)encoding = g_strdup(name);
}

// NULL stands for UTF-8. A byte-order mark outranks the declaration, which an editor that converts
// a file leaves as it was; for the same reason, a declaration in single bytes is not UTF-16.
static char *encoding_of(const Source *source) {
  const char *wide = source_wide_encoding(source);
  if (wide || source_start(source))
    return g_strdup(wide);
  char *declared = NULL;
  XML_Parser parser = XML_ParserCreate("UTF-8");
  if (parser) {
    uint32_t start = first_tag(source);
    XML_SetUserData(parser, (void *)&declared);
    XML_SetXmlDeclHandler(parser, note_encoding);
    XML_Parse(parser, source->text + start, MIN(source->length - start, DECLARATION_ROOM), true);
    XML_ParserFree(parser);
  }
  if (declared && (!g_ascii_strcasecmp(declared, "UTF-8") || //
                   !g_ascii_strncasecmp(declared, "UTF-16", strlen("UTF-16"))))
    g_clear_pointer(&declared, g_free);
  return declared;
}

static Status refuse_byte(const Source *source, size_t at, const char *encoding,
                          Diagnostics *diagnostics) {
  if (g_str_has_prefix(source->text, "\x1F\x8B") || g_str_has_prefix(source->text, "PK\3\4")) {
    diagnostics_error(diagnostics, (Span){0}, "%s is a compressed file; unpack it first",
                      source->name);
    return STATUS_BAD_INPUT;
  }
  diagnostics_error(diagnostics, (Span){source, at, MIN(at + 1, source->length)},
                    "this is not text in %s", encoding);
  diagnostics_hint(diagnostics, "name the file's real encoding in <?xml ... encoding=\"...\"?>");
  return STATUS_BAD_INPUT;
}

static Status convert(Sources *sources, const Source **source, Diagnostics *diagnostics) {
  const Source *raw = *source;
  g_autofree char *encoding = encoding_of(raw);
  if (!encoding) {
    const char *end = NULL;
    return g_utf8_validate_len(raw->text, raw->length, &end)
               ? STATUS_OK
               : refuse_byte(raw, end - raw->text, "UTF-8", diagnostics);
  }
  g_autoptr(GError) error = NULL;
  size_t read = 0, written = 0;
  g_autofree char *text =
      g_convert(raw->text, raw->length, "UTF-8", encoding, &read, &written, &error);
  if (error && error->code != G_CONVERT_ERROR_ILLEGAL_SEQUENCE) {
    diagnostics_error(diagnostics, (Span){raw, 0, 0}, "unknown encoding '%s'", encoding);
    return STATUS_BAD_INPUT;
  }
  if (!text || read < raw->length)
    return refuse_byte(raw, read, encoding, diagnostics);
  *source = sources_add(sources, raw->name, text, written);
  return *source ? STATUS_OK : STATUS_EXHAUSTED;
}

typedef struct Open {
  Element *element, *last_child;
} Open;

typedef struct Parse {
  XML_Parser parser;
  const Source *source;
  uint32_t start; // of what Expat is given
  const char *skipped;
  Arena *arena;
  Diagnostics *diagnostics;
  Status status;
  size_t depth, skipped_depth;
  VECTOR(char) text;
  Open open[XML_DEEPEST_NESTING + 1]; // the first stands for the document
} Parse;

static Span current_span(const Parse *parse) {
  uint32_t length = parse->source->length;
  XML_Index at = parse->start + MAX(XML_GetCurrentByteIndex(parse->parser), 0);
  return (Span){parse->source, MIN(at, length),
                MIN(at + XML_GetCurrentByteCount(parse->parser), length)};
}

static void stop(Parse *parse, Status status) {
  parse->status = status;
  XML_StopParser(parse->parser, false);
}

static const char *copy_string(Parse *parse, const char *text, size_t length) {
  g_autofree char *composed = name_compose(text, length);
  const char *copy = composed ? arena_strndup(parse->arena, composed, strlen(composed))
                              : arena_strndup(parse->arena, text, length);
  if (!copy)
    stop(parse, STATUS_EXHAUSTED);
  return copy;
}

static void settle_text(Parse *parse) {
  const char *text = parse->text.items;
  size_t length = parse->text.count;
  while (length && g_ascii_isspace(text[length - 1]))
    length--;
  if (length)
    parse->open[parse->depth].element->text = copy_string(parse, text, length);
  parse->text.count = 0;
}

static void add_text(void *data, const char *text, int length) {
  Parse *parse = data;
  if (parse->status != STATUS_OK || parse->skipped_depth ||
      *parse->open[parse->depth].element->text)
    return;
  while (parse->text.count == 0 && length && g_ascii_isspace(*text))
    text++, length--;
  if (!length)
    return;
  if (!vector_reserve(parse->arena->budget, &parse->text, parse->text.count + length)) {
    stop(parse, STATUS_EXHAUSTED);
    return;
  }
  memcpy(parse->text.items + parse->text.count, text, length);
  parse->text.count += length;
}

static Element *new_element(Parse *parse, const char *name, const char **attributes) {
  size_t count = g_strv_length((char **)attributes);
  Element *element = arena_alloc(parse->arena, 1, sizeof *element);
  const char **copies = (const char **)arena_alloc(parse->arena, count + 1, sizeof *copies);
  if (!element || !copies) {
    stop(parse, STATUS_EXHAUSTED);
    return NULL;
  }
  name = copy_string(parse, name, strlen(name));
  for (size_t i = 0; i < count; i++)
    copies[i] = copy_string(parse, attributes[i], strlen(attributes[i]));
  *element = (Element){.name = name, .attributes = copies, .text = "", .span = current_span(parse)};
  return element;
}

static void start_element(void *data, const char *name, const char **attributes) {
  Parse *parse = data;
  if (parse->status != STATUS_OK)
    return;
  if (parse->depth + parse->skipped_depth == XML_DEEPEST_NESTING) {
    diagnostics_error(parse->diagnostics, current_span(parse),
                      "elements are nested more than %d deep", XML_DEEPEST_NESTING);
    stop(parse, STATUS_BAD_INPUT);
    return;
  }
  const char *colon = strrchr(name, ':');
  name = colon ? colon + 1 : name;
  if (parse->skipped_depth || (parse->depth && g_strcmp0(name, parse->skipped) == 0)) {
    parse->skipped_depth++;
    return;
  }
  settle_text(parse);
  Element *element = new_element(parse, name, attributes);
  Open *parent = &parse->open[parse->depth];
  *(parent->last_child ? &parent->last_child->next : &parent->element->children) = element;
  parent->last_child = element;
  parse->open[++parse->depth] = (Open){element, NULL};
}

static void end_element(void *data, const char *name) {
  (void)name;
  Parse *parse = data;
  if (parse->status != STATUS_OK)
    return;
  if (parse->skipped_depth) {
    parse->skipped_depth--;
    return;
  }
  settle_text(parse);
  parse->depth--;
}

// Left to itself, Expat drops such an entity in silence, and with it part of the document.
static void refuse_entity(void *data, const char *name, int is_parameter) {
  (void)is_parameter;
  Parse *parse = data;
  diagnostics_error(parse->diagnostics, current_span(parse),
                    "'%s' is an external entity, and those are never read", name);
  stop(parse, STATUS_BAD_INPUT);
}

static int refuse_external(XML_Parser parser, const char *context, const char *base,
                           const char *system, const char *public) {
  (void)context, (void)base, (void)public;
  refuse_entity(XML_GetUserData(parser), system, false);
  return XML_STATUS_ERROR;
}

static Status report_malformed(const Parse *parse) {
  enum XML_Error error = XML_GetErrorCode(parse->parser);
  if (error == XML_ERROR_NO_MEMORY)
    return STATUS_EXHAUSTED;
  const Element *open = parse->open[parse->depth].element;
  if (error == XML_ERROR_NO_ELEMENTS && parse->depth)
    diagnostics_error(parse->diagnostics, open->span, "the file ends before this <%s> is closed",
                      open->name);
  else if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
    diagnostics_error(parse->diagnostics, current_span(parse),
                      "entities expand the file to more than %d MiB, and %d times its size",
                      FREE_EXPANSION_MIB, MOST_AMPLIFICATION);
  else if (parse->start == parse->source->length)
    diagnostics_error(parse->diagnostics, current_span(parse), "the file is empty");
  else if (!xml_is_likely(parse->source))
    diagnostics_error(parse->diagnostics, current_span(parse),
                      "this is not XML: it does not start with '<'");
  else
    diagnostics_error(parse->diagnostics, current_span(parse), "malformed XML: %s",
                      XML_ErrorString(error));
  return STATUS_BAD_INPUT;
}

static Status feed(Parse *parse) {
  XML_SetUserData(parse->parser, parse);
  XML_SetElementHandler(parse->parser, start_element, end_element);
  XML_SetCharacterDataHandler(parse->parser, add_text);
  XML_SetSkippedEntityHandler(parse->parser, refuse_entity);
  XML_SetExternalEntityRefHandler(parse->parser, refuse_external);
  XML_SetBillionLaughsAttackProtectionActivationThreshold(parse->parser, FREE_EXPANSION_MIB << 20);
  XML_SetBillionLaughsAttackProtectionMaximumAmplification(parse->parser, MOST_AMPLIFICATION);
  const Source *source = parse->source;
  for (size_t at = parse->start; at <= source->length; at += CHUNK) {
    if (budget_spent(parse->arena->budget))
      return STATUS_EXHAUSTED;
    size_t left = source->length - at;
    if (XML_Parse(parse->parser, source->text + at, MIN(left, CHUNK), left < CHUNK) !=
        XML_STATUS_OK)
      return parse->status == STATUS_OK ? report_malformed(parse) : parse->status;
  }
  return parse->status;
}

Status xml_read(Sources *sources, const Source *source, const char *skipped, Arena *arena,
                Diagnostics *diagnostics, const Element **root) {
  Status status = convert(sources, &source, diagnostics);
  if (status != STATUS_OK)
    return status;
  Element document = {.text = ""};
  Parse parse = {.parser = XML_ParserCreate("UTF-8"),
                 .source = source,
                 .start = first_tag(source),
                 .skipped = skipped,
                 .arena = arena,
                 .diagnostics = diagnostics,
                 .open = {{&document, NULL}}};
  if (!parse.parser)
    return STATUS_EXHAUSTED;
  status = feed(&parse);
  XML_ParserFree(parse.parser);
  vector_free(arena->budget, &parse.text);
  *root = document.children;
  return status;
}

const char *element_attribute(const Element *element, const char *name) {
  for (const char *const *pair = element->attributes; *pair; pair += 2)
    if (strcmp(pair[0], name) == 0)
      return pair[1];
  return NULL;
}

const Element *element_child(const Element *element, const char *name) {
  const Element *child = element->children;
  while (child && !element_is(child, name))
    child = child->next;
  return child;
}
