// What each action asks of single slots and does to them, and the same by slot.
#pragma once

#include "model/footprint.h"

// A list of actions, or of other things by their numbers, that its user can tick off as a whole.
typedef struct Roster {
  const uint32_t *items;
  uint32_t count;
  uint64_t tick;
} Roster;

typedef struct RosterEntry {
  uint32_t key, item; // in this order, for compare_indices
} RosterEntry;
typedef VECTOR(RosterEntry) RosterEntries;

// A roster for each key below `keys`, in the arena. NULL if the budget refuses.
Roster *rosters_sort(Arena *arena, const RosterEntries *entries, size_t keys);

typedef enum { SHIFT_ADD, SHIFT_SET, SHIFT_OTHER } ShiftKind;

typedef struct SlotShift {
  uint32_t slot;
  ShiftKind kind;
  int64_t amount;      // the constant that is added or set
  Range before, after; // when the action fires; within the slot's declared range
} SlotShift;

typedef struct ActionEffect {
  const SlotDemand *demands; // of the guard
  const SlotShift *shifts;   // each slot once
  const uint32_t *reads;     // by the updates, other than to add a constant to the slot itself
  uint32_t demand_count, shift_count, read_count;
} ActionEffect;

typedef struct Effects {
  Model *model;
  Arena arena;
  ActionEffect *of;                         // by action
  Roster *changers, *overwriters, *readers; // by slot; to overwrite is to do other than add
  uint64_t work;                            // in about nanoseconds, with that of its users
} Effects;

// False if the budget is spent, or many actions each reach into large arrays. Either way the caller
// clears the result.
bool effects_find(Effects *effects, Model *model);
void effects_clear(Effects *effects);

// As cone_slots, with its work counted.
bool effects_slots_read(Effects *effects, const Cone *cone, IndexVector *slots);
