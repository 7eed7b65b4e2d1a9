// A model's terms as Z3's, over the variables of one state. They mean what they mean to the stepper
// in every state that satisfies frame_typed, and use only the standard theory of integers.
//
// When the budget refuses, these functions return some formula of the right sort and leave the
// budget spent, after which smt_check decides nothing. Whoever revives the budget must discard
// such formulas and the solvers that hold them; the encoder keeps none.
#pragma once

#include "model/model.h"
#include "smt/solver.h"

// Owns its frames. The model must outlive it; terms may be added to the model meanwhile.
typedef struct Encoder Encoder;

// One copy of the state's variables.
typedef struct SmtFrame SmtFrame;

// An Smt of the kind that suits the model's size. NULL if the budget refuses.
Smt *encoder_new_smt(const Model *model);

// NULL if the budget refuses.
Encoder *encoder_new(Smt *smt, const Model *model);
void encoder_free(Encoder *encoder);
Smt *encoder_smt(const Encoder *encoder);
const Model *encoder_model(const Encoder *encoder);

// The frame of that time, which is the same on every call. NULL if the budget refuses. Variables
// are called `P[1].at@0`, `P[1].at@1`: distinct, in printable ASCII without `|` or `\`, and never
// a word of SMT-LIB. No name without an `@` is taken, and none that begins with `$` is a slot's.
SmtFrame *encoder_frame(Encoder *encoder, uint32_t time);

// A frame of no time, in which each slot stands for any expression of its sort. It keeps a copy of
// the array. NULL if the budget refuses.
SmtFrame *encoder_frame_over(Encoder *encoder, const Z3_ast *values);

Encoder *frame_encoder(const SmtFrame *frame);

// By slot. A `bool` and a member of a set have the sort Bool, and all others Int.
const Z3_ast *frame_variables(const SmtFrame *frame);

// A variable of no frame, `$x@any`, for what a free slot holds before the start overwrites it.
Z3_ast encoder_choice(Encoder *encoder, uint32_t slot);

// The slot that a variable of any frame stands for. False if it is no such variable.
bool encoder_slot_of(const Encoder *encoder, Z3_ast variable, uint32_t *slot);

// The term with the sort Bool (it is not 0), with the sort Int, or with the sort of a slot.
Z3_ast frame_truth(SmtFrame *frame, Term term);
Z3_ast frame_number(SmtFrame *frame, Term term);
Z3_ast frame_value_for(SmtFrame *frame, Term term, uint32_t slot);

// The state is one that the language can hold: each slot is in its range, and a queue's unused
// items are at their start. Assert it of every frame in a query.
Z3_ast frame_typed(SmtFrame *frame);

// The frame has just these values.
Z3_ast frame_is(SmtFrame *frame, const int64_t *state);

// Fills in the state, after SMT_SAT. False if a value is beyond 64 bits.
bool frame_read(SmtFrame *frame, int64_t *state);
