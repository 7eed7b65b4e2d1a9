// Spells the states of the JSON as the language does, by the model's `shape`.

const MOST_VALUES = 200;

function spell(shape, value) {
  if (shape.fields) {
    const parts = shape.fields.map(([name, field]) => `${name}: ${spell(field, value[name])}`);
    return `(${parts.join(", ")})`;
  }
  if (!shape.element) return String(value);
  const members = value.map((member) => spell(shape.element, member)).join(", ");
  return shape.set ? `{${members}}` : `[${members}]`;
}

// Sets and queues stay whole. A program's state lacks what is not yet assigned.
function cut(shape, value, label, parts) {
  if (shape.fields) {
    for (const [name, field] of shape.fields)
      if (Object.hasOwn(value, name))
        cut(field, value[name], label ? `${label}.${name}` : name, parts);
  } else if (shape.members) {
    shape.members.forEach(([index, member], i) =>
      cut(member, value[i], `${label}[${index}]`, parts),
    );
  } else if (shape.indices || "first" in shape) {
    const index = (i) => shape.indices?.[i] ?? BigInt(shape.first) + BigInt(i);
    value.forEach((element, i) => cut(shape.element, element, `${label}[${index(i)}]`, parts));
  } else {
    parts.set(label, clip(spell(shape, value), 400));
  }
  return parts;
}

// A map from each part's name to its value. A net's has only the marked places.
function partsOf(model, state) {
  if (model.kind !== "net") return cut(model.shape, state, "", new Map());
  return new Map(Object.entries(state).map(([place, tokens]) => [place, String(tokens)]));
}

// Each {name, value, was}; `was` is set only if the value has changed.
function compare(model, parts, before) {
  const absent = model.kind === "net" ? "0" : "unassigned";
  const names = new Set([...parts.keys(), ...(before?.keys() ?? [])]);
  return [...names].map((name) => {
    const value = parts.get(name) ?? absent;
    const was = before ? (before.get(name) ?? absent) : value;
    return { name, value, was: was === value ? null : was };
  });
}

function inBrief(model, values, most = 12) {
  const words = values.map(({ name, value }) =>
    model.kind === "kripke" ? value : `${name} = ${value}`,
  );
  return listed(
    words.map((word) => (word.length < 26 ? word.replaceAll(" ", "\u00a0") : word)),
    most,
  );
}

function stateText(model, state) {
  return inBrief(model, compare(model, partsOf(model, state)));
}

function valueItems(values) {
  const changed = values.filter(({ was }) => was !== null);
  const many = values.length > MOST_VALUES;
  const ordered = many ? [...changed, ...values.filter(({ was }) => was === null)] : values;
  const items = ordered
    .slice(0, MOST_VALUES)
    .map(({ name, value, was }) =>
      was === null
        ? el("li", {}, `${name} = ${value}`)
        : el("li.changed", {}, `${name}: ${was} → `, el("ins", {}, value)),
    );
  return [
    items,
    many && el("li", {}, `and ${numeral(values.length - MOST_VALUES)} more; --json has them all`),
  ];
}
