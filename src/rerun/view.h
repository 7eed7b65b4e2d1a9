// What became of a model's saved evidence, for people and as an entry of the JSON's `models`.
#pragma once

#include "report/emitter.h"
#include "rerun/rerun.h"

void rerun_text(Page *page, const char *model, const GArray *pieces);
void rerun_json(Emitter *emitter, const char *model, const GArray *pieces);
