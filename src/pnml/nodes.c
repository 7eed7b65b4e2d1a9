#include "pnml/nodes.h"

// Where an element stands.
typedef struct Scope {
  const char *component; // if the file composes several nets, what this one's ids start with
  uint32_t depth;        // of subprocesses
} Scope;

const char *nodes_kind(const PnmlNode *node) {
  return node->is_place ? "place" : "transition";
}

const char *nodes_required_id(PnmlReader *reader, const Element *element, const char *attribute,
                              const char *component) {
  const char *id = element_attribute(element, attribute);
  if (id && *id)
    return component ? arena_printf(&reader->scratch, "%s.%s", component, id) : id;
  diagnostics_error(reader->diagnostics, element->span, "this <%s> has no '%s'", element->name,
                    attribute);
  return NULL;
}

PnmlNode *nodes_find(PnmlReader *reader, const char *id, const Element *user) {
  PnmlNode *node = g_hash_table_lookup(reader->nodes, id);
  if (!node) {
    unsigned count = 0;
    g_autofree void **ids = g_hash_table_get_keys_as_array(reader->nodes, &count);
    diagnostics_error(reader->diagnostics, user->span, "no place or transition has the id '%s'",
                      id);
    diagnostics_suggest(reader->diagnostics, id, (const char *const *)ids, count);
  }
  return node;
}

static bool declare(PnmlReader *reader, PnmlNode declared) {
  const PnmlNode *earlier = g_hash_table_lookup(reader->nodes, declared.id);
  if (earlier) {
    diagnostics_error(reader->diagnostics, declared.element->span,
                      "the id '%s' already belongs to the %s on line %u", declared.id,
                      nodes_kind(earlier), span_position(earlier->element->span).line);
    return false;
  }
  PnmlNode *node = arena_copy(&reader->scratch, &declared, 1, sizeof declared);
  if (!node || !vector_push(reader->budget, &reader->declared, node))
    return false;
  node->target = node->reference ? NULL : node;
  g_hash_table_insert(reader->nodes, (char *)node->id, node);
  return true;
}

// WoPeD repeats the places around a subprocess inside it, under the same ids.
static bool check_border_place(PnmlReader *reader, const Element *copy, const PnmlNode *original) {
  Place inner, outer;
  if (!dialect_read_place(&reader->dialect, copy, &inner) ||
      !dialect_read_place(&reader->dialect, original->element, &outer))
    return false;
  if ((inner.marking == 0 || inner.marking == outer.marking) &&
      (inner.capacity == NO_CAPACITY || inner.capacity == outer.capacity))
    return true;
  diagnostics_error(reader->diagnostics, copy->span,
                    "'%s' has another marking or capacity here than outside the subprocess",
                    original->id);
  return false;
}

static bool collect_node(PnmlReader *reader, const Element *element, Scope scope, bool is_place) {
  PnmlNode node = {.id = nodes_required_id(reader, element, "id", scope.component),
                   .element = element,
                   .is_place = is_place,
                   .depth = scope.depth};
  if (!node.id)
    return false;
  const PnmlNode *outer =
      scope.depth && is_place ? g_hash_table_lookup(reader->nodes, node.id) : NULL;
  if (outer && outer->is_place && outer->depth < scope.depth)
    return check_border_place(reader, element, outer);
  const char *name = scope.component ? label_find(element, "name").text : "";
  const Element *shared = *name ? g_hash_table_lookup(reader->shared, name) : NULL;
  if (shared) {
    node.reference = name;
    PnmlNode common = {
        .id = name, .element = shared, .is_place = element_is(shared, "shared-place")};
    if (!g_hash_table_contains(reader->nodes, name) && !declare(reader, common))
      return false;
  }
  return declare(reader, node);
}

static bool collect_reference(PnmlReader *reader, const Element *element, Scope scope,
                              bool is_place) {
  PnmlNode node = {.element = element, .is_place = is_place, .depth = scope.depth};
  return (node.id = nodes_required_id(reader, element, "id", scope.component)) &&
         (node.reference = nodes_required_id(reader, element, "ref", scope.component)) &&
         dialect_check_reference(&reader->dialect, element) && declare(reader, node);
}

static bool collect_object(PnmlReader *reader, const Element *container, const Element *element,
                           Scope scope) {
  bool is_place = element_is(element, "place") || element_is(element, "referencePlace");
  if (element_is(element, "place") || element_is(element, "transition"))
    return collect_node(reader, element, scope, is_place);
  if (is_place || element_is(element, "referenceTransition"))
    return collect_reference(reader, element, scope, is_place);
  if (!dialect_is_arc(element))
    return dialect_check_part(&reader->dialect, container, element);
  return vector_push(reader->budget, &reader->arc_elements, (ArcElement){element, scope.component});
}

// WoPeD keeps a subprocess as a net inside a page that has the id of the transition it refines.
static bool refine(PnmlReader *reader, const Element *page, const Element *net) {
  const char *id = element_is(page, "page") ? element_attribute(page, "id") : NULL;
  PnmlNode *node = id ? g_hash_table_lookup(reader->nodes, id) : NULL;
  if (node && !node->is_place) {
    node->refined |= element_child(net, "transition") != NULL;
    return true;
  }
  diagnostics_error(reader->diagnostics, net->span,
                    "this net is inside another, but is not the subprocess of a transition");
  return false;
}

static bool collect(PnmlReader *reader, const Element *container, Scope scope) {
  if (!dialect_check_container(&reader->dialect, container))
    return false;
  // Pages wait until the transitions that they may refine are known.
  const Element *first_nested = NULL;
  for (const Element *child = container->children; child; child = child->next) {
    if (element_is(child, "page") || element_is(child, "net"))
      first_nested = first_nested ? first_nested : child;
    else if (!collect_object(reader, container, child, scope))
      return false;
  }
  Scope inner = {scope.component, scope.depth + 1};
  for (const Element *child = first_nested; child; child = child->next) {
    if (element_is(child, "page") && !collect(reader, child, scope))
      return false;
    if (element_is(child, "net") &&
        !(refine(reader, container, child) && collect(reader, child, inner)))
      return false;
  }
  return true;
}

static const Element *next_active_net(const Element *element) {
  while (element && (!element_is(element, "net") ||
                     g_strcmp0(element_attribute(element, "active"), "false") == 0))
    element = element->next;
  return element;
}

// Standard PNML keeps unrelated nets in one file. TAPAAL, which marks each as active or not, keeps
// components that run together, joined at the places and transitions that they share.
static bool collect_components(PnmlReader *reader, const Element *first) {
  bool shares = g_hash_table_size(reader->shared) > 0;
  if (!shares && !next_active_net(first->next))
    return collect(reader, first, (Scope){0});
  for (const Element *net = first; net; net = next_active_net(net->next)) {
    if (!shares && net != first && !element_attribute(net, "active")) {
      diagnostics_error(reader->diagnostics, net->span, "the file holds more than one net");
      diagnostics_hint(reader->diagnostics, "save each in a file of its own");
      return false;
    }
    Scope scope = {.component = nodes_required_id(reader, net, "id", NULL)};
    if (!scope.component || !collect(reader, net, scope))
      return false;
  }
  return true;
}

const Element *nodes_collect(PnmlReader *reader, const Element *root) {
  if (element_is(root, "net"))
    return collect(reader, root, (Scope){0}) ? root : NULL;
  if (!element_is(root, "pnml")) {
    diagnostics_error(reader->diagnostics, root->span,
                      "this is not PNML: it starts with <%s> instead of <pnml>", root->name);
    if (element_is(root, "property-set"))
      diagnostics_hint(reader->diagnostics, "give a property file with --properties");
    else
      diagnostics_hint(reader->diagnostics, "if an editor saved it, export it from there as PNML");
    return NULL;
  }
  if (!dialect_check_container(&reader->dialect, root))
    return NULL;
  for (const Element *child = root->children; child; child = child->next) {
    if (element_is(child, "shared-place") || element_is(child, "shared-transition"))
      g_hash_table_insert(reader->shared, (char *)label_find(child, "name").text, (void *)child);
    else if (!element_is(child, "net") && !dialect_check_part(&reader->dialect, root, child))
      return NULL;
  }
  const Element *first = next_active_net(root->children);
  if (!first)
    diagnostics_error(reader->diagnostics, root->span, "the file holds no net");
  return first && collect_components(reader, first) ? first : NULL;
}

// Settles every reference on the way, so that all chains together take linear time.
bool nodes_resolve(PnmlReader *reader, PnmlNode *start) {
  PnmlNode *node = start;
  for (size_t steps = 0; !node->target; steps++) {
    PnmlNode *next = nodes_find(reader, node->reference, node->element);
    if (!next)
      return false;
    if (next->is_place != node->is_place) {
      diagnostics_error(reader->diagnostics, node->element->span, "'%s' is a %s, and not a %s",
                        next->id, nodes_kind(next), nodes_kind(node));
      return false;
    }
    if (steps > reader->declared.count) {
      diagnostics_error(reader->diagnostics, start->element->span,
                        "the references from '%s' lead round in a circle", start->id);
      return false;
    }
    node = next;
  }
  for (PnmlNode *on = start; !on->target; on = g_hash_table_lookup(reader->nodes, on->reference))
    on->target = node->target;
  return true;
}
