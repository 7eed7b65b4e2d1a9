// The labelling algorithm: subformulas to shade, their rounds, and tables of truths.

const MOST_NAMED = 40;
const MOST_POSITIONS = 1000; // as EXPLAIN_MOST_LISTED
const MOST_CELLS = 20000;
const SUBFORMULAS_AT_ONCE = 100;

// A set of states is a count, and their names unless the model is too large.
function setText(names, count) {
  if (!names) return counted(count, "state");
  return names.length ? `{${listed(names, MOST_NAMED)}}` : "∅";
}

function truthCell(truth) {
  if (truth === null) return el("td", {}, "?");
  return el(
    "td",
    {},
    el("span", { "aria-hidden": true }, truth ? "✓" : "·"),
    el("span.unseen", {}, String(truth)),
  );
}

// `rows` and `columns` are headings. Only as much as a browser lays out at once is shown.
function truthTable(label, corner, rows, columns, truthAt) {
  const across = columns.slice(0, Math.max(100, Math.floor(MOST_CELLS / rows.length)));
  const down = rows.slice(0, Math.floor(MOST_CELLS / across.length));
  const body = down.map((heading, row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, heading),
      across.map((_, column) => truthCell(truthAt(row, column))),
    ),
  );
  return [
    scroller("sheet", label, table("truths", [corner, ...across], body)),
    remark("✓ true, · false"),
    down.length * across.length < rows.length * columns.length &&
      limit(
        `Only the first ${counted(down.length, "row")} and ${counted(across.length, "column")} are shown.`,
      ),
  ];
}

function roundsView(stage, subformula) {
  const { id, rounds, refutes, labelled_later: later } = subformula;
  const told = el("p", { "aria-live": "polite" });
  const stepper = new Stepper({
    noun: "round",
    length: rounds.length + 1,
    start: rounds.length,
    describe: (index) =>
      index < rounds.length ? `Round ${index} of ${rounds.length - 1}` : "The result",
    show: (index) => {
      if (index === rounds.length) {
        refill(
          told,
          later
            ? `${counted(later, "state")} are found in later rounds, which are left out.`
            : "A further round adds nothing. Step back to see each round.",
        );
        shadeResult(stage, subformula);
        return;
      }
      const { rule, states, count } = rounds[index];
      refill(told, "Adds ", code(setText(states, count)), `: ${rule}.`);
      stage.shade(
        rounds.slice(0, index + 1).flatMap((round) => round.states ?? []),
        states ?? [],
        states &&
          `Shaded, with a heavy outline: known by now to ${refutes ? "fail" : "satisfy"} ${id}. Dashed: added in this round.`,
      );
    },
  });
  return el(
    "div.rounds",
    {},
    refutes && remark(`Under fairness, the rounds find the states that do not satisfy ${id}.`),
    stepper.element,
    told,
  );
}

function shadeResult(stage, { id, states }) {
  stage.shade(
    states ?? [],
    [],
    states && `Shaded, with a heavy outline: the states that satisfy ${id}.`,
  );
}

// The chosen subformula's rule and rounds unfold under its button.
function subformulasView(stage, subformulas) {
  const detail = el("div.branch");
  const list = el("div.subformulas");
  const choose = (button, subformula) => {
    const { formula, brief, how, states, count, rounds, fair_components: components } = subformula;
    list.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", false);
    button.setAttribute("aria-pressed", true);
    Stepper.release();
    button.after(
      refill(
        detail,
        formula !== brief && el("p", {}, "In full: ", code(formula)),
        el("p", {}, how),
        el("p", {}, "True in ", code(setText(states, count))),
        components && componentsView(components),
        rounds?.length > 0 && roundsView(stage, subformula),
      ),
    );
    const stepper = detail.querySelector(".stepper")?.stepper;
    if (stepper) stepper.go();
    else shadeResult(stage, subformula);
  };
  return batches(list, subformulas, SUBFORMULAS_AT_ONCE, "subformula", (subformula) => {
    const button = el(
      "button",
      { "aria-pressed": false, click: () => choose(button, subformula) },
      el("b", {}, subformula.id),
      " ",
      code(subformula.brief),
      " ",
      el("span.faint", {}, counted(subformula.count, "state")),
    );
    return button;
  });
}

function componentsView(components) {
  return el(
    "p",
    {},
    "Fair components: ",
    code(
      listed(
        components.map((names) => setText(names)),
        12,
      ) || "none",
    ),
  );
}

function statesTable(model, subformulas) {
  const states = model.result.graph;
  const sets = subformulas.map((subformula) => new Set(subformula.states));
  const heading = ({ name, state, initial }) => [
    initial ? `→ ${name}` : name,
    model.kind !== "kripke" && el("span.faint", {}, ` ${clip(stateText(model, state), 80)}`),
  ];
  return truthTable(
    "States and subformulas",
    "State",
    states.map(heading),
    subformulas.map(({ id }) => id),
    (row, column) => sets[column].has(states[row].name),
  );
}

// As in the language, the positions of a declared path count from 1; the steps of a trace from 0.
function timelineView({ path, trace, states, subformulas: rows }) {
  const loop = trace?.loop ?? null;
  const first = path ? 1 : 0;
  const columns = rows[0].holds.map((_, position) => [
    `${position === loop ? "↺" : ""}${position + first}`,
    states && [el("br"), states[position]],
  ]);
  return [
    el("h3", {}, "Truth at each position"),
    truthTable(
      "Truth at each position",
      path ?? "Step",
      rows.map(({ id, brief }) => clip(`${id} = ${brief}`, 80)),
      columns,
      (row, column) => rows[row].holds[column],
    ),
    loop !== null && remark(`The last position is followed by ${loop + first} (↺), for ever.`),
    path && remark("A path's positions count from 1, so position 1 is step 0."),
  ];
}

function reasonsView(model, { reasons, reasons_cut: cut, mentions }) {
  const lists = [el("ul.reasons")];
  for (const { depth, subformula, state, holds, because } of reasons) {
    if (depth >= lists.length) lists.push(lists.at(-1).lastChild.appendChild(el("ul")));
    lists.length = Math.min(lists.length, depth + 1);
    lists
      .at(-1)
      .append(el("li", {}, code(`${state} ${holds ? "⊨" : "⊭"} ${subformula}`), `: ${because}`));
  }
  return [
    el("h3", {}, "Why"),
    lists[0],
    cut && limit("Further reasons are left out."),
    model.kind !== "kripke" &&
      mentions.map(({ name, state }) => remark(`${name} is `, code(stateText(model, state)))),
  ];
}

function rewritingView({ written, rewriting }) {
  return fold("fold", "How the formula is rewritten", () =>
    el(
      "ol.rewriting",
      { start: 0 },
      el("li", {}, code(written)),
      rewriting.map(({ law, formula }) =>
        el("li", {}, code(formula), el("span.tag", {}, `by ${law}`)),
      ),
    ),
  );
}

function labellingView(stage, explanation) {
  const { subformulas, rewriting, starts, failing } = explanation;
  const { model } = stage;
  const whole = subformulas.at(-1).id;
  return [
    el("h3", {}, "Subformulas, from the inside out"),
    model.result.graph
      ? stage.graph && remark("Choose one to shade the states that satisfy it.")
      : limit("This model has too many states to list or shade, so they are counted."),
    subformulasView(stage, subformulas),
    starts &&
      el(
        "p",
        {},
        `The formula is true if ${whole} holds in `,
        code(setText(starts.states, starts.count)),
        failing.count
          ? [". It does not in ", code(setText(failing.states, failing.count)), "."]
          : ", and it does.",
      ),
    model.result.fair_components && componentsView(model.result.fair_components),
    rewriting?.length > 0 && rewritingView(explanation),
    model.result.graph &&
      fold("fold", "Table of states and subformulas", () => statesTable(model, subformulas)),
  ];
}

function explanationView(stage, explanation) {
  const { trace, timeline, logic, english } = explanation;
  return [
    !trace &&
      timeline?.path &&
      timeline.trace && [el("h3", {}, "The path"), traceView(stage, timeline.trace, "initially")],
    timeline?.subformulas.length > 0 && timelineView(timeline),
    english &&
      logic === "LTL" &&
      !timeline &&
      trace?.steps.at(-1).step >= MOST_POSITIONS &&
      limit("The trace is too long for a table of each position."),
    explanation.subformulas?.length > 0 && labellingView(stage, explanation),
    explanation.reasons?.length > 0 && reasonsView(stage.model, explanation),
  ];
}
