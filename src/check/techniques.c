#include "check/techniques.h"

#include "check/shrunk.h"
#include "diagram/diagrams.h"
#include "equation/equation.h"
#include "equation/ranges.h"
#include "hunt/guided.h"
#include "hunt/walks.h"
#include "local/local.h"
#include "onthefly/ltl.h"
#include "stubborn/stubborn.h"

#include <string.h>

enum { MILLISECOND = 1000000 };

static const Technique search = {.name = "search", .title = "breadth-first search"};
static const Technique simplify = {.name = "simplify", .title = "simplifying the formula"};

// Of several that answer in one round, the first is named.
static const Billing billings[] = {
    {&search, 0, 0},
    {&simplify, 0, 0},
    {&ranges_technique, 16, 0},
    {&walks_technique, 16, 0},
    {&guided_technique, 8, 0},
    {&local_technique, 16, 0},
    {&ltl_technique, 12, 0},
    {&stubborn_technique, 32, 0},
    {&diagrams_technique, 48, 0},
    {&shrunk_technique, 12, 0},
    {&equation_technique, 12, (Work)2 * MILLISECOND},
};

const Billing *technique_at(unsigned index) {
  return index < G_N_ELEMENTS(billings) ? &billings[index] : NULL;
}

uint32_t technique_bit(const char *name) {
  for (unsigned i = 0; i < G_N_ELEMENTS(billings); i++)
    if (!strcmp(name, billings[i].technique->name))
      return 1U << i;
  return 0;
}

char *techniques_join(uint32_t techniques, bool titles, const char *separator) {
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < G_N_ELEMENTS(billings); i++)
    if (techniques >> i & 1)
      g_string_append_printf(text, "%s%s", text->len ? separator : "",
                             titles ? billings[i].technique->title : billings[i].technique->name);
  return g_string_free(text, FALSE);
}
