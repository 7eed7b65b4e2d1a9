#include "report/proof_json.h"

#include "report/state_json.h"

const char *const proof_method_names[] = {
    [METHOD_HOUDINI] = "houdini", [METHOD_INDUCTION] = "k-induction", [METHOD_PDR] = "pdr"};

static const char *const kind_names[] = {
    [LEMMA_CANDIDATE] = "candidate", [LEMMA_GUESS] = "guess",   [LEMMA_PROPERTY] = "property",
    [LEMMA_NO_ERROR] = "no_error",   [LEMMA_LEARNT] = "learnt",
};

static void emit_titles(Emitter *emitter, Lemmas lemmas, LemmaKind kind) {
  emit_open(emitter, '[');
  for (uint32_t i = 0; i < lemmas.count; i++)
    if (lemmas.items[i].kind == kind)
      emit_string(emitter, lemma_title(&lemmas.items[i]));
  emit_close(emitter, ']');
}

static void emit_lemmas(Emitter *emitter, Lemmas lemmas) {
  emit_open(emitter, '[');
  for (uint32_t i = 0; i < lemmas.count; i++) {
    const Lemma *lemma = &lemmas.items[i];
    emit_break(emitter);
    emit_open(emitter, '{');
    emit_name(emit_key(emitter, "kind"), kind_names[lemma->kind]);
    emit_string(emit_key(emitter, "name"), lemma->name);
    emit_string(emit_key(emitter, "formula"), lemma->kind == LEMMA_NO_ERROR ? NULL : lemma->text);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
}

static void emit_houdini(Emitter *emitter, const Model *model, const HoudiniRun *run) {
  emit_open(emitter, '{');
  emit_open(emit_key(emitter, "rounds"), '[');
  for (uint32_t i = 0; i < run->round_count; i++) {
    const HoudiniRound *round = &run->rounds[i];
    emit_break(emitter);
    emit_open(emitter, '{');
    emit_titles(emit_key(emitter, "dropped"), round->dropped, LEMMA_CANDIDATE);
    emit_name(emit_key(emitter, "because"), round->because == DROPPED_STEP ? "step" : "initial");
    trace_json(emit_key(emitter, "witness"), model, round->witness);
    emit_close(emitter, '}');
  }
  emit_close(emitter, ']');
  emit_break(emitter);
  emit_titles(emit_key(emitter, "kept"), run->kept, LEMMA_CANDIDATE);
  emit_number(emit_key(emitter, "guessed"), run->guessed);
  emit_titles(emit_key(emitter, "kept_guesses"), run->kept, LEMMA_GUESS);
  emit_truth(emit_key(emitter, "initiation"), run->initiation);
  emit_truth(emit_key(emitter, "consecution"), run->consecution);
  emit_close(emitter, '}');
}

void attempt_json(Emitter *emitter, const Model *model, const Attempt *attempt) {
  const Derivation *derivation = attempt->derivation;
  emit_break(emitter);
  emit_name(emit_key(emitter, "method"), proof_method_names[attempt->method]);
  bool inductive = derivation && derivation->method == METHOD_INDUCTION;
  emit_quantity(emit_key(emitter, "k"), inductive, inductive ? derivation->k : 0);
  emit_lemmas(emit_key(emitter, "invariant"), derivation ? derivation->invariant : (Lemmas){0});
  emit_lemmas(emit_key(emitter, "assumed"), derivation ? derivation->assumed : (Lemmas){0});
  emit_truth(emit_key(emitter, "implied"), attempt->implied);
  trace_json(emit_key(emitter, "gap"), model, attempt->gap);
  trace_json(emit_key(emitter, "window"), model, attempt->window);
}

void proof_json(Emitter *emitter, const Result *result) {
  const Proof *proof = result->proof;
  const Model *model = result->model;
  emit_break(emitter);
  if (proof->houdini)
    emit_houdini(emit_key(emitter, "houdini"), model, proof->houdini);
  else
    emit_null(emit_key(emitter, "houdini"));
  emit_break(emitter);
  emit_open(emit_key(emitter, "no_error"), '{');
  emit_answer(emit_key(emitter, "holds"), result->error || proof->no_error.derivation,
              !result->error);
  if (!result->verdict_count)
    attempt_json(emitter, model, &proof->no_error);
  emit_close(emitter, '}');
  emit_open(emit_key(emitter, "left_out"), '[');
  for (uint32_t i = 0; i < proof->left_out_count; i++)
    emit_string(emitter, property_title(proof->left_out[i]));
  emit_close(emitter, ']');
}
