#include "pnml/dialect.h"

static const char COLOURS[] = "coloured and high-level nets";
static const char TIME[] = "timed nets";
static const char DATA[] = "guards on data";
static const char PRIORITIES[] = "priorities";

// Labels that make a net more than a place/transition net, unless blank or of a harmless value.
// A table of them ends with an empty row.
typedef struct Extension {
  const char *labels, *harmless;
  const char *feature;
} Extension;

static const char DECORATION[] =
    "name|label|labels|title|description|documentation|comment|comments|note|notes|annotation|"
    "author|version|metadata|position|dimension|offset|size|x|y|orientation|angle|rotation|fill|"
    "line|font|labelproxy|attributeproxy";
static const char MARKINGS[] =
    "initialMarking|initial_marking|initial-marking|initialTokens|marking|tokens";
static const char ARC_ELEMENTS[] =
    "arc|inputArc|outputArc|inhibitorArc|resetArc|readArc|testArc|transportArc";

Dialect dialect_new(Diagnostics *diagnostics) {
  return (Dialect){.counter = {.diagnostics = diagnostics},
                   .constants = g_hash_table_new(g_str_hash, g_str_equal)};
}

void dialect_clear(Dialect *dialect) {
  g_clear_pointer(&dialect->constants, g_hash_table_unref);
  g_clear_pointer(&dialect->counter.colour, g_free);
}

bool dialect_is_arc(const Element *element) {
  return label_word_in(element->name, ARC_ELEMENTS);
}

static bool refuse(const Dialect *dialect, Label label, const char *feature) {
  diagnostics_error(dialect->counter.diagnostics, label.span,
                    "%s are not supported, and ignoring '%s' would change what the net means",
                    feature, label.name);
  return false;
}

// Deals with a label that the caller does not read.
static bool screen(const Dialect *dialect, const Element *owner, Label label,
                   const Extension *extensions, const char *ignored) {
  for (const Extension *row = extensions; row->labels; row++)
    if (label_word_in(label.name, row->labels))
      return label_is_blank(label) || (*label.text && label_word_in(label.text, row->harmless)) ||
             refuse(dialect, label, row->feature);
  if (!label.element || label.tool_specific || label_word_in(label.name, DECORATION) ||
      label_word_in(label.name, ignored))
    return true;
  diagnostics_error(
      dialect->counter.diagnostics, label.element->span,
      "<%s> in <%s> is not part of a place/transition net, and may change its meaning",
      label.element->name, owner->name);
  diagnostics_hint(dialect->counter.diagnostics, "remove it if it does not");
  return false;
}

static bool check_net_type(const Dialect *dialect, Label label) {
  static const struct {
    const char *part, *feature;
  } types[] = {{"symmetricnet", COLOURS},
               {"highlevel", COLOURS},
               {"hlpn", COLOURS},
               {"refnet", COLOURS}, // Renew's, in which the marking 3 is one token
               {"continuous", "continuous nets"},
               {"hybrid", "hybrid nets"}};
  g_autofree char *type = g_ascii_strdown(label.text, -1);
  for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
    if (strstr(type, types[i].part)) {
      diagnostics_error(dialect->counter.diagnostics, label.span,
                        "%s are not supported, and this net's type is '%s'", types[i].feature,
                        label.text);
      return false;
    }
  return true;
}

static const Extension NET_EXTENSIONS[] = {{"isColored|tokencolors", "false", COLOURS},
                                           {"priority|priorities", "", PRIORITIES},
                                           {"isStochastic", "false", TIME},
                                           {0}};

bool dialect_check_container(Dialect *dialect, const Element *container) {
  Label label;
  for (Labels labels = labels_of(container);
       labels_next(&labels, &label) && !label.element && !label.tool_specific;)
    if (strcmp(label.name, "type") == 0 ? !check_net_type(dialect, label)
                                        : !screen(dialect, container, label, NET_EXTENSIONS, ""))
      return false;
  return true;
}

// TAPAAL's constants have a value, and PIPE's rate parameters an expression.
static bool declare_constant(Dialect *dialect, const Element *element) {
  const char *name = element_attribute(element, "name");
  const char *text =
      element_attribute(element, element_is(element, "constant") ? "value" : "expression");
  name = name ? name : element_attribute(element, "id");
  if (!name || !*name || !text || !*text)
    return true;
  const char *earlier = g_hash_table_lookup(dialect->constants, name);
  g_hash_table_insert(dialect->constants, (char *)name, (char *)text);
  if (!earlier || g_str_equal(earlier, text))
    return true;
  diagnostics_error(dialect->counter.diagnostics, element->span,
                    "'%s' is declared twice, with different values", name);
  return false;
}

// What a label says, if it names a constant, is that constant's value.
static const char *resolve(const Dialect *dialect, Label label) {
  const char *value =
      g_ascii_isdigit(*label.text) ? NULL : g_hash_table_lookup(dialect->constants, label.text);
  return value ? value : label.text;
}

bool dialect_check_part(Dialect *dialect, const Element *container, const Element *part) {
  // A declaration changes nothing by itself.
  static const char ignored[] = "finalmarkings|finalmarking|declaration|variables|token|tokenclass|"
                                "stategroup|query|k-bound|text";
  if (label_word_in(part->name, "constant|definition|rateparameter"))
    return declare_constant(dialect, part);
  if (element_is(part, "feature"))
    return dialect_check_container(dialect, part);
  Label label;
  for (Labels labels = labels_of_part(part); labels_next(&labels, &label);)
    if (!screen(dialect, container, label, NET_EXTENSIONS, ignored))
      return false;
  return true;
}

bool dialect_check_reference(Dialect *dialect, const Element *element) {
  static const Extension none[] = {{0}};
  Label label;
  for (Labels labels = labels_of(element); labels_next(&labels, &label);)
    if (!screen(dialect, element, label, none, ""))
      return false;
  return true;
}

// A value may be given in several spellings, but they must agree. Until then it is negative.
static bool agree(const Dialect *dialect, Label label, const char *what, int64_t given,
                  int64_t *value) {
  if (given >= 0 && *value >= 0 && given != *value) {
    diagnostics_error(dialect->counter.diagnostics, label.span,
                      "the %s is given twice, with different values", what);
    return false;
  }
  *value = MAX(*value, given);
  return true;
}

static bool read_count(Dialect *dialect, Label label, const char *what, int64_t *value) {
  int64_t given = -1;
  label.text = resolve(dialect, label);
  return label_count(label, what, &dialect->counter, &given) &&
         agree(dialect, label, what, given, value);
}

static bool read_place_label(Dialect *dialect, const Element *element, Label label, Place *place) {
  static const Extension extensions[] = {
      {"hlinitialMarking|colorinvariant", "", COLOURS},
      {"type", "channel|normal|place|discrete|dot", "places with a type, as in coloured nets,"},
      {"invariant", "< inf|<inf", TIME},
      {"delay|initialMarkingAge", "0", TIME},
      {0}};
  if (!label.tool_specific && label_word_in(label.name, MARKINGS))
    return read_count(dialect, label, "marking", &place->marking);
  int64_t dots = 0;
  if (label_word_in(label.name, "hlinitialMarking") && label_dots(label, &dots))
    return agree(dialect, label, "marking", dots, &place->marking);
  if (!label_word_in(label.name, "capacity|placeCapacity"))
    return screen(dialect, element, label, extensions, "finalMarking");
  int64_t given = -1;
  return label_word_in(label.text, "inf|infinity|unbounded") ||
         (label_number(label, "capacity", dialect->counter.diagnostics, &given) &&
          agree(dialect, label, "capacity", given, &place->capacity));
}

bool dialect_read_place(Dialect *dialect, const Element *element, Place *place) {
  place->marking = place->capacity = -1;
  Label label;
  for (Labels labels = labels_of(element); labels_next(&labels, &label);)
    if (!read_place_label(dialect, element, label, place))
      return false;
  place->marking = MAX(place->marking, 0);
  if (place->capacity <= 0) // editors write 0 for "no limit"
    place->capacity = NO_CAPACITY;
  if (place->marking <= place->capacity)
    return true;
  diagnostics_error(dialect->counter.diagnostics, element->span,
                    "the place starts with more tokens than its capacity");
  return false;
}

// TINA writes a firing interval in MathML. From 0 to infinity it rules nothing out.
static bool is_any_delay(Label label) {
  const Element *interval = label.element ? element_child(label.element, "interval") : NULL;
  const Element *from = interval ? interval->children : NULL;
  if (!from || !from->next || strcmp(from->text, "0") != 0)
    return false;
  return element_is(from->next, "infinity") || label_word_in(from->next->text, "infty|inf");
}

// In a generalised stochastic net an exponential delay rules out no order of firing, but an
// immediate transition pre-empts the delayed ones, and those of a lower priority.
typedef struct Timing {
  bool delayed, ranked_by_tool;
  const char *rate;
  int64_t priority;
} Timing;

static bool read_transition_label(const Dialect *dialect, const Element *element, Label label,
                                  Timing *timing) {
  static const Extension extensions[] = {
      {"condition", "true", COLOURS},
      {"guard", "true", DATA},
      {"delay|interval|urgent", "false|[0,inf)", TIME},
      {"distributionType", "immediate", TIME},
      {"type", "and|normal|transition", "transitions with a type, such as XOR,"},
      {0}};
  if (label_word_in(label.name, "priority")) {
    timing->ranked_by_tool = label.tool_specific;
    return label_number(label, "priority", dialect->counter.diagnostics, &timing->priority);
  }
  if (label_word_in(label.name, "timed"))
    timing->delayed = label_word_in(label.text, "true|1");
  else if (label_word_in(label.name, "distributionType") &&
           label_word_in(label.text, "exponential"))
    timing->delayed = true;
  else if (label_word_in(label.name, "rate"))
    timing->rate = resolve(dialect, label);
  else if (!label_word_in(label.name, "delay") || !is_any_delay(label))
    return screen(dialect, element, label, extensions,
                  "infiniteServer|readVariable|writeVariable|silent|invisible");
  return true;
}

// What kind of rate may keep an enabled transition from firing, or NULL. PIPE writes the tokens in
// a place as `#(P0)`.
static const char *stopping_rates(const char *rate) {
  if (strchr(rate, '#'))
    return "rates that depend on the marking, and so may be zero,";
  char *end = NULL;
  return g_ascii_strtod(rate, &end) == 0 && end != rate && !*end ? "rates of zero" : NULL;
}

bool dialect_check_transition(Dialect *dialect, const Element *element) {
  Timing timing = {.rate = "", .priority = 1};
  Label label;
  for (Labels labels = labels_of(element); labels_next(&labels, &label);)
    if (!read_transition_label(dialect, element, label, &timing))
      return false;
  const char *stopping = timing.delayed ? stopping_rates(timing.rate) : NULL;
  if (stopping)
    return refuse(dialect, (Label){.name = "rate", .span = element->span}, stopping);
  int64_t rank = timing.delayed ? -1 : timing.priority;
  if (!dialect->first_transition) {
    dialect->first_transition = element;
    dialect->rank = rank;
    dialect->ranked_by_tool = timing.ranked_by_tool;
  }
  // What priority a tool gives to a transition that has none, we cannot know.
  if (rank == dialect->rank && (rank < 0 || timing.ranked_by_tool == dialect->ranked_by_tool))
    return true;
  diagnostics_error(
      dialect->counter.diagnostics, element->span,
      "%s are not supported: of this transition and the one on line %u, one pre-empts the other",
      MIN(rank, dialect->rank) < 0 ? "immediate transitions among timed ones" : PRIORITIES,
      span_position(dialect->first_transition->span).line);
  return false;
}

// The type of an arc is an ArcKind or this; an ordinary arc has none.
enum { TYPE_BOTH_WAYS = ARC_RESET + 1 };

typedef struct ArcLabels {
  int64_t type, weight, inscription; // each negative until it is given
} ArcLabels;

static bool read_arc_type(const Dialect *dialect, Label label, int64_t *type) {
  static const struct {
    const char *words;
    int type;
  } types[] = {{"|normal|regular|ordinary|standard|timed|arc|inputArc|outputArc", -1},
               {"inhibitor|inhibition|inhibit|inhibitorArc|tapnInhibitor", ARC_INHIBITOR},
               {"read|test|readArc|testArc", ARC_READ},
               {"reset|resetArc", ARC_RESET},
               {"biflow|bidirectional|both", TYPE_BOTH_WAYS}};
  for (size_t i = 0; i < G_N_ELEMENTS(types) && (*label.text || label_is_blank(label)); i++)
    if (label_word_in(label.text, types[i].words))
      return agree(dialect, label, "arc's type", types[i].type, type);
  if (label_word_in(label.text, "transport|transportArc"))
    return refuse(dialect, (Label){.name = label.text, .span = label.span}, TIME);
  diagnostics_error(dialect->counter.diagnostics, label.span, "unknown type of arc '%s'",
                    label.text);
  diagnostics_hint(dialect->counter.diagnostics, "known: normal, inhibitor, read, reset, biflow");
  return false;
}

static bool read_arc_label(Dialect *dialect, const Element *element, Label label, ArcLabels *arc) {
  static const Extension extensions[] = {{"hlinscription|colorinterval", "", COLOURS},
                                         {"tagged", "false", "tagged tokens"},
                                         {"guard|condition", "true", DATA},
                                         {0}};
  if (label_word_in(label.name, "type|arctype|kind"))
    return read_arc_type(dialect, label, &arc->type);
  if (label_word_in(label.name, "inhibitor|reset|read|test")) {
    bool off = label_word_in(label.text, "false|0");
    return off ||
           read_arc_type(dialect, (Label){.text = label.name, .span = label.span}, &arc->type);
  }
  int64_t dots = 0;
  if (label_word_in(label.name, "hlinscription") && label_dots(label, &dots))
    return dots == 1 || agree(dialect, label, "weight", dots, &arc->weight);
  if (!label.tool_specific && label_word_in(label.name, "weight|multiplicity|cardinality"))
    return read_count(dialect, label, "weight", &arc->weight);
  if (label.tool_specific || !label_word_in(label.name, "inscription"))
    return screen(dialect, element, label, extensions, "arcpath");
  // TAPAAL inscribes an input arc with the ages of the tokens that it takes.
  if (strchr(label.text, ',') && strchr("[(", *label.text))
    return label_word_in(label.text, "[0,inf)|[0, inf)") || refuse(dialect, label, TIME);
  return read_count(dialect, label, "weight", &arc->inscription);
}

bool dialect_read_arc(Dialect *dialect, const Element *element, bool from_place, Arc *arc,
                      bool *both_ways) {
  ArcLabels given = {-1, -1, -1};
  Label whole = {.text = element->name, .span = element->span}, label;
  if (!read_arc_type(dialect, whole, &given.type))
    return false;
  for (Labels labels = labels_of(element); labels_next(&labels, &label);)
    if (!read_arc_label(dialect, element, label, &given))
      return false;
  // Beside the real weight, TAPAAL inscribes every output arc with 1.
  if (given.inscription != 1 && !agree(dialect, whole, "weight", given.inscription, &given.weight))
    return false;
  arc->weight = given.weight < 0 ? 1 : given.weight;
  *both_ways = given.type == TYPE_BOTH_WAYS;
  ArcKind flow = from_place ? ARC_INPUT : ARC_OUTPUT;
  arc->kind = given.type < 0 || *both_ways ? flow : (ArcKind)given.type;
  if (arc->kind != ARC_INHIBITOR || (from_place && arc->weight > 0))
    return true;
  diagnostics_error(dialect->counter.diagnostics, element->span,
                    "editors disagree on what an inhibitor arc %s means",
                    from_place ? "of weight 0" : "from a transition to a place");
  return false;
}
