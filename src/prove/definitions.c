#include "prove/definitions.h"

#include "base/order.h"
#include "model/designator.h"

enum { PER_LINE = 4 };

// One of the slots that an update may write.
typedef struct Write {
  uint32_t slot, action, update;
  uint32_t index; // that selects the slot, if the update is indexed
} Write;

typedef VECTOR(Write) WriteVector;

void list_variables(Script *script, const IndexVector *slots, const char *time, Listing listing) {
  size_t count = slots ? slots->count : model_slot_count(script->model);
  for (size_t i = 0; i < count; i++) {
    uint32_t slot = slots ? slots->items[i] : (uint32_t)i;
    if (listing == AS_CONSTANTS)
      script_print(script, "(declare-const ");
    else if (count > PER_LINE && i % PER_LINE == 0)
      script_print(script, "\n    %s", listing == AS_PARAMETERS ? "(" : "");
    else
      script_print(script, " %s", listing == AS_PARAMETERS ? "(" : "");
    script_variable(script, slot, time);
    if (listing != AS_ARGUMENTS)
      script_print(script, " %s)%s", script->symbols->slots.items[slot].is_bool ? "Bool" : "Int",
                   listing == AS_CONSTANTS ? "\n" : "");
  }
}

void define_enum_values(Script *script) {
  const Symbols *symbols = script->symbols;
  if (!symbols->values.count)
    return;
  script_comment(script, 0, "An enum's values are their positions.");
  for (size_t i = 0; i < symbols->values.count; i++)
    script_print(script, "(define-fun %s () Int %u)\n", symbols->values.items[i].symbol,
                 symbols->values.items[i].position);
  script_print(script, "\n");
}

static void write_range(Script *script, uint32_t slot) {
  Range range = terms_slot_range(script->model->terms, slot);
  if (script->symbols->slots.items[slot].is_bool || range_covers(range, RANGE_ALL))
    return;
  script_print(script, "\n    (<= ");
  if (range.lo != INT64_MIN) {
    script_number(script, range.lo);
    script_print(script, " ");
  }
  script_variable(script, slot, script->time);
  if (range.hi != INT64_MAX) {
    script_print(script, " ");
    script_number(script, range.hi);
  }
  script_print(script, ")");
}

static void write_unused_item(Script *script, uint32_t slot) {
  const SlotFacts *facts = &script->symbols->facts[slot];
  if (facts->length == NO_QUEUE)
    return;
  script_print(script, "\n    (=> (<= ");
  script_variable(script, facts->length, script->time);
  script_print(script, " %u) (= ", facts->position);
  script_variable(script, slot, script->time);
  script_print(script, " %s", facts->is_truth ? "false" : "");
  if (!facts->is_truth)
    script_number(script,
                  scalar_start(&(Shape){.range = terms_slot_range(script->model->terms, slot)}));
  script_print(script, "))");
}

// `and` and `or` take two operands or more, so those of a list that may be short begin with their
// neutral element twice.
static void open_list(Script *script, const char *op, const char *neutral, size_t count) {
  script_print(script, "(%s", op);
  for (; count < 2; count++)
    script_print(script, " %s", neutral);
}

void define_typed(Script *script) {
  script->time = "now";
  script_comment(script, 0,
                 "Each variable has a value of its type. A queue's unused items have "
                 "their first value.");
  script_print(script, "(define-fun typed (");
  list_variables(script, NULL, "now", AS_PARAMETERS);
  script_print(script, ") Bool\n  ");
  open_list(script, "and", "true", 0);
  for (uint32_t slot = 0; slot < model_slot_count(script->model); slot++) {
    write_range(script, slot);
    write_unused_item(script, slot);
  }
  script_print(script, "))\n\n");
}

static void need_errors(Script *script, ErrorList errors) {
  for (uint32_t i = 0; i < errors.count; i++)
    script_need(script, errors.items[i].condition);
}

static void need_action(Script *script, const Action *action) {
  script_need(script, action->guard);
  need_errors(script, action->errors);
  for (uint32_t i = 0; i < action->update_count; i++) {
    const Update *update = &action->updates[i];
    script_need(script, update->value);
    if (!update->indexed)
      continue;
    // These are written once for each slot of the list.
    const Term repeated[] = {update->value, update->index, update->index, update->condition,
                             update->condition};
    for (size_t k = 0; k < G_N_ELEMENTS(repeated); k++)
      script_need(script, repeated[k]);
  }
}

// By slot, then by action, and then with the update that overrides the others first.
static int compare_writes(const void *a, const void *b) {
  const Write *left = a;
  const Write *right = b;
  if (left->slot != right->slot)
    return left->slot < right->slot ? -1 : 1;
  if (left->action != right->action)
    return left->action < right->action ? -1 : 1;
  if (left->update != right->update)
    return left->update > right->update ? -1 : 1;
  return (left->index > right->index) - (left->index < right->index);
}

static void collect_writes(Script *script, const Action *actions, size_t count,
                           WriteVector *writes) {
  writes->count = 0;
  for (uint32_t a = 0; a < count; a++)
    for (uint32_t u = 0; u < actions[a].update_count && !script->refused; u++) {
      const Update *update = &actions[a].updates[u];
      List slots = update->indexed ? terms_list(script->model->terms, update->slots)
                                   : (List){.items = &(int64_t){update->slot}, .count = 1};
      for (uint32_t k = 0; k < slots.count; k++)
        script->refused |=
            !vector_push(script->model->budget, writes, (Write){(uint32_t)slots.items[k], a, u, k});
    }
  if (writes->count)
    qsort(writes->items, writes->count, sizeof *writes->items, compare_writes);
}

// That an indexed update writes the slot at this position. Its index is clamped.
static void write_hit(Script *script, const Update *update, uint32_t position) {
  uint32_t last = terms_list(script->model->terms, update->slots).count - 1;
  if (last == 0) {
    script_term(script, update->condition, WANT_BOOL);
    return;
  }
  script_print(script, "(and ");
  script_term(script, update->condition, WANT_BOOL);
  script_print(script, " (%s ", position == 0 ? "<=" : position == last ? ">=" : "=");
  script_term(script, update->index, WANT_INT);
  script_print(script, " %u))", position);
}

// What the action leaves in the slot of the first write. Returns the next slot's first write.
static const Write *write_result(Script *script, const Action *action, const Write *write,
                                 const Write *end) {
  uint32_t slot = write->slot;
  unsigned open = 0;
  for (; write < end && write->slot == slot && action->updates[write->update].indexed; write++) {
    const Update *update = &action->updates[write->update];
    script_print(script, "(ite ");
    write_hit(script, update, write->index);
    script_print(script, " ");
    script_value(script, update->value, slot);
    script_print(script, " ");
    open++;
  }
  if (write < end && write->slot == slot)
    script_value(script, action->updates[write->update].value, slot);
  else
    script_read(script, slot);
  for (; open; open--)
    script_print(script, ")");
  while (write < end && write->slot == slot)
    write++;
  return write;
}

static void write_error(Script *script, const ModelError *error, bool happens) {
  script_print(script, "\n");
  script_comment(script, 6, "%s: %s%s%s", happens ? "error" : "unless", error->message,
                 error->after ? "..." : "", error->after ? error->after : "");
  script_print(script, "      %s", happens ? "" : "(not ");
  script_term(script, error->condition, WANT_BOOL);
  script_print(script, "%s", happens ? "" : ")");
}

static void open_assignment(Script *script, uint32_t slot, const char *after) {
  script_print(script, "\n      (= ");
  script_variable(script, slot, after);
  script_print(script, " ");
}

// Operands of a conjunction. Leaves the action's own writes in *writes.
static void write_effect(Script *script, const Action *action, const char *after,
                         WriteVector *writes) {
  script_print(script, "\n      ");
  script_term(script, action->guard, WANT_BOOL);
  for (uint32_t i = 0; i < action->errors.count; i++)
    write_error(script, &action->errors.items[i], false);
  collect_writes(script, action, 1, writes);
  for (size_t i = 0; i < writes->count;) {
    const Write *write = &writes->items[i];
    open_assignment(script, write->slot, after);
    i += (size_t)(write_result(script, action, write, writes->items + writes->count) - write);
    script_print(script, ")");
  }
}

// Each slot keeps its value, unless the action is one of those that write it.
static void write_frame(Script *script, const WriteVector *writes) {
  size_t i = 0;
  for (uint32_t slot = 0; slot < model_slot_count(script->model); slot++) {
    bool written = i < writes->count && writes->items[i].slot == slot;
    script_print(script, "\n    %s(= ", written ? "(or " : "");
    script_variable(script, slot, "next");
    script_print(script, " ");
    script_variable(script, slot, "now");
    script_print(script, ")");
    for (uint32_t last = NO_ACTION; i < writes->count && writes->items[i].slot == slot; i++)
      if (writes->items[i].action != last) {
        last = writes->items[i].action;
        script_print(script, " (= action %u)", last);
      }
    script_print(script, "%s", written ? ")" : "");
  }
}

static void end_definition(Script *script) {
  script_unbind(script);
  script_print(script, ")\n\n");
}

void define_step(Script *script) {
  const Model *model = script->model;
  script->time = "now";
  script_comment(script, 0, "One step: an action that is enabled, and has no model error.");
  script_print(script, "(define-fun step ((action Int)");
  list_variables(script, NULL, "now", AS_PARAMETERS);
  list_variables(script, NULL, "next", AS_PARAMETERS);
  script_print(script, ") Bool\n");
  for (size_t i = 0; i < model->actions.count; i++)
    need_action(script, &model->actions.items[i]);
  script_bind(script);
  script_print(script, "  ");
  open_list(script, "and", "true", 1 + (size_t)model_slot_count(model));
  script_print(script, " ");
  open_list(script, "or", "false", model->actions.count);
  WriteVector writes = {0};
  for (size_t i = 0; i < model->actions.count; i++) {
    const Action *action = &model->actions.items[i];
    script_print(script, "\n");
    script_comment(script, 4, "%s", action->name ? action->name : "an edge without a label");
    script_print(script, "    (and (= action %zu)", i);
    write_effect(script, action, "next", &writes);
    script_print(script, ")");
  }
  script_print(script, ")");
  if (model_slot_count(model))
    script_print(script, "\n    ; What the action does not assign stays as it is.");
  collect_writes(script, model->actions.items, model->actions.count, &writes);
  write_frame(script, &writes);
  vector_free(model->budget, &writes);
  script_print(script, ")");
  end_definition(script);
}

static void open_start(Script *script, const char *name, bool with_state) {
  const IndexVector *choices = &script->model->free_slots;
  script->time = "any";
  script_print(script, "(define-fun %s (", name);
  list_variables(script, choices, "any", AS_PARAMETERS);
  if (with_state)
    list_variables(script, NULL, "now", AS_PARAMETERS);
  script_print(script, ") Bool\n");
  script_bind(script);
  script_print(script, "  (and true");
  for (size_t i = 0; i < choices->count; i++)
    write_range(script, choices->items[i]);
}

void define_initial(Script *script) {
  const Model *model = script->model;
  script_comment(script, 0, "The initial states%s.",
                 model->free_slots.count ? ", made from free choices `@any`" : "");
  need_action(script, &model->start);
  open_start(script, "initial", true);
  WriteVector writes = {0};
  write_effect(script, &model->start, "now", &writes);
  for (size_t i = 0, slot = 0; slot < model_slot_count(model); slot++) {
    while (i < writes.count && writes.items[i].slot < slot)
      i++;
    if (i < writes.count && writes.items[i].slot == slot)
      continue;
    open_assignment(script, (uint32_t)slot, "now");
    script_read(script, (uint32_t)slot);
    script_print(script, ")");
  }
  vector_free(model->budget, &writes);
  script_print(script, ")");
  end_definition(script);
}

void define_start_fails(Script *script) {
  ErrorList errors = script->model->start.errors;
  script_comment(script, 0, "An initialiser or an `init` block has a model error.");
  need_errors(script, errors);
  open_start(script, "start-fails", false);
  script_print(script, "\n    ");
  open_list(script, "or", "false", errors.count);
  for (uint32_t i = 0; i < errors.count; i++)
    write_error(script, &errors.items[i], true);
  script_print(script, "))");
  end_definition(script);
}

// Ascending, and each once.
static void find_read_slots(Script *script, IndexVector *slots) {
  script->refused |= !cone_slots(&script->cone, 0, slots);
  if (!slots->count)
    return;
  qsort(slots->items, slots->count, sizeof *slots->items, compare_indices);
  size_t kept = 1;
  for (size_t i = 1; i < slots->count; i++)
    if (slots->items[i] != slots->items[kept - 1])
      slots->items[kept++] = slots->items[i];
  slots->count = kept;
}

void define_condition(Script *script, const char *symbol, Term term, IndexVector *slots) {
  script->time = "now";
  script_need(script, term);
  find_read_slots(script, slots);
  script_print(script, "(define-fun %s (", symbol);
  list_variables(script, slots, "now", AS_PARAMETERS);
  script_print(script, ") Bool\n");
  script_bind(script);
  script_print(script, "  ");
  script_term(script, term, WANT_BOOL);
  end_definition(script);
}
