// exit: 1
// options: --technique ctl --technique diagrams
// expect: pop of an empty queue
// The techniques see `take` as disabled where it would fail. So must its fairness, or no fair path
// is left, and they disagree on the formula.
system Starved {
  var q: queue[1] of bool;
  var x: 0..3;
  action turn when x < 2 { x := x + 1; }
  action take when x == 2 { pop(q); x := 3; }
  fair strong take;
  check EG x != 3;
}
