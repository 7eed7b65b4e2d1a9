// exit: 3
// expect: a value grew beyond 64 bits
// While y is small, its range shows that the guard is false, but the sum cannot be computed.
system Brink {
  var x: 9223372036854775805..9223372036854775807 = 9223372036854775806;
  var y: 0..9223372036854775807 = 2;
  action drop when y + x <= y { y := 0; }
  invariant y < x;
  terminal false;
}
