// exit: 3
// options: --technique ctl
// The second formula is settled at once, and listing the states behind it runs past 64 bits. The
// search for the first must not go on with what that left half done.
system Brim {
  var v: int = 9223372036854775807 - 100;
  def c = v - 9223372036854775807 + 100;
  var b: bool = true;
  action up { v := v + 1; }
  action keep when !b { b := false; }
  check AG EF c % 7 == 3;
  check EF (c == 1 && EG b);
}
