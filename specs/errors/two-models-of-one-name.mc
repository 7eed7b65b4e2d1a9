// exit: 2
// expect: there are two models named 'Twin'
// expect: two-models-of-one-name.mc:4
system Twin { var x: bool; }
net Twin { place p; }
