#include "lower/store.h"

#include <stdlib.h>

void store_open(Lowering *lw) {
  lw->store.slots = lowering_new(lw, Written, model_slot_count(lw->model));
}

uint64_t store_version(const Lowering *lw) {
  return lw->store.trail.count || lw->store.scatters.count ? lw->store.version : 0;
}

static Term select_between(Lowering *lw, Term position, const Term *terms, uint32_t from,
                           uint32_t to) {
  if (to - from == 1)
    return terms[from];
  uint32_t middle = from + (to - from) / 2;
  Term low = select_between(lw, position, terms, from, middle);
  Term high = select_between(lw, position, terms, middle, to);
  return low == high ? low
                     : term_if(lw->terms,
                               term_binary(lw->terms, TERM_LESS, position, number_term(lw, middle)),
                               low, high);
}

Term select_term(Lowering *lw, Term position, uint32_t count) {
  lowering_spend(lw, count);
  lw->stack.count -= count;
  const Term *terms = lw->stack.items + lw->stack.count;
  int64_t number = 0;
  for (uint32_t i = 0; i < count && term_is_constant(lw->terms, terms[i], &number); i++)
    lowering_push(lw, numbers, number);
  if (lw->numbers.count == count)
    return term_indexed(lw->terms, TERM_LOOK_UP, lowering_list(lw), position);
  lw->numbers.count = 0;
  return select_between(lw, position, terms, 0, count);
}

// Where the computed address is this slot.
static Term hits(Lowering *lw, Address address, uint32_t slot) {
  uint32_t offset = slot - address.base;
  const uint32_t *offsets = address.spread->offsets;
  const uint32_t *found =
      bsearch(&offset, offsets, address.spread->count, sizeof offset, compare_indices);
  return found ? is_number(lw, address.position, found - offsets) : TERM_FALSE;
}

static ListId slot_list(Lowering *lw, Address address) {
  ListId *list = sema_get(&lw->sema, &address.spread->count, address.base);
  if (!list) {
    for (uint32_t i = 0; i < address.spread->count; i++)
      lowering_push(lw, numbers, address.base + address.spread->offsets[i]);
    list = lowering_new(lw, ListId, 1);
    *list = lowering_list(lw);
    sema_put(&lw->sema, &address.spread->count, address.base, list);
  }
  return *list;
}

static uint32_t last_slot(Address address) {
  return address.base + address.spread->offsets[address.spread->count - 1];
}

// Where two computed addresses are the same slot.
static Term coincide(Lowering *lw, Address a, Address b) {
  if (a.spread == b.spread && a.base == b.base)
    return term_binary(lw->terms, TERM_EQUAL, a.position, b.position);
  if (last_slot(a) < b.base || last_slot(b) < a.base)
    return TERM_FALSE;
  lowering_spend(lw, a.spread->count);
  for (uint32_t i = 0; i < a.spread->count; i++)
    if (hits(lw, b, a.base + a.spread->offsets[i]) != TERM_FALSE) {
      Term slot = term_indexed(lw->terms, TERM_LOOK_UP, slot_list(lw, a), a.position);
      return term_binary(lw->terms, TERM_EQUAL, slot,
                         term_indexed(lw->terms, TERM_LOOK_UP, slot_list(lw, b), b.position));
    }
  return TERM_FALSE;
}

static Term read_slot(Lowering *lw, uint32_t slot) {
  const WriteLog *store = &lw->store;
  Written written = store->slots[slot];
  Term value = written.set ? written.value : term_slot(lw->terms, slot);
  lowering_spend(lw, store->scatters.count - written.scatters_seen);
  for (size_t i = written.scatters_seen; i < store->scatters.count; i++) {
    const Scatter *scatter = &store->scatters.items[i];
    Term here = term_and(lw->terms, scatter->condition, hits(lw, scatter->address, slot));
    value = term_if(lw->terms, here, scatter->value, value);
  }
  return value;
}

Term store_read(Lowering *lw, Address address) {
  const WriteLog *store = &lw->store;
  if (!address.spread)
    return read_slot(lw, address.base);
  // The start must not read the slots that it assigns, not even in vain.
  if (lw->context.mode == MODE_START) {
    for (uint32_t i = 0; i < address.spread->count; i++) {
      Term value = read_slot(lw, address.base + address.spread->offsets[i]);
      lowering_push(lw, stack, value);
    }
    return select_term(lw, address.position, address.spread->count);
  }
  Term value = term_indexed(lw->terms, TERM_LOAD, slot_list(lw, address), address.position);
  lowering_spend(lw, store->scatters.count + store->trail.count);
  for (size_t i = 0; i < store->scatters.count; i++) {
    const Scatter *scatter = &store->scatters.items[i];
    Term here = term_and(lw->terms, scatter->condition, coincide(lw, address, scatter->address));
    value = term_if(lw->terms, here, scatter->value, value);
  }
  for (size_t i = 0; i < store->trail.count; i++) {
    const Change *change = &store->trail.items[i];
    Term here = change->written.set ? TERM_FALSE : hits(lw, address, change->slot);
    if (here != TERM_FALSE)
      value = term_if(lw->terms, here, read_slot(lw, change->slot), value);
  }
  return value;
}

static void write_slot(Lowering *lw, uint32_t slot, Term value) {
  WriteLog *store = &lw->store;
  if (value == read_slot(lw, slot))
    return;
  lowering_push(lw, store.trail, (Change){.slot = slot, .written = store->slots[slot]});
  store->slots[slot] = (Written){value, (uint32_t)store->scatters.count, true};
  store->version++;
}

void store_write(Lowering *lw, Address address, Term value) {
  if (!address.spread) {
    write_slot(lw, address.base, value);
  } else if (lw->context.mode == MODE_START) {
    lowering_spend(lw, address.spread->count);
    for (uint32_t i = 0; i < address.spread->count; i++) {
      uint32_t slot = address.base + address.spread->offsets[i];
      write_slot(
          lw, slot,
          term_if(lw->terms, is_number(lw, address.position, i), value, read_slot(lw, slot)));
    }
  } else if (value != store_read(lw, address)) {
    lowering_push(lw, store.scatters, (Scatter){address, value, TERM_TRUE});
    lw->store.version++;
  }
}

Fork store_fork(const Lowering *lw) {
  return (Fork){lw->store.trail.count, lw->store.scatters.count, lw->store.arms.count};
}

static void undo(WriteLog *store, size_t mark) {
  while (store->trail.count > mark) {
    const Change *change = &store->trail.items[--store->trail.count];
    store->slots[change->slot] = change->written;
  }
  store->version++;
}

// An arm's scatters stay in the log, under its condition, where the other arms cannot feel them.
void store_end_arm(Lowering *lw, Fork *fork, Term condition) {
  WriteLog *store = &lw->store;
  for (size_t i = fork->trail; i < store->trail.count && condition != TERM_FALSE; i++) {
    uint32_t slot = store->trail.items[i].slot;
    Term value = read_slot(lw, slot);
    lowering_push(lw, store.arms, (Change){slot, condition, {.value = value}});
  }
  undo(store, fork->trail);
  if (condition == TERM_FALSE)
    store->scatters.count = fork->scatters;
  for (; fork->scatters < store->scatters.count; fork->scatters++) {
    Scatter *scatter = &store->scatters.items[fork->scatters];
    scatter->condition = term_and(lw->terms, condition, scatter->condition);
  }
}

void store_merge(Lowering *lw, const Fork *fork) {
  while (lw->store.arms.count > fork->arms) {
    Change change = lw->store.arms.items[--lw->store.arms.count];
    write_slot(
        lw, change.slot,
        term_if(lw->terms, change.condition, change.written.value, read_slot(lw, change.slot)));
  }
}

static bool is_scattered(Lowering *lw, uint32_t slot) {
  lowering_spend(lw, lw->store.scatters.count);
  for (size_t i = 0; i < lw->store.scatters.count; i++)
    if (hits(lw, lw->store.scatters.items[i].address, slot) != TERM_FALSE)
      return true;
  return false;
}

// A plain update holds its slot's final value, so those come last.
static void keep_updates(Lowering *lw, Action *action) {
  const WriteLog *store = &lw->store;
  size_t most = store->scatters.count;
  for (size_t i = 0; i < store->trail.count; i++)
    most += !store->trail.items[i].written.set;
  Update *updates = lowering_keep(lw, Update, most);
  uint32_t count = 0;
  for (size_t i = 0; i < store->scatters.count; i++) {
    const Scatter *scatter = &store->scatters.items[i];
    if (scatter->condition != TERM_FALSE)
      updates[count++] = (Update){.value = scatter->value,
                                  .indexed = true,
                                  .slots = slot_list(lw, scatter->address),
                                  .index = scatter->address.position,
                                  .condition = scatter->condition};
  }
  for (size_t i = 0; i < store->trail.count; i++) {
    uint32_t slot = store->trail.items[i].slot;
    if (store->trail.items[i].written.set)
      continue;
    Term value = read_slot(lw, slot);
    if (value != term_slot(lw->terms, slot) || is_scattered(lw, slot))
      updates[count++] = (Update){.value = value, .slot = slot};
  }
  action->updates = updates;
  action->update_count = count;
}

void store_finish(Lowering *lw, Action *action) {
  if (action)
    keep_updates(lw, action);
  undo(&lw->store, 0);
  lw->store.scatters.count = 0;
}
