// What `prove` adds: Houdini's rounds, the lemmas of a proof, and the windows where one failed.

const METHODS = { houdini: "Houdini", "k-induction": "k-induction", pdr: "PDR" };
const LEMMAS_AT_ONCE = 100;

function tallyOf({ properties }) {
  if (properties.some(({ logic }) => logic !== "invariant")) {
    const decided = properties.filter(({ holds }) => holds !== null).length;
    return `${numeral(decided)} of ${counted(properties.length, "question")} decided`;
  }
  const proved = properties.filter(({ holds }) => holds).length;
  return `${numeral(proved)} of ${counted(properties.length, "invariant")} proved`;
}

function lemmaView({ kind, name, formula }) {
  if (kind === "no_error") return el("li", {}, "No model error happens in the state.");
  if (formula === null) return el("li", {}, "A condition that is too long to show.");
  const ours = kind === "guess" || kind === "learnt";
  return el(
    "li",
    {},
    name && [el("b", {}, clip(name, 200)), " "],
    code(ours ? `candidate ${formula};` : formula),
  );
}

function lemmasView(heading, lemmas) {
  const rest = lemmas.length - LEMMAS_AT_ONCE;
  return (
    lemmas.length > 0 && [
      el("h3", {}, heading),
      el("ul", {}, lemmas.slice(0, LEMMAS_AT_ONCE).map(lemmaView)),
      rest > 0 && limit(`${counted(rest, "more lemma")} left out; --json has them all.`),
    ]
  );
}

function suppositionView(stage, heading, meaning, trace) {
  return [
    el("h3", {}, heading),
    el("p.doubt", {}, `${meaning} It may be unreachable, and is no counterexample.`),
    traceView(stage, trace, "suppose"),
  ];
}

// A proof makes `EF p` false, and a trace makes it true.
function attemptView(stage, { holds, basis, method, k, invariant, assumed, gap, window }) {
  if (basis ? basis.kind === "induction" : holds)
    return [
      el(
        "p",
        {},
        `${holds ? "Proved" : "Disproved"} by ${METHODS[method]}${k ? `, with k = ${k}` : ""}.`,
      ),
      lemmasView(k > 1 ? `Inductive over ${k} states` : "Inductive invariant", invariant),
      lemmasView("Already proved", assumed),
    ];
  if (holds !== null) return null;
  if (window) {
    const meaning = `The step fails for k = ${window.steps.at(-1).step} on this window.`;
    return suppositionView(stage, "Failed induction step", meaning, window);
  }
  const meaning = "What Houdini kept is true in this state, and the goal is not.";
  return gap && suppositionView(stage, "Failed implication", meaning, gap);
}

function roundView(stage, { dropped, because, witness }, index) {
  const initial = because === "initial";
  const caption = [
    `Round ${index + 1} drops `,
    code(listed(dropped, 12)),
    initial ? ", false in an initial state" : ", false after a step that may be unreachable",
  ];
  if (!witness) return el("div.branch", {}, caption);
  return fold("branch", caption, () =>
    traceView(stage, witness, initial ? "initially" : "suppose"),
  );
}

function houdiniFinding({ rounds, kept, initiation, consecution }) {
  const obligation = (name, holds) => el("li", {}, `${name} ${holds ? "holds" : "is not shown"}.`);
  return {
    tone: consecution ? "answer" : "doubt",
    mark: consecution ? "•" : "?",
    name: "Houdini",
    text: kept.length ? code(listed(kept, 12)) : "no candidate",
    outcome: consecution ? "kept" : "unfinished",
    body: (stage) => [
      batches(el("div"), rounds, FINDINGS_AT_ONCE, "round", (round) =>
        roundView(stage, round, rounds.indexOf(round)),
      ),
      el("ul", {}, obligation("Initiation", initiation), obligation("Consecution", consecution)),
    ],
  };
}

function proofFindings({ houdini, no_error: noError, error }) {
  const isOwnGoal = noError && "method" in noError && !error;
  return [
    isOwnGoal && {
      ...judgement({ expected: true, holds: noError.holds }),
      name: "No model error",
      body: (stage) => attemptView(stage, noError),
    },
    houdini && houdini.rounds.length + houdini.kept.length > 0 && houdiniFinding(houdini),
  ];
}
