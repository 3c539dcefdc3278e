// Painting marks on a text. Nothing is matched here: the marks are the engine's.
// Offsets count characters as Python does, so a text is first split into code points.

const FIRST = 1, SECOND = 2, SKIPPED = 4, POINTED = 8;
const SIDE_NAMES = ["", "first", "second", "both"];

function unpacked(mask) {
  const bytes = atob(mask ?? "");
  return (at) => (bytes.charCodeAt(at >> 3) >> (7 - (at & 7))) & 1;
}

class Canvas {
  constructor({ text, steps, skipped }) {
    this.characters = Array.from(text);
    this.looks = new Uint8Array(this.characters.length);
    this.words = [];
    for (let at = 0, end = 0; at < steps.length; at += 2) {
      const start = end + steps[at];
      end = start + steps[at + 1];
      this.words.push([start, end]);
    }
    this.skipped = skipped;
  }

  paint(start, end, look) {
    for (let at = start; at < end; at++) this.looks[at] |= look;
    return this;
  }

  // A joined word's mark runs on to the next word, as the inside of an n-gram.
  paintWords(marked, joined, look) {
    const [isMarked, isJoined] = [unpacked(marked), unpacked(joined)];
    for (const [at, [start, end]] of this.words.entries()) {
      if (isJoined(at)) this.paint(start, this.words[at + 1][0], look);
      else if (isMarked(at)) this.paint(start, end, look);
    }
    return this;
  }

  dimSkipped() {
    return this.paintWords(this.skipped, "", SKIPPED);
  }

  // A block for each line, so that each takes the direction of its own script.
  toElement() {
    const lines = [];
    let line = [], start = 0;
    for (let at = 0; at <= this.characters.length; at++) {
      const ends = at === this.characters.length || this.characters[at] === "\n";
      if (!ends && this.looks[at] === this.looks[start]) continue;
      if (at > start) line.push(this.stretch(start, at));
      start = at + ends;
      if (ends) {
        const block = make("p", { dir: "auto" }, line);
        if (block.textContent.trim()) lines.push(block);
        line = [];
      }
    }
    const empty = make("p", { class: "note" }, "This text is empty.");
    return make("div", { class: "text" }, lines.length ? lines : empty);
  }

  stretch(start, end) {
    const look = this.looks[start];
    const text = this.characters.slice(start, end).join("");
    if (!look) return text;
    const names = [SIDE_NAMES[look & (FIRST | SECOND)]];
    if (look & SKIPPED) names.push("skipped");
    if (look & POINTED) names.push("pointed");
    return make(look === SKIPPED ? "span" : "mark", { class: names.join(" ").trim() }, text);
  }
}
