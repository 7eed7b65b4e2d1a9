// Shows without a solver that conditions hold in no reachable state: by range analysis, and by the
// place invariants of the model's token net, once the moves that can never fire are gone.
#pragma once

#include "equation/pile_form.h"
#include "technique/agenda.h"

typedef struct Refuter Refuter;

// About what refuter_new costs.
Work refuter_price(const Model *model);

// NULL if the budget is spent. The agenda must outlive the refuter.
Refuter *refuter_new(const Agenda *agenda);
void refuter_free(Refuter *refuter);

// With its net, which has only the moves that may fire.
PileForms *refuter_forms(Refuter *refuter);

// All that it has done, with the making.
Work refuter_work(const Refuter *refuter);

// These take a bounded effort, and mean nothing if they leave the budget spent.
bool refuter_excludes(Refuter *refuter, Term condition);

// A value that the term never passes, or INT64_MAX.
int64_t refuter_cap(Refuter *refuter, Term term);
