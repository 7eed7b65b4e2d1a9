#include "prove/guess_program.h"

#include "model/linear.h"
#include "model/stepper.h"
#include "prove/goal.h"
#include "prove/guess_polynomials.h"
#include "prove/guess_sums.h"
#include "prove/precondition.h"

#include <string.h>

enum { MOST_NUMBERS = 16, MOST_COMPARISONS = 128, MOST_FACTS = 96, MOST_LOOPS = 64 };

typedef struct Annotator {
  const StateSample *sample;
  Model *model;
  Stepper *stepper;
  Preconditions preconditions;
  Cone below;         // of the term in hand
  Cone quoted;        // what the tests and the goals are made of
  IndexVector wanted; // the conjuncts of what the goals need just after each loop
  IndexVector *guesses;
  size_t most;
  bool nonlinear;
} Annotator;

typedef struct LoopHead {
  uint32_t node;
  StateSample sample;  // the states that are there
  IndexVector numbers; // the variables that are assigned there, and no truth values
  IndexVector ideas;   // conditions, not yet held against the sample
} LoopHead;

static bool has_room(const Annotator *annotator) {
  return annotator->guesses->count < annotator->most && !budget_spent(annotator->model->budget);
}

// These functions answer a refusal by leaving the budget spent.
static void push(const Model *model, IndexVector *list, Term term) {
  (void)vector_push(model->budget, list, term);
}

static void carry_goal(Annotator *annotator) {
  const Flow *flow = annotator->model->flow;
  Preconditions *preconditions = &annotator->preconditions;
  preconditions_carry(preconditions);
  for (const FlowNode *node = flow->nodes; node < flow->nodes + flow->node_count; node++) {
    if (node->kind != FLOW_WHILE || budget_spent(annotator->model->budget))
      continue;
    (void)term_conjuncts(annotator->model->terms, preconditions->at[node->otherwise],
                         &annotator->wanted);
    (void)cone_add(&annotator->quoted, preconditions->at[node->otherwise]);
    (void)cone_add(&annotator->quoted, preconditions->at[node->next]);
  }
  (void)preconditions_take(preconditions, annotator->guesses);
}

// A candidate counts as a goal, so that the user need state it only at the loop's test.
static void add_goals(Annotator *annotator) {
  Model *model = annotator->model;
  const Flow *flow = model->flow;
  Preconditions *preconditions = &annotator->preconditions;
  for (size_t i = 0; i < model->properties.count && has_room(annotator); i++) {
    const Property *property = &model->properties.items[i];
    if (!goal_takes(model, property) && property->kind != PROPERTY_CANDIDATE)
      continue;
    Term claim = goal_lemma(model, property).term;
    for (uint32_t node = 1; node < flow->node_count; node++)
      preconditions->at[node] = preconditions_specialise(preconditions, claim, node);
    carry_goal(annotator);
  }
  for (uint32_t node = 1; node < flow_exit(flow); node++)
    preconditions->at[node] =
        term_not(model->terms, model_any_error(model, flow->nodes[node].errors));
  carry_goal(annotator);
}

static void take_states(const StateSample *all, LoopHead *head) {
  for (uint32_t i = 0; i < all->count; i++) {
    const int64_t *state = state_sample_at(all, i);
    if (state[flow_pc_slot(all->model->flow)] == head->node)
      (void)state_sample_add(&head->sample, state, true);
  }
}

static bool is_assigned(const LoopHead *head, uint32_t slot) {
  const Flow *flow = head->sample.model->flow;
  bool assigned = slot < flow->variable_count && flow->variables[slot].first < head->node;
  for (uint32_t i = 0; assigned && flow->variables[slot].flag != NO_FLAG && i < head->sample.count;
       i++)
    assigned = flow_is_assigned(flow, slot, state_sample_at(&head->sample, i));
  return assigned;
}

static bool can_be_read(Annotator *annotator, const LoopHead *head, Term term) {
  Cone *below = &annotator->below;
  cone_truncate(below, 0);
  bool readable = !budget_spent(annotator->model->budget) && cone_add(below, term);
  for (size_t i = 0; readable && i < below->order.count; i++) {
    const TermNode *node = term_node(below->terms, below->order.items[i]);
    readable = node->op != TERM_SLOT || is_assigned(head, node->detail);
  }
  return readable;
}

// A value beyond 64 bits speaks for neither side.
static bool always_holds(Annotator *annotator, const LoopHead *head, Term condition) {
  for (uint32_t i = 0; i < head->sample.count; i++) {
    int64_t holds = 0;
    stepper_set(annotator->stepper, state_sample_at(&head->sample, i));
    if (budget_spent(annotator->model->budget) ||
        (stepper_value(annotator->stepper, condition, &holds) && !holds))
      return false;
  }
  return true;
}

// A loop's test fails by a step of one, so that much slack is tried too.
static void add_orders(Model *model, Term a, Term b, bool slack, IndexVector *ideas) {
  Terms *terms = model->terms;
  for (unsigned turn = 0; turn < 2; turn++) {
    Term left = turn ? b : a;
    Term right = turn ? a : b;
    push(model, ideas, term_at_most(terms, left, right));
    push(model, ideas, term_binary(terms, TERM_LESS, left, right));
    if (slack)
      push(model, ideas, term_at_most(terms, left, term_binary(terms, TERM_ADD, right, TERM_TRUE)));
  }
}

// The loop's own test may also hold only once the loop has run: `i == 0 || i <= n`.
static void add_test_orders(Annotator *annotator, LoopHead *head) {
  Model *model = annotator->model;
  const FlowNode *loop = &model->flow->nodes[head->node];
  Cone test = {.terms = model->terms};
  IndexVector orders = {0};
  (void)cone_add(&test, loop->term);
  for (size_t i = 0; i < test.order.count && orders.count < MOST_COMPARISONS; i++) {
    TermNode node = *term_node(model->terms, test.order.items[i]);
    if (node.op == TERM_LESS || node.op == TERM_EQUAL)
      add_orders(model, node.operands[0], node.operands[1], true, &orders);
  }
  for (size_t i = 0; i < orders.count; i++)
    push(model, &head->ideas, orders.items[i]);
  for (uint32_t k = 0; head->sample.count && k < loop->uses.count && has_room(annotator); k++) {
    uint32_t slot = loop->uses.items[k];
    Term as_at_first =
        term_binary(model->terms, TERM_EQUAL, term_slot(model->terms, slot),
                    term_constant(model->terms, state_sample_at(&head->sample, 0)[slot]));
    for (size_t i = 0; slot >= model->flow->input_count && i < orders.count; i++)
      if (!always_holds(annotator, head, orders.items[i]))
        push(model, &head->ideas, term_or(model->terms, as_at_first, orders.items[i]));
  }
  vector_free(model->budget, &orders);
  cone_clear(&test);
}

// After `if f(middle) { low := middle; }`, what was tested of the one holds of the other.
static void add_handed_on(Annotator *annotator, LoopHead *head) {
  Model *model = annotator->model;
  const FlowNode *nodes = model->flow->nodes;
  for (const FlowNode *node = nodes + head->node + 1; node < nodes + nodes[head->node].end;
       node++) {
    TermNode value = *term_node(model->terms, node->term);
    if (node->kind != FLOW_ASSIGN || value.op != TERM_SLOT)
      continue;
    Term test = preconditions_replace(&annotator->preconditions, nodes[node->parent].term,
                                      value.detail, term_slot(model->terms, node->defined));
    push(model, &head->ideas, node->branch ? test : term_not(model->terms, test));
  }
}

static void add_quoted(Annotator *annotator, LoopHead *head) {
  Model *model = annotator->model;
  for (size_t i = 0; i < annotator->wanted.count; i++)
    push(model, &head->ideas, annotator->wanted.items[i]);
  for (size_t i = 0, count = 0; i < annotator->quoted.order.count && count < MOST_COMPARISONS;
       i++) {
    Term term = annotator->quoted.order.items[i];
    TermNode node = *term_node(model->terms, term);
    if ((node.op != TERM_LESS && node.op != TERM_EQUAL) || !can_be_read(annotator, head, term))
      continue;
    count++;
    push(model, &head->ideas, term);
    push(model, &head->ideas, term_not(model->terms, term));
    if (node.op == TERM_LESS)
      add_orders(model, node.operands[0], node.operands[1], false, &head->ideas);
  }
}

// The variables that were introduced last are the likeliest to matter to the loop.
static void find_numbers(LoopHead *head) {
  const Model *model = head->sample.model;
  for (uint32_t slot = 0; slot < model->flow->variable_count; slot++)
    if (model->flow->variables[slot].shape->kind == SHAPE_NUMBER && is_assigned(head, slot))
      push(model, &head->numbers, slot);
  IndexVector *numbers = &head->numbers;
  if (numbers->count <= MOST_NUMBERS)
    return;
  memmove(numbers->items, numbers->items + numbers->count - MOST_NUMBERS,
          MOST_NUMBERS * sizeof *numbers->items);
  numbers->count = MOST_NUMBERS;
}

static bool is_order(const Terms *terms, Term term) {
  const TermNode *node = term_node(terms, term);
  return (node->op == TERM_NOT ? term_node(terms, node->operands[0]) : node)->op == TERM_LESS;
}

// The sample's extremes are those of its inputs, and a false guess is dear among products. So of
// limits, only the value that a local is first given is tried.
static void add_regularities(LoopHead *head) {
  Model *model = head->sample.model;
  IndexVector limits = {0};
  (void)guess_limits(&head->sample, &limits);
  for (size_t i = 0; i < limits.count; i++)
    if (!is_order(model->terms, limits.items[i]))
      push(model, &head->ideas, limits.items[i]);
  vector_free(model->budget, &limits);
  for (size_t i = 0; i < head->numbers.count; i++) {
    uint32_t slot = head->numbers.items[i];
    const FlowNode *first = &model->flow->nodes[model->flow->variables[slot].first];
    if (first->kind == FLOW_ASSIGN)
      add_orders(model, term_slot(model->terms, slot), first->term, false, &head->ideas);
  }
}

// The likeliest to be of use come first.
static void gather_ideas(Annotator *annotator, LoopHead *head) {
  Model *model = annotator->model;
  find_numbers(head);
  (void)guess_polynomials(&head->sample, &head->numbers, annotator->nonlinear, &head->ideas);
  add_test_orders(annotator, head);
  add_handed_on(annotator, head);
  add_quoted(annotator, head);
  if (head->sample.count)
    add_regularities(head);
  for (size_t i = 0; i < head->numbers.count; i++) {
    Term number = term_slot(model->terms, head->numbers.items[i]);
    add_orders(model, number, TERM_FALSE, false, &head->ideas);
    for (size_t k = 0; k < i; k++)
      add_orders(model, term_slot(model->terms, head->numbers.items[k]), number, false,
                 &head->ideas);
  }
}

static void annotate_loop(Annotator *annotator, uint32_t node) {
  Model *model = annotator->model;
  LoopHead head = {node, .sample = {.model = model, .slots = annotator->sample->slots}};
  Cone facts = {.terms = model->terms};
  take_states(annotator->sample, &head);
  gather_ideas(annotator, &head);
  for (size_t i = 0; i < head.ideas.count && facts.order.count < MOST_FACTS && has_room(annotator);
       i++) {
    Term idea = head.ideas.items[i];
    if (idea <= TERM_TRUE || cone_has(&facts, idea) || !can_be_read(annotator, &head, idea) ||
        !always_holds(annotator, &head, idea) || !cone_add_leaf(&facts, idea))
      continue;
    annotator->preconditions.at[node] = idea;
    preconditions_carry(&annotator->preconditions);
    (void)preconditions_take(&annotator->preconditions, annotator->guesses);
  }
  cone_clear(&facts);
  vector_free(model->budget, &head.ideas);
  vector_free(model->budget, &head.numbers);
  state_sample_clear(&head.sample);
}

// Each loop gets an equal share of the room that is left.
static void annotate(Annotator *annotator) {
  const Flow *flow = annotator->model->flow;
  add_goals(annotator);
  for (const FlowNode *node = flow->nodes + 1; node < flow->nodes + flow_exit(flow); node++)
    (void)cone_add(&annotator->quoted, node->term);
  uint32_t loops[MOST_LOOPS], count = 0;
  for (uint32_t node = 1; node < flow->node_count && count < MOST_LOOPS; node++)
    if (flow->nodes[node].kind == FLOW_WHILE)
      loops[count++] = node;
  for (size_t i = 0, most = annotator->most; i < count && annotator->guesses->count < most; i++) {
    annotator->most = annotator->guesses->count + (most - annotator->guesses->count) / (count - i);
    annotate_loop(annotator, loops[i]);
  }
}

bool is_nonlinear_program(const Model *model) {
  return model->flow && terms_have_products(model->terms);
}

bool guess_program(const StateSample *sample, size_t most, IndexVector *guesses) {
  Model *model = sample->model;
  Annotator annotator = {sample,
                         model,
                         stepper_new(model),
                         .below = {.terms = model->terms},
                         .quoted = {.terms = model->terms},
                         .guesses = guesses,
                         .most = most,
                         .nonlinear = is_nonlinear_program(model)};
  if (preconditions_init(&annotator.preconditions, model) && annotator.stepper)
    annotate(&annotator);
  stepper_free(annotator.stepper);
  preconditions_clear(&annotator.preconditions);
  cone_clear(&annotator.below);
  cone_clear(&annotator.quoted);
  vector_free(model->budget, &annotator.wanted);
  return !budget_spent(model->budget);
}
