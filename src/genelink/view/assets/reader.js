// One document: its text with the mentions marked, and the table of its genes.

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

class Reader {
  #marks = new Map();
  #legend = h("ul.legend", { "aria-label": "Legend" });
  #genes = h("section.card.genes", { tabindex: -1 });
  #inspector;
  selected = null;

  /** It opens at the first mention of `geneId`, or else at the first one that is linked. */
  constructor(review, doc, geneId) {
    this.review = review;
    this.doc = doc;
    this.#inspector = new Inspector(this);
    const isWanted = ({ id }) => !geneId || id === geneId;
    this.selected = doc.mentions.find((mention) => review.answer(mention).genes.some(isWanted));
    const text = h(
      "div.text",
      { onclick: (event) => this.#click(event), onkeydown: (event) => this.#press(event) },
      this.#blocks(),
    );
    const keys = [["← →", "move"], ["Enter", "inspect"], ["Delete", "reject"]];
    const hints = keys.map(([key, action]) => h("span", {}, h("kbd", {}, key), action));
    const header = h("header", {}, h("h2.line", {}, `Document ${doc.id}`), this.#legend);
    const page = h("article.card", {}, header, text, h("p.keys", {}, hints));
    this.element = h("div.reader", {}, page, this.#inspector.element, this.#genes);
  }

  #blocks() {
    const { doc } = this;
    const titled = doc.title_end === null ? [] : [[0, "title", ""], [doc.title_end + 1, "", ""]];
    const starts = doc.passages.length ? doc.passages : titled;
    const blocks = [h("p")];
    let [done, next, lastSection] = [0, 0, ""];
    const advance = (to) => {
      if (to > done) blocks.at(-1).append(doc.slice(done, to));
      done = Math.max(done, to);
    };
    const openBlocksUpTo = (position) => {
      for (; next < starts.length && starts[next][0] <= position; next += 1) {
        const [start, type, section] = starts[next];
        advance(start);
        const last = blocks.at(-1).lastChild;
        if (last instanceof Text) last.data = last.data.trimEnd(); // the gap between passages
        const isTitle = /title|front|heading/i.test(type);
        const label = !isTitle && section !== lastSection && section;
        blocks.push(h(isTitle ? "p.title" : "p", { "data-section": label || null }));
        lastSection = section;
      }
      advance(position);
    };
    for (const mention of doc.mentions) {
      openBlocksUpTo(mention.start);
      // Another tool's spans may overlap: each marks what the ones before it left.
      const mark = h("span", {}, doc.slice(done, Math.max(done, mention.end)));
      mark.mention = mention;
      this.#marks.set(mention, mark);
      blocks.at(-1).append(mark);
      done = Math.max(done, mention.end);
    }
    openBlocksUpTo(doc.length);
    return blocks.filter((block) => block.hasChildNodes());
  }

  #shown() {
    const { review } = this;
    return this.doc.mentions.filter((m) => review.answer(m).type || review.isCorrected(m));
  }

  draw() {
    const { review } = this;
    const shown = new Set(this.#shown());
    if (!shown.has(this.selected)) this.selected = null;
    const tabStop = this.selected ?? shown.values().next().value;
    const genes = review.tally([this.doc]);
    const species = new Map(genes.map(({ id }) => review.speciesOf(id)).map((s) => [s.taxon, s]));
    const kinds = new Set();
    for (const [mention, mark] of this.#marks) {
      const answer = review.answer(mention);
      const kind = shown.has(mention) ? kindOf(answer) : null;
      kinds.add(kind);
      const own = answer.genes.length ? review.speciesOf(answer.genes[0].id) : null;
      const symbols = answer.genes.map(({ id }) => review.genes[id].symbol).join(", ");
      const meaning = own ? `${symbols}, ${own.common}` : KINDS[kind];
      const attributes = {
        class: kind && `mention ${kind}${review.isCorrected(mention) ? " corrected" : ""}`,
        role: kind && "button",
        tabindex: kind && (mention === tabStop ? 0 : -1),
        title: meaning,
        "aria-label": kind && `${mention.text}: ${meaning}`,
        "aria-current": mention === this.selected ? true : null,
        // Colour alone doesn't tell species apart for everyone.
        "data-tag": species.size > 1 ? own?.tag : null,
      };
      const look = JSON.stringify(attributes);
      if (look === mark.look) continue; // A full paper has thousands, and few change at a time.
      mark.look = look;
      for (const [key, value] of Object.entries(attributes)) setAttribute(mark, key, value);
      mark.style.setProperty("--hue", own?.hue ?? "");
    }
    this.#drawLegend(species, kinds);
    this.#drawGenes(genes);
    this.#inspector.draw();
  }

  #drawLegend(species, kinds) {
    const tag = (each) => (species.size > 1 ? each.tag : null);
    fill(
      this.#legend,
      [...species.values()].map((each) =>
        h("li.sample.linked", { "--hue": each.hue, "data-tag": tag(each) }, each.common),
      ),
      Object.entries(KINDS).map(([kind, name]) => kinds.has(kind) && h(`li.sample.${kind}`, {}, name)),
    );
  }

  #drawGenes(genes) {
    const { review } = this;
    const rows = genes.map(({ id, confidence, mentions }) => {
      const { symbol, name } = review.genes[id];
      const at = mentions.indexOf(this.selected);
      const showNext = () => this.select(mentions[(at + 1) % mentions.length], { reveal: true });
      return h(
        at < 0 ? "tr" : "tr.current",
        { onclick: showNext },
        h("th", { scope: "row" }, h("button.symbol", { "data-key": `gene-${id}` }, symbol)),
        h("td.wide", {}, name),
        h("td", {}, speciesBadge(review.speciesOf(id))),
        h("td.figure.wide", {}, id),
        h("td.figure", {}, mentions.length),
        h("td.figure", {}, meter(confidence), decimal(confidence)),
      );
    });
    const columns = [
      ["", "Gene"], [".wide", "Name"], ["", "Species"], [".figure.wide", "NCBI ID"],
      [".figure", "Count"], [".figure", "Confidence"],
    ];
    const head = columns.map(([style, name]) => h(`th${style}`, { scope: "col" }, name));
    const canLower = this.doc.mentions.some((m) => m.genes.length && !review.isCorrected(m));
    fill(
      this.#genes,
      h("header", {}, h("h2", {}, "Genes in this document")),
      rows.length
        ? h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows))
        : h("p.empty", {}, canLower ? "None at this confidence. Lower it to see some." : "None."),
    );
  }

  select(mention, { reveal = false, inspect = true } = {}) {
    this.selected = mention;
    if (inspect) this.#inspector.open();
    this.draw();
    if (!reveal) return;
    const mark = this.#marks.get(mention);
    mark.scrollIntoView({ block: "nearest" });
    const sheet = this.#inspector.element;
    if (getComputedStyle(sheet).position === "fixed") {
      const hidden = mark.getBoundingClientRect().bottom + 40 - sheet.getBoundingClientRect().top;
      scrollBy(0, Math.max(0, hidden));
    }
  }

  focusMention() {
    this.#marks.get(this.selected)?.focus();
  }

  #click({ target }) {
    if (target.matches(".mention")) this.select(target.mention, { reveal: true });
  }

  #press(event) {
    const { mention } = event.target;
    if (!mention || event.ctrlKey || event.metaKey || event.altKey) return;
    const shown = this.#shown();
    const ends = { Home: 0, End: shown.length - 1 };
    const place = ends[event.key] ?? shown.indexOf(mention) + STEPS[event.key];
    if (!Number.isNaN(place)) {
      this.select(shown[place] ?? mention, { inspect: false });
      this.focusMention();
    } else if (event.key === "Enter" || event.key === " ") {
      this.select(mention, { reveal: true });
      this.#inspector.element.focus({ preventScroll: true });
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.select(mention, { inspect: false });
      this.#inspector.toggleRejection();
    } else if (event.key === "Escape") {
      this.#inspector.close();
    } else return;
    event.preventDefault();
  }
}

const KINDS = { family: "family", unlinked: "not linked", rejected: "rejected" };

function kindOf({ type, genes }) {
  if (genes.length) return "linked";
  return { Gene: "unlinked", FamilyName: "family" }[type] ?? "rejected";
}
