// expect: 2 states
// A range starts at its lower bound, even if that is the least 64-bit number.
system Least {
  const LEAST = -9223372036854775807 - 1;
  var x: LEAST..5;
  action reset { x := 0; }
  check x < 0;
  refute x == 0;
}
