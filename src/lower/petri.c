#include "lower/petri.h"

#include "lower/access.h"
#include "lower/census.h"
#include "lower/expression.h"
#include "lower/instance.h"
#include "lower/loop.h"
#include "lower/net_model.h"
#include "lower/operator.h"
#include "lower/resolve.h"
#include "lower/store.h"
#include "lower/text.h"
#include "pnml/pnml.h"
#include "syntax/parse.h"

#include <inttypes.h>
#include <string.h>

static void make_place(Symbol *symbol, uint32_t number) {
  symbol->kind = SYMBOL_VARIABLE;
  symbol->type = &TOKENS_TYPE;
  symbol->variable.slot = number;
}

void petri_declare_place(Lowering *lw, Symbol *symbol, const char *name) {
  const Decl *decl = symbol->decl;
  Place place = {.id = name, .name = name, .span = decl->name.span, .capacity = NO_CAPACITY};
  if (decl->place.marking && !resolve_natural(lw, decl->place.marking, "a marking", &place.marking))
    place.marking = 0;
  if (decl->place.capacity &&
      !resolve_natural(lw, decl->place.capacity, "a capacity", &place.capacity))
    place.capacity = NO_CAPACITY;
  if (lw->context.dead)
    return;
  if (decl->place.marking && place.marking > place.capacity) {
    lowering_error(lw, decl->place.marking->span,
                   "'%s' starts with %" PRId64 " tokens, but its capacity is %" PRId64, name,
                   place.marking, place.capacity);
    place.marking = 0;
  }
  if (lw->places.count >= MOST_CELLS)
    sema_refuse(&lw->sema, decl->name.span, "the net has", MOST_CELLS, "places");
  make_place(symbol, (uint32_t)lw->places.count);
  lowering_push(lw, places, place);
}

// A node can be called by its name or its id. Two spellings may be one name once they are
// normalised, and then the first keeps it.
static void name_node(Lowering *lw, SymbolKind kind, const char *spelling, Span span,
                      uint32_t number) {
  Name name = names_intern(lw->program->names, spelling, strlen(spelling));
  sema_need(&lw->sema, name);
  lowering_spend(lw, 1);
  const Symbol *old = scope_own(&lw->sema, lw->root, kind, name);
  if (old && !old->decl)
    return;
  Symbol *symbol = scope_add(&lw->sema, lw->root, kind, (Ident){name, span});
  symbol->progress = PROGRESS_DONE;
  if (kind == SYMBOL_VARIABLE) {
    make_place(symbol, number);
  } else {
    symbol->action.first = number;
    symbol->action.count = 1;
  }
}

static void name_nodes(Lowering *lw, const Net *net) {
  for (uint32_t i = 0; i < net->place_count; i++) {
    name_node(lw, SYMBOL_VARIABLE, net->places[i].name, net->places[i].span, i);
    name_node(lw, SYMBOL_VARIABLE, net->places[i].id, net->places[i].span, i);
  }
  for (uint32_t i = 0; i < net->transition_count; i++) {
    name_node(lw, SYMBOL_ACTION, net->transitions[i].name, net->transitions[i].span, i);
    name_node(lw, SYMBOL_ACTION, net->transitions[i].id, net->transitions[i].span, i);
  }
  for (uint32_t i = 0; i < net->alias_count; i++) {
    const NodeAlias *alias = &net->aliases[i];
    name_node(lw, alias->is_place ? SYMBOL_VARIABLE : SYMBOL_ACTION, alias->id, alias->span,
              alias->node);
  }
}

static Net *read_net(Lowering *lw, const Source *source) {
  Net *net = NULL;
  PnmlNaming naming = lw->program->places_by_id ? PNML_IDS : PNML_READABLE_NAMES;
  lowering_accept(lw, pnml_read(lw->program->sources, source, naming, &lw->model->arena,
                                lw->sema.diagnostics, &net));
  return net;
}

void petri_lower_file(Lowering *lw, const Source *source, bool named) {
  const Net *net = read_net(lw, source);
  lw->model->name = net->name;
  lw->model->span = net->span;
  sema_need(&lw->sema, net_model_add_places(lw->model, net));
  lowering_accept(lw, net_model_add_transitions(lw->model, lw->sema.diagnostics));
  if (named) {
    name_nodes(lw, net);
    store_open(lw);
  }
}

static void include_file(Lowering *lw, Ident written) {
  g_free(lw->path);
  lw->path = import_path(written.span.source, written.name);
  const Source *source = sources_find(lw->program->sources, lw->path);
  if (!source)
    source = sources_read(lw->program->sources, lw->path, written.span, lw->sema.diagnostics);
  lowering_accept(lw, source ? STATUS_OK : STATUS_BAD_INPUT);
  const Net *net = read_net(lw, source);
  name_nodes(lw, net);
  for (uint32_t i = 0; i < net->place_count; i++)
    lowering_push(lw, places, net->places[i]);
  for (uint32_t i = 0; i < net->transition_count; i++)
    lowering_push(lw, transitions, net->transitions[i]);
}

static void add_arc(Lowering *lw, ArcKind kind, const Expr *place, int64_t weight) {
  size_t mark = lw->hazards.count;
  lw->context.mode = MODE_CONSTANT;
  Head head = find_head(lw, place);
  lw->context.mode = MODE_ACTION;
  if (!hazards_forbid(lw, mark) || !head.count)
    return;
  if (head.expr == place && head.one && head.one->type == &TOKENS_TYPE) {
    lowering_push(lw, arcs, (Arc){kind, head.one->variable.slot, weight});
  } else if (!head.named && !name_is_known(lw, head.expr->name)) {
    report_unknown(lw, (Ident){head.expr->name, head.expr->span}, "place");
  } else {
    lowering_error(lw, place->span, "'%s' is not a place", text_quote(lw, place->span));
    if (head.one && head.one->kind == SYMBOL_FAMILY)
      lowering_hint(lw, "it is a family of places; name one with an index in [ ]");
  }
}

typedef struct Side {
  ArcKind kind;
  ArcList arcs;
  int64_t weight;
} Side;

static void add_arcs(Lowering *lw, Term chosen, void *data) {
  const Side *side = data;
  (void)chosen;
  lw->context.mode = MODE_ACTION;
  for (uint32_t i = 0; i < side->arcs.count; i++) {
    const ArcSyntax *arc = &side->arcs.items[i];
    Side inner = {side->kind, arc->arcs, 1};
    if (arc->weight && !resolve_natural(lw, arc->weight, "a weight", &inner.weight))
      inner.weight = 0;
    if (__builtin_mul_overflow(inner.weight, side->weight, &inner.weight)) {
      lowering_error(lw, arc->span, "this weight is beyond 64 bits");
    } else if (arc->place) {
      add_arc(lw, side->kind, arc->place, inner.weight);
    } else {
      lw->context.mode = MODE_CONSTANT;
      loop_each_choice(lw, arc->binders, NULL, add_arcs, &inner);
      lw->context.mode = MODE_ACTION;
    }
  }
}

static bool has_instance(Lowering *lw, const Decl *decl, G_GNUC_UNUSED Term chosen) {
  return !decl->transition->guard || !has_false_conjunct(lw, decl->transition->guard);
}

static void add_instance(Lowering *lw, Symbol *symbol, Term guard) {
  Arc *arcs = lowering_keep(lw, Arc, lw->arcs.count);
  for (size_t i = 0; i < lw->arcs.count; i++)
    arcs[i] = lw->arcs.items[i];
  Transition transition = {.family = symbol->action.label,
                           .span = symbol->decl->span,
                           .arcs = arcs,
                           .arc_count = (uint32_t)lw->arcs.count,
                           .guard = guard,
                           .errors = hazards_keep(lw)};
  lowering_room_for_action(lw, lw->transitions.count, symbol->span);
  instance_list(lw, symbol, transition.family, (uint32_t)lw->transitions.count);
  g_string_assign(lw->sema.text, transition.family);
  instance_note(lw, symbol, (uint32_t)lw->transitions.count);
  transition.id = transition.name = sema_keep_text(&lw->sema, &lw->model->arena);
  lowering_push(lw, transitions, transition);
  census_check(lw, lw->transitions.count, has_instance);
}

static void lower_instance(Lowering *lw, Term chosen, void *data) {
  Symbol *symbol = data;
  const Decl *decl = symbol->decl;
  const Expr *when = decl->transition->guard;
  size_t mark = lw->hazards.count;
  Term guard = when ? lower_truth(lw, when) : TERM_TRUE;
  hazards_restrict(lw, mark, chosen);
  bool dead = lw->context.dead;
  lw->context.dead = dead || (when && guard == TERM_FALSE && has_false_conjunct(lw, when));
  lw->arcs.count = 0;
  add_arcs(lw, TERM_TRUE, &(Side){ARC_INPUT, decl->transition->inputs, 1});
  add_arcs(lw, TERM_TRUE, &(Side){ARC_OUTPUT, decl->transition->outputs, 1});
  for (uint32_t i = 0; i < decl->transition->resets.count; i++)
    add_arc(lw, ARC_RESET, decl->transition->resets.items[i], 0);
  if (!lw->context.dead)
    add_instance(lw, symbol, term_and(lw->terms, chosen, guard));
  lw->context.dead = dead;
}

static void lower_transitions(Lowering *lw) {
  for (Symbol *symbol = lw->root->first; symbol; symbol = symbol->next) {
    if (symbol->kind != SYMBOL_ACTION || !symbol->decl)
      continue;
    BinderList parameters = symbol->decl->transition->parameters;
    symbol->action.label = lowering_keep_name(lw, symbol->name);
    symbol->action.parameters = lowering_new(lw, const Type *, parameters.count);
    lowering_switch(lw, lw->root, MODE_ACTION, lw->checking_only);
    loop_each_choice(lw, parameters, symbol->action.parameters, lower_instance, symbol);
    hazards_forbid(lw, 0);
  }
}

void petri_lower(Lowering *lw) {
  Model *model = lw->model;
  Ident file = lw->root->oldest->model->model->pnml;
  if (file.name)
    include_file(lw, file);
  resolve_scope(lw, lw->root);
  Net *net = lowering_keep(lw, Net, 1);
  *net = (Net){.name = model->name, .span = model->span, .place_count = (uint32_t)lw->places.count};
  net->places = arena_copy(&model->arena, lw->places.items, lw->places.count, sizeof(Place));
  sema_need(&lw->sema, net->places && net_model_add_places(model, net));
  store_open(lw);
  lower_transitions(lw);
  net->transition_count = (uint32_t)lw->transitions.count;
  net->transitions =
      arena_copy(&model->arena, lw->transitions.items, lw->transitions.count, sizeof(Transition));
  sema_need(&lw->sema, net->transitions);
  lowering_accept(lw, net_model_add_transitions(model, lw->sema.diagnostics));
}
