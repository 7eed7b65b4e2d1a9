#include "pnml/pnml.h"

#include "pnml/nodes.h"

// The name label on one line, or `otherwise` if it is blank. NULL if the budget refuses.
static const char *readable_name(PnmlReader *reader, const Element *element,
                                 const char *otherwise) {
  const char *text = label_find(element, "name").text;
  if (!text[strspn(text, " \t\r\n")] || strcmp(text, otherwise) == 0)
    return otherwise;
  char *name = arena_strndup(reader->arena, text, strlen(text));
  if (!name)
    return NULL;
  char *end = name;
  for (; *text; text++)
    if (!g_ascii_isspace(*text))
      *end++ = *text;
    else if (end > name && text[1] && !g_ascii_isspace(text[1]))
      *end++ = ' ';
  *end = '\0';
  return name;
}

static bool add_node(PnmlReader *reader, PnmlNode *node, PnmlNaming naming) {
  if (node->reference)
    return nodes_resolve(reader, node);
  if (node->refined)
    return true;
  const Element *element = node->element;
  const char *id = arena_strndup(reader->arena, node->id, strlen(node->id));
  const char *label = id ? readable_name(reader, element, id) : NULL;
  if (!label)
    return false;
  const char *name = naming == PNML_READABLE_NAMES ? label : id;
  if (node->is_place) {
    Place place = {.id = id, .name = name, .span = element->span, .label = label};
    node->index = reader->places.count;
    return dialect_read_place(&reader->dialect, element, &place) &&
           vector_push(reader->budget, &reader->places, place);
  }
  Transition transition = {
      .id = id, .name = name, .span = element->span, .guard = TERM_TRUE, .label = label};
  node->index = reader->transitions.count;
  return dialect_check_transition(&reader->dialect, element) &&
         vector_push(reader->budget, &reader->transitions, transition);
}

static const PnmlNode *arc_end(PnmlReader *reader, ArcElement arc, const char *attribute) {
  const char *id = nodes_required_id(reader, arc.element, attribute, arc.component);
  const PnmlNode *node = id ? nodes_find(reader, id, arc.element) : NULL;
  return node ? node->target : NULL;
}

static bool push_arc(PnmlReader *reader, OwnedArc arc) {
  reader->transitions.items[arc.transition].arc_count++;
  return vector_push(reader->budget, &reader->arcs, arc);
}

static bool add_arc(PnmlReader *reader, ArcElement given) {
  const PnmlNode *source = arc_end(reader, given, "source");
  const PnmlNode *target = source ? arc_end(reader, given, "target") : NULL;
  if (!target)
    return false;
  if (source->is_place == target->is_place) {
    diagnostics_error(reader->diagnostics, given.element->span,
                      "this arc joins two %ss, '%s' and '%s'", nodes_kind(source), source->id,
                      target->id);
    return false;
  }
  const PnmlNode *place = source->is_place ? source : target;
  const PnmlNode *transition = source->is_place ? target : source;
  OwnedArc owned = {transition->index, {.place = place->index}};
  bool both_ways = false;
  if (!dialect_read_arc(&reader->dialect, given.element, source->is_place, &owned.arc, &both_ways))
    return false;
  if (transition->refined)
    return true;
  OwnedArc back = owned;
  back.arc.kind = source->is_place ? ARC_OUTPUT : ARC_INPUT;
  return push_arc(reader, owned) && (!both_ways || push_arc(reader, back));
}

// A counting sort by transition.
static bool distribute_arcs(PnmlReader *reader) {
  Arc *arcs = arena_alloc(reader->arena, reader->arcs.count, sizeof *arcs);
  if (!arcs)
    return false;
  const Arc *end = arcs;
  for (size_t t = 0; t < reader->transitions.count; t++)
    reader->transitions.items[t].arcs = end += reader->transitions.items[t].arc_count;
  for (size_t i = reader->arcs.count; i-- > 0;) {
    const OwnedArc *owned = &reader->arcs.items[i];
    arcs[--reader->transitions.items[owned->transition].arcs - arcs] = owned->arc;
  }
  return true;
}

typedef struct Naming {
  const char *id, **name;
} Naming;

static Naming naming_of(Net *net, bool is_place, uint32_t i) {
  return is_place ? (Naming){net->places[i].id, &net->places[i].name}
                  : (Naming){net->transitions[i].id, &net->transitions[i].name};
}

// A node is shown by its id if another of its kind has its name, as a name or as an id.
static void drop_ambiguous_names(const PnmlReader *reader, Net *net, bool is_place) {
  uint32_t count = is_place ? net->place_count : net->transition_count;
  g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
  for (uint32_t i = 0; i < count; i++) {
    Naming naming = naming_of(net, is_place, i);
    const char *name = *naming.name;
    if (name == naming.id)
      continue;
    const PnmlNode *namesake = g_hash_table_lookup(reader->nodes, name);
    uint32_t owner = GPOINTER_TO_UINT(g_hash_table_lookup(owners, name));
    if (owner) {
      Naming other = naming_of(net, is_place, owner - 1);
      *other.name = other.id;
    }
    if (owner || (namesake && namesake->is_place == is_place &&
                  (namesake->target->refined || namesake->target->index != i)))
      *naming.name = naming.id;
    g_hash_table_insert(owners, (char *)name, GUINT_TO_POINTER(i + 1));
  }
}

static bool is_alias(const PnmlNode *node) {
  return node->reference && !node->target->refined;
}

static bool list_aliases(PnmlReader *reader, Net *net) {
  size_t count = 0;
  for (size_t i = 0; i < reader->declared.count; i++)
    count += is_alias(reader->declared.items[i]);
  NodeAlias *aliases = arena_alloc(reader->arena, count, sizeof *aliases);
  net->aliases = aliases;
  for (size_t i = 0; aliases && i < reader->declared.count; i++) {
    const PnmlNode *node = reader->declared.items[i];
    if (!is_alias(node))
      continue;
    const char *id = arena_strndup(reader->arena, node->id, strlen(node->id));
    if (!id)
      return false;
    aliases[net->alias_count++] =
        (NodeAlias){id, node->element->span, node->is_place, node->target->index};
  }
  return aliases;
}

static Net *finish_net(PnmlReader *reader, const Element *element) {
  Arena *arena = reader->arena;
  const char *id = element_attribute(element, "id");
  const char *unnamed = arena_printf(arena, "%s", id && *id ? id : "net");
  Net net = {.name = unnamed ? readable_name(reader, element, unnamed) : NULL,
             .span = element->span,
             .places = arena_copy(arena, reader->places.items, reader->places.count, sizeof(Place)),
             .transitions = arena_copy(arena, reader->transitions.items, reader->transitions.count,
                                       sizeof(Transition)),
             .place_count = reader->places.count,
             .transition_count = reader->transitions.count};
  if (!net.name || !net.places || !net.transitions || !list_aliases(reader, &net))
    return NULL;
  drop_ambiguous_names(reader, &net, true);
  drop_ambiguous_names(reader, &net, false);
  for (uint32_t t = 0; t < net.transition_count; t++)
    net.transitions[t].family = net.transitions[t].name;
  return arena_copy(arena, &net, 1, sizeof net);
}

static Net *read_net(PnmlReader *reader, const Element *root, PnmlNaming naming) {
  const Element *element = nodes_collect(reader, root);
  if (!element || budget_spent(reader->budget))
    return NULL;
  if (reader->declared.count == 0) {
    diagnostics_error(reader->diagnostics, element->span, "the net has no places or transitions");
    return NULL;
  }
  for (size_t i = 0; i < reader->declared.count; i++)
    if (!add_node(reader, reader->declared.items[i], naming))
      return NULL;
  for (size_t i = 0; i < reader->arc_elements.count; i++)
    if ((i % 4096 == 0 && budget_spent(reader->budget)) ||
        !add_arc(reader, reader->arc_elements.items[i]))
      return NULL;
  return distribute_arcs(reader) ? finish_net(reader, element) : NULL;
}

Status pnml_read(Sources *sources, const Source *source, PnmlNaming naming, Arena *arena,
                 Diagnostics *diagnostics, Net **net) {
  Budget *budget = arena->budget;
  PnmlReader reader = {.budget = budget,
                       .arena = arena,
                       .scratch = {.budget = budget},
                       .diagnostics = diagnostics,
                       .dialect = dialect_new(diagnostics),
                       .nodes = g_hash_table_new(g_str_hash, g_str_equal),
                       .shared = g_hash_table_new(g_str_hash, g_str_equal)};
  const Element *root = NULL;
  Status status = xml_read(sources, source, "graphics", &reader.scratch, diagnostics, &root);
  if (status == STATUS_OK && !(*net = read_net(&reader, root, naming)))
    status = budget_state(budget) == BUDGET_LEFT ? STATUS_BAD_INPUT : STATUS_EXHAUSTED;
  g_hash_table_unref(reader.nodes);
  g_hash_table_unref(reader.shared);
  dialect_clear(&reader.dialect);
  vector_free(budget, &reader.declared);
  vector_free(budget, &reader.arc_elements);
  vector_free(budget, &reader.places);
  vector_free(budget, &reader.transitions);
  vector_free(budget, &reader.arcs);
  arena_clear(&reader.scratch);
  return status;
}
