// exit: 2
// expect: a choice of names is written 'enum { a, b }'
// expect: write 'bool'
// expect: a queue is changed as in 'push(q, x);'
// expect: read 'head(q)' before it
// expect: write 'fair weak answer' or 'fair strong answer'
// expect: write 'GF stop'
system Guesses {
  var line: {closed, sent};
  var ready: boolean;
  var stop: bool;
  var up: queue[2] of bool;
  action ask { up.push(true); }
  action answer { let m = pop(up); }
  fair answer;
  check GFstop;
}
