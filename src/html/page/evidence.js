// A trace to step through, and the tree of traces that branch from it.

// A long trace has gaps, so a step's number need not be its index.
function follows(steps, index) {
  return index > 0 && steps[index - 1].step === steps[index].step - 1;
}

function actionOf(model, step, origin) {
  if (step.step === 0) return origin;
  const repeat = model.kind === "program" ? "(ended)" : "(deadlock)";
  return clip(step.action ?? (step.repeat ? repeat : "→"), 200);
}

// Whether its states are worth naming, as the drawing does.
function namesStates({ kind, graph }) {
  return kind !== "kripke" && Boolean(graph.whole && graph.svg);
}

function stepRows(model, { steps, loop }, origin, valuesAt) {
  return steps.map((step, index) => {
    const values = valuesAt(index);
    const whole = !follows(steps, index) || model.kind === "kripke";
    const changes = inBrief(model, whole ? values : values.filter(({ was }) => was !== null));
    const closes = loop !== null && index === steps.length - 1;
    return el(
      loop !== null && step.step >= loop ? "tr.loop" : "tr",
      {},
      el("th", { scope: "row" }, numeral(step.step)),
      el("td", {}, actionOf(model, step, origin)),
      el(
        "td",
        {},
        changes || el("span.tag", {}, whole ? "nothing" : "no change"),
        step.step === loop && el("span.tag", {}, "↓ the loop starts here"),
        closes && el("span.tag", {}, `↺ as at ${numeral(loop)}, and so on for ever`),
      ),
      namesStates(model) &&
        el("td.node-name", {}, step.node === undefined ? "unreachable" : `s${step.node}`),
    );
  });
}

function gapRow(steps, index) {
  if (index === 0 || follows(steps, index)) return null;
  const missing = counted(steps[index].step - steps[index - 1].step - 1, "step");
  return el(
    "tr.gap",
    {},
    el("td", { colspan: 3 }, `⋮ ${missing} left out of this page; --json has them all`),
  );
}

// `ending` is the span to mark at the last step, in place of its action's.
function traceView(stage, trace, origin, ending) {
  const { model } = stage;
  const { steps, loop } = trace;
  const last = steps.length - 1;
  const parts = steps.map((step) => partsOf(model, step.state));
  const valuesAt = (index) =>
    compare(model, parts[index], follows(steps, index) ? parts[index - 1] : null);
  const rows = stepRows(model, trace, origin, valuesAt);
  const headings = ["Step", "Action", model.kind === "kripke" ? "State" : "What changes"];
  if (namesStates(model)) headings.push("State");
  const sheet = scroller(
    "sheet",
    "Steps",
    table(
      "steps",
      headings,
      rows.map((row, index) => [gapRow(steps, index), row]),
    ),
  );
  const values = el("ul.values.scroll", {
    tabindex: 0,
    "aria-label": "The state at this step",
    hidden: true,
  });
  const stepper = new Stepper({
    noun: "step",
    length: steps.length,
    wrap: loop === null ? null : steps.findIndex(({ step }) => step > loop),
    describe: (index) => {
      const { step } = steps[index];
      const where = loop !== null && step > loop ? ", in the loop" : "";
      return `Step ${numeral(step)} of ${numeral(steps[last].step)}${where}: ${actionOf(model, steps[index], origin)}`;
    },
    show: (index, advanced) => {
      sheet.querySelector("[aria-current]")?.removeAttribute("aria-current");
      rows[index].setAttribute("aria-current", "step");
      reveal(sheet, rows[index]);
      values.hidden = model.kind === "kripke";
      refill(values, valueItems(valuesAt(index)));
      stage.showStep(trace, index, advanced, (index === last && ending) || steps[index].span);
    },
  });
  rows.forEach((row, index) => row.addEventListener("click", () => stepper.go(index)));
  return el("div.trace", {}, stepper.element, sheet, values);
}

function branchView(stage, branch) {
  const at = branch.at.map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`));
  const caption = [
    `At ${listed(at, 8)}, `,
    code(branch.formula),
    " is ",
    el("b", {}, String(branch.holds)),
  ];
  if (!branch.trace) {
    const why = branch.searched ?? "its paths are left out";
    return el("div.branch", {}, caption, remark(sentence(why)));
  }
  return fold("branch", caption, () => [
    traceView(stage, branch.trace, `from ${branch.from}`),
    offshoots(stage, branch),
  ]);
}

// The first branch starts open.
function offshoots(stage, { continuation, branches }) {
  const views = branches.map((branch) => branchView(stage, branch));
  views[0]?.unfold?.();
  return [
    continuation &&
      fold("branch", "A fair path goes on from there", () =>
        traceView(stage, continuation, "from the end"),
      ),
    views,
  ];
}

function starvedView({ action, enabled, fair }) {
  const when = enabled === "always" ? "all the time" : "again and again";
  return remark(
    "The loop never runs ",
    code(action),
    `, though it is enabled ${when}. `,
    code(fair),
    " rules this loop out.",
  );
}

function evidenceView(stage, property) {
  const { trace, evidence, searched, starved, holds } = property;
  if (!trace && !evidence) return searched && el("p", {}, sentence(searched));
  const { model } = stage;
  return [
    el("h3", {}, holds ? "Witness" : "Counterexample"),
    trace
      ? traceView(stage, trace, "initially")
      : el("p", {}, "Step 0 is ", code(stateText(model, evidence.start))),
    starved?.map(starvedView),
    evidence && offshoots(stage, evidence),
  ];
}
