// The actions that need be fired in a state on the way to a goal (Valmari, 1991; Schmidt, 1999;
// Kristensen, Schmidt and Valmari, 2006). The set starts from actions of which every path to the
// goal has one. With an enabled member it has its rivals, and with a disabled one, actions of which
// one must fire before it does. The first member on a path to the goal is then enabled now, and can
// be fired first. So shortest paths survive, and cycles need no care.
#pragma once

#include "stubborn/independence.h"

typedef struct StubbornSet StubbornSet;

// NULL if the budget refuses.
StubbornSet *stubborn_set_new(Independence *independence);
void stubborn_set_free(StubbornSet *set);

// The goal is false in the state that the requisites look at, and `actions` are all that are
// enabled there. Moves the members to the front, and returns how many they are. With none, the goal
// cannot be reached from here.
uint32_t stubborn_set_choose(StubbornSet *set, Requisite *goal, uint32_t *actions, uint32_t count);
