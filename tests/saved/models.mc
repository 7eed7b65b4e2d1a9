// The models of the saved results in this folder.

system Counter {
  const N = 3;
  var x: 0..5;
  var on: bool;
  action up when x < N { x := x + 1; }
  action flip { on := !on; }
  invariant low: x < N;
  check top: F x == N;
  check both: EF on && EF x == 1;
}

system Shapes {
  type Msg = record { kind: enum { req, ack }, src: 2..3 };
  var q: queue[2] of Msg;
  var seen: set of Msg;
  var n: array[bool] of int;
  process P(i: 1..2) { var "a b": bool; action go when !"a b" { "a b" := true; } }
  action put(i: 2..3) when len(q) < 2 { push(q, Msg(ack, i)); }
  action get when len(q) > 0 && n[true] > -2 {
    seen := seen + {head(q)}; pop(q); n[true] := n[true] - 1;
  }
  invariant few: !(len(seen) == 2 && P[2]."a b");
}

kripke K {
  state a, b, c, d; init a;
  a -> b, c : go; c -> b, d;
  check never: G F a; check c |= EX d && EX b;
  path xi = a, c, d; check xi[2] |= F G d;
}

net Pump {
  place p = 1, q, "r s";
  transition make: p -> p + q;
  transition use(i: 1..2): q -> "r s";
  invariant small: q < 3;
}

system Faulty {
  var n: -1..1 = 1;
  var pair: record { left: bool, marks: set of 1..2 };
  action down { n := n - 1; pair.marks := pair.marks + {2}; }
  invariant sane: true;
}
