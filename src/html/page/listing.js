// The source files, with the text of the running action marked.

// Comments come in the first group and words in the second; a string hides both.
const LEXEME = /(\/\/.*)|"[^"]*"|([\p{L}_][\p{L}\p{N}_]*)/gu;
const LEADING_WORDS = new Set(
  (
    "action candidate check const def ensure enum extends fair formula import init instance " +
    "invariant kripke net path place proc process program prop refute state system terminal " +
    "transition type var when"
  ).split(" "),
);

function tinted(text) {
  const pieces = [];
  let done = 0;
  for (const { 0: lexeme, 1: comment, 2: word, index } of text.matchAll(LEXEME)) {
    if (!comment && !LEADING_WORDS.has(word)) continue;
    pieces.push(text.slice(done, index), el(comment ? "span.comment" : "span.keyword", {}, lexeme));
    done = index + lexeme.length;
  }
  return [pieces, text.slice(done)];
}

class Listing {
  // A span is {source, first, last}, each end a line and a column; `last` is just past it.
  constructor(sources, home) {
    Object.assign(this, { sources, shown: null, marked: [] });
    this.name = el("code");
    this.box = scroller("lines", "Source");
    this.note = limit(
      "Only part of this large file is here: its start, and what the evidence runs.",
    );
    this.element = el(
      "div.panel.source",
      {},
      el("div.bar", {}, el("h3", {}, "Source ", this.name)),
      this.box,
      this.note,
    );
    this.open(home.source);
  }

  open(index) {
    if (this.shown === index) return;
    this.shown = index;
    const { name, lines, whole } = this.sources[index];
    const plain = lines[0]?.[1].startsWith("<");
    this.paint = (text) => (plain ? text : tinted(text));
    this.name.textContent = name;
    this.note.hidden = whole;
    this.lines = new Map();
    refill(
      this.box,
      lines.map(([number, text], i) => {
        const element = el("div.line", { "data-number": number }, this.paint(text));
        this.lines.set(number, { element, text });
        return [
          i > 0 && lines[i - 1][0] !== number - 1 && el("div.line", { "data-number": "⋮" }),
          element,
        ];
      }),
    );
  }

  scrollTo(span) {
    const line = this.lines.get(span.first[0]);
    if (line) reveal(this.box, line.element);
  }

  mark(span) {
    for (const { element, text } of this.marked.splice(0))
      refill(element, this.paint(text)).classList.remove("running");
    if (!span) return;
    this.open(span.source);
    const { first, last } = span;
    for (
      let number = first[0], line;
      number <= last[0] && (line = this.lines.get(number));
      number++
    ) {
      const letters = [...line.text];
      const from = number === first[0] ? first[1] - 1 : 0;
      const to = number === last[0] ? last[1] - 1 : letters.length;
      const piece = (...range) => this.paint(letters.slice(...range).join(""));
      refill(line.element, piece(0, from), el("mark", {}, piece(from, to)), piece(to));
      line.element.classList.add("running");
      this.marked.push(line);
    }
    this.scrollTo(span);
  }
}
