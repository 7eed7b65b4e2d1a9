// Reads a contest's property file for a small net, which has the names that the seeds use.
#include "pieces.h"

#include "lower/contest.h"
#include "lower/load.h"

static const char NET[] = "<net id='n'><place id='p' initialMarking='2'/>"
                          "<place id='q-1' initialMarking='3' capacity='4'/>"
                          "<transition id='t'/><arc source='p' target='t' weight='3'/>"
                          "<transition id='u'/><arc source='p' target='u'/></net>";

// What the engines and the views take for granted.
static void check_property(const Model *model, const Property *property) {
  g_assert(*property->name && g_utf8_validate(property->name, -1, NULL));
  g_assert(*property->text && g_utf8_validate(property->text, -1, NULL));
  if (property->kind == PROPERTY_BOUND)
    return;
  const FormulaNode *node = formula_node(model->formulas, property->formula);
  g_assert(!node->quantified || !node->needs_path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzRun run;
  fuzz_begin(&run);
  Spec spec;
  LoadRequest request = {.path = "n.pnml", .text = NET};
  if (spec_load(&spec, &request, &run.budget, run.diagnostics) == STATUS_OK) {
    Model *model = spec.models.items[0];
    const Source *source = sources_add(spec.sources, "p.xml", (const char *)data, size);
    Status status = contest_read(model, spec.sources, source, run.diagnostics);
    fuzz_judge(&run, status);
    g_assert(status != STATUS_OK || model->properties.count > 0);
    for (size_t i = 0; status == STATUS_OK && i < model->properties.count; i++)
      check_property(model, &model->properties.items[i]);
  } else {
    g_assert(budget_spent(&run.budget));
  }
  spec_clear(&spec);
  fuzz_end(&run);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  return mutate_pieces(MARKUP_XML, data, size, room, seed);
}
