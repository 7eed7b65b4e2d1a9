// exit: 1
// expect: division by zero
// expect: ? can_divide
// expect: ? never_drops
// expect: ✗ positive
// Where `divide` and `drop` fail, only the claim that reads no guard is judged.
system Countdown {
  var x: 0..3 = 3;
  action divide when 6 / x > 0 { x := x - 1; }
  action drop when x * x == 0 { x := x - 1; }
  invariant can_divide: enabled(divide);
  invariant never_drops: !enabled(drop);
  invariant positive: x > 0;
}
