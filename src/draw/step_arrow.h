// Draws all the steps from one state to another as one arrow, with a line for each action.
#pragma once

#include "draw/overlay.h"

// Draws the bundle that the edge leads, between the nodes with these numbers. `uses` is by edge, or
// NULL. Unless `named`, only the actions of evidence are written.
void step_arrow(Dot *dot, const Sketch *sketch, uint32_t edge, const EdgeUse *uses,
                const uint32_t nodes[2], bool named);

// A dead state's step to itself.
void step_repeat(Dot *dot, const Model *model, const EdgeUse *use, const uint32_t nodes[2]);
