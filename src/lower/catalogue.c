#include "lower/catalogue.h"

static Status enter(Catalogue *catalogue, Budget *budget, const Decl *decl,
                    Diagnostics *diagnostics) {
  if (!decl_is_model(decl))
    return vector_push(budget, &catalogue->globals, decl) ? STATUS_OK : STATUS_EXHAUSTED;
  Name name = decl->name.name;
  const Decl *other = catalogue_model(catalogue, name);
  if (other) {
    diagnostics_error(diagnostics, decl->name.span, "there are two models named '%s'", name);
    diagnostics_hint(diagnostics, "the other is at %s:%u", other->name.span.source->name,
                     span_position(other->name.span).line);
    return STATUS_BAD_INPUT;
  }
  g_hash_table_insert(catalogue->models, (void *)name, (void *)decl);
  return vector_push(budget, &catalogue->model_names, name) ? STATUS_OK : STATUS_EXHAUSTED;
}

// Imports come first, so that a clash is reported in the user's own file.
Status catalogue_fill(Catalogue *catalogue, Budget *budget, const File *const *files,
                      uint32_t count, Diagnostics *diagnostics) {
  catalogue->models = g_hash_table_new(NULL, NULL);
  Status status = STATUS_OK;
  for (uint32_t i = count; i-- > 0;)
    for (uint32_t k = 0; status == STATUS_OK && k < files[i]->declarations.count; k++)
      status = enter(catalogue, budget, files[i]->declarations.items[k], diagnostics);
  return status;
}

void catalogue_clear(Catalogue *catalogue, Budget *budget) {
  vector_free(budget, &catalogue->globals);
  vector_free(budget, &catalogue->model_names);
  g_clear_pointer(&catalogue->models, g_hash_table_unref);
}

const Decl *catalogue_model(const Catalogue *catalogue, Name name) {
  return g_hash_table_lookup(catalogue->models, name);
}
