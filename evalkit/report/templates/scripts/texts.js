// Painting marks on a text. Nothing is matched here: the marks are the engine's.
// Offsets count characters as Python does, so a text is first split into code points.

const LOOKS = ["first", "second", "faint", "skipped", "pointed", "unsupported", "unsourced", "sought"];
const [FIRST, SECOND, FAINT, SKIPPED, POINTED, UNSUPPORTED, UNSOURCED, SOUGHT] = LOOKS.map((_, at) => 1 << at);
const classesOf = (look) => LOOKS.filter((_, at) => look & (1 << at)).join(" ");

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;

// Most letters decide. The browser's own rule takes the first, which may begin a Latin name.
function ofText(text) {
  const letters = (pattern) => text.match(pattern)?.length ?? 0;
  const backwards = letters(RIGHT_TO_LEFT);
  return { lang: data.texts.language, dir: backwards && 2 * backwards > letters(/\p{L}/gu) ? "rtl" : "ltr" };
}

const quoted = (...children) => {
  const quote = make("blockquote", {}, children);
  return dress(quote, ofText(quote.textContent));
};

function setBits(mask) {
  return [...atob(mask)].flatMap((byte, at) =>
    [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => byte.charCodeAt(0) & (128 >> bit)).map((bit) => 8 * at + bit));
}

class Canvas {
  constructor({ text, steps = [], skipped = "", unscored = [] }) {
    this.characters = Array.from(text);
    this.looks = new Uint8Array(this.characters.length);
    this.links = new Map(); // by start: where a stretch that can be pressed ends, and its attributes
    this.pins = new Map(); // by offset: an element to put there
    this.words = [];
    for (let at = 0, end = 0; at < steps.length; at += 2) {
      const start = end + steps[at];
      end = start + steps[at + 1];
      this.words.push([start, end]);
    }
    this.skipped = new Set(setBits(skipped));
    for (const span of unscored) this.paint(span, SKIPPED);
  }

  paint([start, end], look) {
    for (let at = start; at < end; at++) this.looks[at] |= look;
    return this;
  }

  // Each bit begins a run of so many words that count.
  paintRuns(mask, length, look) {
    for (const first of setBits(mask)) {
      let last = first;
      for (let more = length - 1; more > 0; more -= !this.skipped.has(last)) last++;
      this.paint([this.words[first][0], this.words[last][1]], look);
    }
    return this;
  }

  dimSkipped() {
    for (const word of this.skipped) this.paint(this.words[word], SKIPPED);
    return this;
  }

  paintSought(pattern) {
    const text = this.characters.join("");
    let [index, offset] = [0, 0];
    for (const match of pattern ? text.matchAll(pattern) : []) {
      offset += Array.from(text.slice(index, (index = match.index))).length;
      this.paint([offset, offset + Array.from(match[0]).length], SOUGHT);
    }
    return this;
  }

  slice([start, end]) {
    return this.characters.slice(Math.max(start, 0), end).join("");
  }

  // A block for each line, so that each takes the direction of its own script.
  toElement() {
    const lines = [];
    for (let start = 0, end; start < this.characters.length; start = end + 1) {
      end = this.characters.indexOf("\n", start);
      if (end < 0) end = this.characters.length;
      const text = this.slice([start, end]);
      if (text.trim()) lines.push(make("p", ofText(text), this.stretches(start, end)));
    }
    return make("div", { class: "text" }, lines.length ? lines : note("This text is empty."));
  }

  stretches(start, end, inLink = false) {
    const found = [];
    for (let at = start, stop; at < end; at = stop) {
      const link = !inLink && this.links.get(at);
      if (link) {
        stop = Math.min(link.end, end);
        found.push(make("span", link.attributes, this.stretches(at, stop, true)));
      } else {
        const look = this.looks[at];
        stop = at + 1;
        while (stop < end && this.looks[stop] === look && !this.links.has(stop) && !this.pins.has(stop)) stop++;
        const text = this.slice([at, stop]);
        found.push(look ? make(look === SKIPPED ? "span" : "mark", { class: classesOf(look) }, text) : text);
      }
      if (!inLink) found.push(this.pins.get(stop));
    }
    return found;
  }
}
