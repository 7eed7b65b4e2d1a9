#include "lower/instance.h"

#include "lower/call.h"
#include "lower/text.h"
#include "lower/value.h"
#include "model/state_write.h"

static void append_arguments(Lowering *lw, const Local *last, uint32_t count, int64_t *values) {
  if (count > 1) {
    append_arguments(lw, last->outer, count - 1, values);
    g_string_append(lw->sema.text, ", ");
  }
  const Type *type = last->value.type;
  const Shape *shape = type_shape(&lw->sema, &lw->model->arena, type);
  for (uint32_t cell = 0; cell < type->cells; cell++)
    lowering_push(lw, numbers, term_range(lw->terms, value_cell(lw, last->value, cell)).lo);
  values[count - 1] = type_is_scalar(type) ? lw->numbers.items[0] : 0;
  g_autoptr(GHashTable) names = quoted_names_new();
  state_write_value(lw->sema.text, names, shape, lw->numbers.items);
  lw->numbers.count = 0;
}

void instance_list(Lowering *lw, const Symbol *action, const char *family, uint32_t number) {
  if (!lw->program->with_instances || !lowering_is_sound(lw))
    return;
  lowering_room_for_action(lw, lw->model->instances.count, action->span);
  uint32_t count = call_parameters(action).count;
  ActionInstance instance = {family, family, "[]", .value_count = count, .action = number};
  if (count) {
    GString *text = g_string_append_c(g_string_assign(lw->sema.text, family), '(');
    text_append_locals(lw, text, lw->context.locals, count);
    g_string_append_c(text, ')');
    instance.name = sema_keep_text(&lw->sema, &lw->model->arena);

    int64_t *values = lowering_keep(lw, int64_t, count);
    g_string_assign(text, "[");
    append_arguments(lw, lw->context.locals, count, values);
    g_string_append_c(text, ']');
    instance.arguments = sema_keep_text(&lw->sema, &lw->model->arena);
    instance.values = values;
  }
  lowering_push(lw, model->instances, instance);
}

void instance_note(Lowering *lw, Symbol *action, uint32_t number) {
  uint32_t count = call_parameters(action).count;
  action->action.first = action->action.count++ ? action->action.first : number;
  if (!count)
    return;
  void **node = sema_cell(&lw->sema, action, 0);
  for (const Local *local = lw->context.locals; local; local = local->outer)
    node = local->value.type ? value_key(lw, node, local->value) : node;
  *node = GUINT_TO_POINTER(number + 1);
  g_string_append_c(lw->sema.text, '(');
  text_append_locals(lw, lw->sema.text, lw->context.locals, count);
  g_string_append_c(lw->sema.text, ')');
}
