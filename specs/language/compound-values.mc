// expect: Records: 4 states
// expect: Grid: 16 states
system Records {
  type Kind = enum { req, ack };
  type Msg = record { kind: Kind, src: 0..1 };
  type Wide = record { kind: Kind, src: 0..5 };
  var m: Msg;
  var w: Wide = Wide(src: 5, kind: Kind.ack);
  var short: queue[1] of 0..1;
  var long: queue[2] of 0..3;
  action answer when m.kind == req { m := Msg(ack, 1); }
  action copy when m.kind == ack && w != m { w := m; push(short, 1); long := short; }
  action widen when w == m && len(long) == 1 { push(long, 3); }

  invariant !(w in Msg) <-> w.src == 5;
  invariant w.src in High <-> w.src == 5;
  type High = 2..5;
  invariant (m.kind == req ? m : w).src == (m.kind == req ? 0 : w.src);
  invariant m in {Msg(req, 0), Msg(ack, 1)} && !(Msg(req, 1) in {m} + {Msg(ack, 0)});
  invariant 100000 in [{0, 100000}, {1}][m.src] <-> m.src == 0;
  invariant (count q in Queue: len(q) == 2 && q[0] < q[1]) == 3;
  type Queue = queue[2] of 0..2;
  terminal long[0] == 1 && long[1] == 3 && short != long;

  check m.kind == req ? AX m.src == 1 : AX false;
  check AG (m.kind == req ? EX w != m : w == m ? AG w.src == 1 : AX w == m);
  refute m.kind == ack ? AX true : AX m.src == 0;
}

// Indices that are computed, at the start and at two levels.
system Grid {
  var i, j: 0..1 = any;
  var cell: array[0..1] of array[0..1] of 0..2;
  var row: array[0..1] of 0..3 = [2, 3];
  var picked: 0..3 = row[i];
  var mixed: array[0..1] of 0..3 = [j, 3];
  var other: 0..3 = mixed[i];
  var done: bool;
  init { cell[i][j] := 1; }
  action bump when cell[i][j] == 1 { cell[i][j] := 2; }
  action finish { done := true; }
  invariant picked == i + 2 && other == (i == 0 ? j : 3);
  invariant forall a, b in 0..1: cell[a][b] > 0 <-> a == i && b == j;
}
