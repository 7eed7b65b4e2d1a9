// exit: 2
// expect: '1..2' is a type, not a value
// expect: is about paths
// expect: unknown proc 'psuh'
// expect: did you mean 'push'?
// expect: 'in' cannot test for an array[0..1] of bool
// expect: the members of a set within a literal must lie in a small range
// expect: 'P' has nothing named 'ta'
// expect: 'Msg' takes 2 arguments, not 1
// expect: there are two parameters named 'i'
// expect: the record has two fields named 'f'
// expect: 'N' is replaced twice
system Part { const N = 1; }
system Misplaced {
  type Row = array[0..1] of bool;
  type Msg = record { a, b: bool };
  type Twice = record { f, f: bool };
  var x: 0..1;
  var row: Row;
  process P { var at: bool; }
  instance part = Part(N: 1, N: 2);
  action a { x := 1..2; psuh(x); }
  action b(i, i: bool) when row in Row || P.ta || Msg(true).a { }
  invariant len([{0, 9999999999}][0]) == 2;
  check (X x == 1) == true;
}
