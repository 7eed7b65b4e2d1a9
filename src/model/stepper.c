#include "model/stepper.h"

#include "base/order.h"
#include "model/arithmetic.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A term's value in the state of some moment. A value beyond 64 bits spoils what is computed from
// it, but not what a short circuit or a branch never looks at.
typedef struct Memo {
  int64_t value;
  uint64_t moment : 63, spoiled : 1;
} Memo;

typedef struct Write {
  uint32_t slot;
  int64_t value;
} Write;

struct Stepper {
  const Model *model;
  int64_t *state, *before; // `before` lags behind by the step just taken
  IndexVector changes;
  VECTOR(Write) writes;
  VECTOR(Memo) memos;
  IndexVector stack;
  uint64_t moment;
  const ModelError *error;
  int64_t *choices; // the state from which `start` last ran
};

Stepper *stepper_new(const Model *model) {
  Budget *budget = model->budget;
  size_t slots = model_slot_count(model);
  Stepper *stepper = budget_alloc(budget, 1, sizeof *stepper);
  if (!stepper)
    return NULL;
  *stepper = (Stepper){.model = model, .moment = 1};
  stepper->state = budget_alloc(budget, 3 * slots, sizeof *stepper->state);
  size_t writes = model->start.update_count;
  for (size_t i = 0; i < model->actions.count; i++)
    writes = MAX(writes, model->actions.items[i].update_count);
  if (!stepper->state || !vector_reserve(budget, &stepper->writes, writes) ||
      !vector_reserve(budget, &stepper->changes, writes + 1) ||
      !vector_reserve(budget, &stepper->memos, terms_count(model->terms)) ||
      !vector_reserve(budget, &stepper->stack, terms_count(model->terms))) {
    stepper_free(stepper);
    return NULL;
  }
  stepper->before = stepper->state + slots;
  stepper->choices = stepper->before + slots;
  return stepper;
}

void stepper_free(Stepper *stepper) {
  if (!stepper)
    return;
  Budget *budget = stepper->model->budget;
  budget_free(budget, stepper->state);
  vector_free(budget, &stepper->changes);
  vector_free(budget, &stepper->writes);
  vector_free(budget, &stepper->memos);
  vector_free(budget, &stepper->stack);
  budget_free(budget, stepper);
}

const int64_t *stepper_state(const Stepper *stepper) {
  return stepper->state;
}

void stepper_set(Stepper *stepper, const int64_t *state) {
  size_t bytes = model_slot_count(stepper->model) * sizeof *state;
  if (bytes) {
    memmove(stepper->state, state, bytes);
    memcpy(stepper->before, stepper->state, bytes);
  }
  stepper->changes.count = 0;
  stepper->moment++;
}

// Which operand the node needs next, or its arity if it needs no more.
static unsigned wanted_operand(const Stepper *stepper, const TermNode *node) {
  const Memo *memos = stepper->memos.items;
  if (node->arity == 0 || memos[node->operands[0]].moment != stepper->moment)
    return 0;
  Memo first = memos[node->operands[0]];
  bool settled = !first.spoiled &&
                 ((node->op == TERM_AND && !first.value) || (node->op == TERM_OR && first.value));
  unsigned next = node->op == TERM_IF && !first.value ? 2 : 1;
  if (node->arity == 1 || settled || memos[node->operands[next]].moment == stepper->moment)
    return node->arity;
  return next;
}

static Memo compute(const Stepper *stepper, const TermNode *node) {
  Memo a = stepper->memos.items[node->operands[0]];
  Memo b = stepper->memos.items[node->operands[1]];
  switch (node->op) {
  case TERM_CONSTANT:
    return (Memo){.value = node->range.lo};
  case TERM_SLOT:
    return (Memo){.value = stepper->state[node->detail]};
  case TERM_NOT:
    return (Memo){.value = !a.value, .spoiled = a.spoiled};
  case TERM_AND:
  case TERM_OR: {
    int64_t decisive = node->op == TERM_OR;
    if (!a.spoiled)
      return a.value == decisive ? a : b;
    return !b.spoiled && b.value == decisive ? b : a;
  }
  case TERM_IF:
    return a.spoiled ? a : stepper->memos.items[node->operands[a.value ? 1 : 2]];
  case TERM_LOOK_UP:
  case TERM_LOAD: {
    List list = terms_list(stepper->model->terms, node->detail);
    int64_t entry = list_entry(list, a.value);
    return (Memo){.value = node->op == TERM_LOAD ? stepper->state[entry] : entry,
                  .spoiled = a.spoiled};
  }
  default: {
    int64_t value = 0;
    bool fits = arithmetic_apply(node->op, a.value, b.value, &value);
    return (Memo){.value = value, .spoiled = !fits || a.spoiled || b.spoiled};
  }
  }
}

bool stepper_value(Stepper *stepper, Term term, int64_t *value) {
  const Model *model = stepper->model;
  if (!vector_reserve(model->budget, &stepper->memos, (size_t)term + 1) ||
      !vector_reserve(model->budget, &stepper->stack, (size_t)term + 1))
    return false;
  Memo *memos = stepper->memos.items;
  size_t height = 0;
  if (memos[term].moment != stepper->moment)
    stepper->stack.items[height++] = term;
  while (height) {
    Term top = stepper->stack.items[height - 1];
    const TermNode *node = term_node(model->terms, top);
    unsigned wanted = wanted_operand(stepper, node);
    if (wanted < node->arity) {
      stepper->stack.items[height++] = node->operands[wanted];
    } else {
      memos[top] = compute(stepper, node);
      memos[top].moment = stepper->moment;
      height--;
    }
  }
  *value = memos[term].value;
  return !memos[term].spoiled;
}

StepOutcome stepper_test(Stepper *stepper, ErrorList errors) {
  for (uint32_t i = 0; i < errors.count; i++) {
    int64_t happens = 0;
    if (!stepper_value(stepper, errors.items[i].condition, &happens))
      return STEP_OVERFLOW;
    if (happens) {
      stepper->error = &errors.items[i];
      return STEP_ERROR;
    }
  }
  return STEP_DONE;
}

const ModelError *stepper_error(const Stepper *stepper) {
  return stepper->error;
}

char *stepper_error_message(Stepper *stepper) {
  const ModelError *error = stepper->error;
  int64_t value = 0;
  if (!error->after)
    return g_strdup(error->message);
  if (!stepper_value(stepper, error->value, &value))
    return g_strconcat(error->message, "(beyond 64 bits)", error->after, NULL);
  return g_strdup_printf("%s%" PRId64 "%s", error->message, value, error->after);
}

static bool plan_write(Stepper *stepper, const Update *update) {
  Write write = {.slot = update->slot};
  if (update->indexed) {
    int64_t wanted = 0;
    int64_t index = 0;
    if (!stepper_value(stepper, update->condition, &wanted))
      return false;
    if (!wanted)
      return true;
    if (!stepper_value(stepper, update->index, &index))
      return false;
    List slots = terms_list(stepper->model->terms, update->slots);
    write.slot = (uint32_t)list_entry(slots, index);
  }
  return stepper_value(stepper, update->value, &write.value) &&
         vector_push(stepper->model->budget, &stepper->writes, write);
}

static void commit_writes(Stepper *stepper) {
  uint32_t *changes = stepper->changes.items;
  for (size_t i = 0; i < stepper->changes.count; i++)
    stepper->before[changes[i]] = stepper->state[changes[i]];
  bool ascending = true;
  for (size_t i = 0; i < stepper->writes.count; i++) {
    Write write = stepper->writes.items[i];
    stepper->state[write.slot] = write.value;
    changes[i] = write.slot;
    ascending &= i == 0 || changes[i - 1] <= write.slot;
  }
  if (!ascending)
    qsort(changes, stepper->writes.count, sizeof *changes, compare_indices);
  size_t kept = 0;
  for (size_t i = 0; i < stepper->writes.count; i++)
    if (stepper->state[changes[i]] != stepper->before[changes[i]] &&
        (kept == 0 || changes[kept - 1] != changes[i]))
      changes[kept++] = changes[i];
  stepper->changes.count = kept;
  stepper->moment++;
}

StepOutcome stepper_fire(Stepper *stepper, const Action *action) {
  StepOutcome outcome = stepper_test(stepper, action->errors);
  int64_t enabled = 0;
  if (outcome != STEP_DONE)
    return outcome;
  if (!stepper_value(stepper, action->guard, &enabled))
    return STEP_OVERFLOW;
  if (!enabled)
    return STEP_DISABLED;
  stepper->writes.count = 0;
  if (!vector_reserve(stepper->model->budget, &stepper->changes, action->update_count))
    return STEP_OVERFLOW;
  for (uint32_t i = 0; i < action->update_count; i++)
    if (!plan_write(stepper, &action->updates[i]))
      return STEP_OVERFLOW;
  commit_writes(stepper);
  return STEP_DONE;
}

void stepper_undo(Stepper *stepper) {
  for (size_t i = 0; i < stepper->changes.count; i++)
    stepper->state[stepper->changes.items[i]] = stepper->before[stepper->changes.items[i]];
  stepper->changes.count = 0;
  stepper->moment++;
}

const uint32_t *stepper_changes(const Stepper *stepper, uint32_t *count) {
  *count = (uint32_t)stepper->changes.count;
  return stepper->changes.items;
}

// Counts through the free slots' values, the last slot fastest.
static bool next_choices(Stepper *stepper) {
  const Model *model = stepper->model;
  for (size_t i = model->free_slots.count; i-- > 0;) {
    uint32_t slot = model->free_slots.items[i];
    Range range = terms_slot_range(model->terms, slot);
    if (stepper->choices[slot] < range.hi) {
      stepper->choices[slot]++;
      return true;
    }
    stepper->choices[slot] = range.lo;
  }
  return false;
}

static StepOutcome find_start(Stepper *stepper) {
  do {
    stepper_set(stepper, stepper->choices);
    StepOutcome outcome = stepper_fire(stepper, &stepper->model->start);
    if (outcome != STEP_DISABLED)
      return outcome;
  } while (!budget_spent(stepper->model->budget) && next_choices(stepper));
  return STEP_DISABLED;
}

StepOutcome stepper_first_start(Stepper *stepper) {
  for (uint32_t slot = 0; slot < model_slot_count(stepper->model); slot++) {
    Range range = terms_slot_range(stepper->model->terms, slot);
    stepper->choices[slot] = range.lo == INT64_MIN ? MIN(range.hi, 0) : range.lo;
  }
  return find_start(stepper);
}

StepOutcome stepper_next_start(Stepper *stepper) {
  return next_choices(stepper) ? find_start(stepper) : STEP_DISABLED;
}
