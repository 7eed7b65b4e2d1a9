// A model's section: its counts, and a fold for each error, verdict and warning.

const FINDINGS_AT_ONCE = 200;

// A finding is {tone, mark, name, text, outcome, span, body}; `body` builds what its fold holds.
function judgement({ logic, expected, holds, value }) {
  if (holds === null) return { tone: "doubt", mark: "?", outcome: "undecided" };
  if (expected === null)
    return { tone: "answer", mark: "•", outcome: String(logic === "bound" ? value : holds) };
  if (expected === holds)
    return { tone: "good", mark: "✓", outcome: holds ? "holds" : "false, as claimed" };
  return { tone: "bad", mark: "✗", outcome: holds ? "true, against the claim" : "fails" };
}

function propertyFinding(model, property, index) {
  return {
    ...judgement(property),
    name: property.name,
    text: code(property.formula),
    span: model.spans[index],
    showable: Boolean(property.trace || property.evidence),
    body: (stage) => [
      el(
        "p",
        {},
        el("span.faint", {}, `${property.logic} · `),
        property.english ? ["It says: ", el("q", {}, clip(property.english))] : outcomeOf(property),
      ),
      property.note && remark(sentence(property.note)),
      property.basis && remark(`Basis: ${property.basis.text}.`),
      evidenceView(stage, property),
      "method" in property && attemptView(stage, property),
      explanationView(stage, property),
    ],
  };
}

function outcomeOf({ logic, holds, value }) {
  if (holds === null) return "It was not decided.";
  return logic === "bound" ? `The greatest value is ${value}.` : `The formula is ${holds}.`;
}

function errorFinding({ result: { error }, error_span: span }) {
  const { kind, message, action, file, line, column, trace } = error;
  const [opening, ending] =
    kind === "no_exit"
      ? ["The exit follows the return", ". This run, for one, ends short of it."]
      : ["It happens", ", in the last state of this trace."];
  return {
    tone: "bad",
    mark: "✗",
    name: "Model error",
    text: clip(message),
    outcome: "error",
    span,
    showable: true,
    body: (stage) => [
      el(
        "p",
        {},
        opening,
        action && [" in ", code(action)],
        file && [" at ", code(`${file}:${line}:${column}`)],
        trace ? ending : ".",
      ),
      trace && traceView(stage, trace, "initially", span),
    ],
  };
}

const WARNING_MEANINGS = {
  deadlock: "No action is enabled in the last state of this trace, so that state repeats for ever.",
  unfair_state: "Formulas speak of fair paths only, and there are none from such a state.",
  dead_action: "Its guard may be too strong, or the model may never get that far.",
  vacuous: "An implication whose premise is never true says nothing about its conclusion.",
};

function warningFinding({ kind, message, trace }) {
  return {
    tone: "warning",
    mark: "!",
    text: clip(message),
    outcome: "warning",
    body: (stage) => [
      remark(WARNING_MEANINGS[kind]),
      trace && traceView(stage, trace, "initially"),
    ],
  };
}

function growthFinding({ unbounded, unbounded_complete: complete, pump }) {
  const gains = Object.entries(pump.gain).map(([place, tokens]) => `${tokens} to ${place}`);
  return {
    tone: "warning",
    mark: "!",
    name: "Unbounded",
    text: listed(unbounded, 20),
    outcome: "warning",
    body: (stage) => [
      el(
        "p",
        {},
        `What follows step ${pump.from} can be repeated for ever, each time adding ${listed(gains, 20)}. `,
        complete ? "No other place grows." : "Other places may grow too.",
      ),
      pump.trace && traceView(stage, pump.trace, "initially"),
    ],
  };
}

function findingsOf(model) {
  const { result } = model;
  return [
    result.error && errorFinding(model),
    result.properties.map((property, index) => propertyFinding(model, property, index)),
    proofFindings(result),
    result.pump && growthFinding(result),
    result.warnings.map(warningFinding),
  ]
    .flat()
    .filter(Boolean);
}

// Opening one gives it the stage, at the start of its evidence.
function findingView(stage, finding) {
  const { tone, mark, name, text, outcome, span, body } = finding;
  const colour = tone === "warning" ? "doubt" : tone;
  const view = fold(
    "finding",
    [
      el(`span.mark.${colour}`, { "aria-hidden": true }, mark),
      el("span", {}, name && el("b", {}, clip(name, 200)), name && " ", text),
      el(`span.outcome.${colour}`, {}, outcome),
    ],
    () => el("div.working", {}, body(stage)),
  );
  view.present = () => {
    for (const other of view.parentElement.children) other.open = false;
    const stepper = view.unfold().querySelector(".trace > .stepper")?.stepper;
    Stepper.release();
    stage.rest(span);
    stepper?.go();
  };
  view.firstChild.addEventListener("click", (event) => {
    event.preventDefault();
    if (view.open) {
      view.open = false;
      Stepper.release();
      stage.rest(null);
    } else {
      view.present();
      view.firstChild.scrollIntoView({ block: "nearest" });
    }
  });
  return view;
}

function countsOf({ kind, result: { states, transitions, deadlocks, complete } }) {
  const counts = [counted(states, "reachable state"), counted(transitions, "transition")];
  if (deadlocks) counts.push(counted(deadlocks, kind === "program" ? "end" : "deadlock"));
  return (complete ? "" : "stopped after ") + counts.join(", ");
}

const KINDS = {
  kripke: "Kripke structure",
  net: "Petri net",
  system: "System",
  program: "Program",
};

// Appends the section, and opens the finding that matters most.
function showModel(parent, model, id, findings, sources) {
  const { result } = model;
  const stage = new Stage(model, sources);
  const list = batches(el("div.findings"), findings, FINDINGS_AT_ONCE, "finding", (finding) =>
    findingView(stage, finding),
  );
  parent.append(
    el(
      "section.model",
      { id, "aria-labelledby": `${id}-name` },
      el("h2", { id: `${id}-name` }, result.name ?? "No model"),
      model.kind &&
        remark(`${KINDS[model.kind]} · ${result.no_error ? tallyOf(result) : countsOf(model)}`),
      model.fairness?.length > 0 && remark("Assuming ", code(listed(model.fairness, 12))),
      result.fault &&
        el("p.bad", {}, `✗ A fault in tense, so there is no verdict: ${result.fault}`),
      result.cut_short && el("p.doubt", {}, `? Unfinished: ${result.cut_short}`),
      result.left_out?.length > 0 &&
        limit(`Left out, as they are not invariants: ${listed(result.left_out, 12)}.`),
      model.unexplained && limit(`Subformulas are left out: ${model.unexplained}.`),
      el("div.columns", {}, findings.length > 0 && list, stage.element),
    ),
  );
  stage.start();
  const shown = findings.slice(0, FINDINGS_AT_ONCE);
  const first = [({ tone }) => tone === "bad", ({ showable }) => showable, () => true]
    .map((test) => shown.findIndex(test))
    .find((index) => index >= 0);
  list.children[first]?.present();
}
