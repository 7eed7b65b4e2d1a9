// exit: 1
// options: --technique stubborn
// expect: found by stubborn sets
// `n == 0` is the negation of n itself, though the term that `drop` assigns ranges down to -1.
system Drop {
  var n: 0..1 = 1;
  var m: 0..1 = 0;
  action drop { if n > 0 { n := n - 1; } }
  action idle when m > 0 { m := 0; }
  invariant (n == 0 ? 1 : 0) + m < 1;
}
