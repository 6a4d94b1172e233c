// The selected mention: its gene, why that was chosen, the runners-up, and the corrections.

const DATABASES = {
  NCBI: (_, geneId) => `https://www.ncbi.nlm.nih.gov/gene/${geneId}`,
  // The table has accessions for some species only, but UniProt can be searched by Gene ID.
  UniProt: (accession, geneId) =>
    `https://www.uniprot.org/uniprotkb${accession ? `/${accession}` : `?query=xref:geneid-${geneId}`}`,
  Ensembl: (stableId) => stableId && `https://www.ensembl.org/id/${stableId}`,
};
const MATCHES = {
  exact: "a name of this gene",
  variant: "a spelling variant",
  approximate: "an approximate match",
  learned: "as used in the literature",
  ortholog: "a name of its ortholog",
  own: "from your own list of names",
  family: "a member of this family",
};
const WITHOUT_GENE = {
  family: ["Gene family", "It names a family or a complex, so it has no single gene."],
  unlinked: ["Not linked", "It reads as a gene's name, but no gene is sure enough."],
  rejected: ["Rejected", "It is left out of the table and the downloads."],
};

class Inspector {
  #reader;
  #everywhere = true;

  constructor(reader) {
    this.#reader = reader;
    this.element = h("aside.card.inspector", {
      "aria-label": "Selected mention",
      tabindex: -1,
      onkeydown: ({ key }) => key === "Escape" && this.close(),
    });
  }

  /** On a narrow screen it is a sheet, which stays out of the way until it is asked for. */
  open() {
    this.element.classList.add("open");
  }

  close() {
    this.element.classList.remove("open");
    this.#reader.focusMention();
  }

  draw() {
    const { review, selected: mention } = this.#reader;
    if (!mention) {
      this.element.classList.remove("open");
      fill(this.element, h("p.empty", {}, "Select a name to see its gene, and why it was chosen."));
      return;
    }
    const answer = review.answer(mention);
    const [title, explanation] = WITHOUT_GENE[kindOf(answer)] ?? [];
    const corrected = review.isCorrected(mention);
    fill(
      this.element,
      h(
        "header",
        {},
        h("h2.line", {}, `“${mention.text}”`),
        corrected && h("span.note", {}, "corrected"),
        button(".quiet.close", "close", () => this.close(), "Close"),
      ),
      title && h("section", {}, h("h3", {}, title), h("p.faint", {}, explanation), this.#cut()),
      answer.genes.map((gene) => this.#gene(gene, corrected)),
      this.#candidates(answer),
      this.#corrections(answer, corrected),
    );
  }

  #cut() {
    const { review, selected: mention } = this.#reader;
    const [best] = mention.genes.toSorted((a, b) => b.confidence - a.confidence);
    if (!best || review.isCorrected(mention)) return null;
    const { symbol } = review.genes[best.id];
    return h("p.faint", {}, `With the slider at ${decimal(best.confidence)} or less, it is ${symbol}.`);
  }

  #gene({ id, confidence }, corrected) {
    const { review, selected: mention } = this.#reader;
    const { symbol, name, location, xrefs } = review.genes[id];
    const species = review.speciesOf(id);
    const links = Object.entries(DATABASES).map(([database, address]) => {
      const href = address(xrefs[database] && encodeURIComponent(xrefs[database][0]), id);
      return href && outsideLink(href, database);
    });
    const evidence = mention.candidates.find((candidate) => candidate.id === id);
    return h(
      "section",
      {},
      h(
        "div.named",
        {},
        h("h3", {}, symbol),
        speciesBadge(species),
        !corrected && h("span.score", { title: "Confidence" }, meter(confidence), decimal(confidence)),
      ),
      h("p", {}, name),
      h("p.faint", {}, h("i", {}, species.name), ` · Gene ID ${id}`, location && ` · ${location}`),
      h("p.links", {}, links),
      evidence?.match && [h("h4", {}, "Why this gene"), this.#why(evidence)],
    );
  }

  #why({ matched_name, match, long_form, species_cue, context_words }) {
    const row = (term, ...value) => [h("dt", {}, term), h("dd", {}, value)];
    const faint = (text) => h("span.faint", {}, text);
    const words = context_words.map((word) => [h("span.word", {}, word), " "]);
    return h(
      "dl",
      {},
      row("Matched", `“${matched_name}”`, faint(`, ${MATCHES[match] ?? match}`)),
      row("Long form", long_form ?? faint("none in the text")),
      row("Species cue", species_cue ? `“${species_cue}”` : faint("none, so it was inferred")),
      row("Context", words.length ? words : faint("no telling words")),
    );
  }

  #candidates(answer) {
    const { review, selected: mention } = this.#reader;
    if (!mention.candidates.length && !review.search) return null;
    const chosen = answer.genes.map(({ id }) => id);
    const isList = mention.genes.length > 1;
    const rows = mention.candidates.map(({ id, confidence }) => {
      const { symbol, name } = review.genes[id];
      const isChosen = chosen.includes(id);
      const toggled = isChosen ? chosen.filter((other) => other !== id) : [...chosen, id];
      const element = button(
        isList ? ".candidate.several" : ".candidate",
        `candidate-${id}`,
        () => this.#correct("Gene", isList ? toggled : [id]),
        h("span.symbol", {}, symbol),
        speciesBadge(review.speciesOf(id)),
        h("span.line.faint", {}, name),
        h("span.figure", {}, confidence !== undefined && percentage(confidence)),
      );
      element.title = name;
      element.setAttribute("aria-pressed", isChosen);
      return element;
    });
    const hint = rows.length > 0 && h("span.faint", {}, "chance, if it is a gene");
    return h(
      "section",
      {},
      h("h4", {}, "Candidates", hint),
      h("div.candidates", {}, rows),
      review.search && this.#searchForm(),
    );
  }

  #searchForm() {
    const { review, selected: mention } = this.#reader;
    const namesakes = this.#namesakes();
    const label = "Find another gene by name or ID";
    const field = h("input", { type: "search", placeholder: label, "aria-label": label, "data-key": "search" });
    const fault = h("p.fault", { role: "alert" });
    const onsubmit = async (event) => {
      event.preventDefault();
      try {
        const { genes, species } = await review.search(field.value.trim());
        if (!genes.length) throw new Error("No gene has that name.");
        Object.assign(review.species, species);
        for (const gene of genes) review.genes[gene.id] = gene;
        const added = genes.filter(({ id }) => !mention.candidates.some((old) => old.id === id));
        const candidates = [...mention.candidates, ...added.map(({ id }) => ({ id }))];
        for (const namesake of namesakes) namesake.candidates = candidates;
        this.draw();
        this.element.querySelector(`[data-key="candidate-${genes[0].id}"]`)?.focus();
      } catch (error) {
        fill(fault, error.message);
      }
    };
    return h("form.search", { onsubmit }, field, fault);
  }

  #corrections(answer, corrected) {
    const kind = kindOf(answer);
    const count = this.#namesakes().length;
    const everywhere = h("input", {
      type: "checkbox",
      "data-key": "everywhere",
      checked: this.#everywhere,
      onchange: () => (this.#everywhere = everywhere.checked),
    });
    const reset = () => this.#reader.review.correct(this.#targets());
    return h(
      "section.corrections",
      {},
      h(
        "div.actions",
        {},
        kind === "rejected"
          ? button("", "reject", () => this.toggleRejection(), "Restore")
          : button(".danger", "reject", () => this.toggleRejection(), "Reject"),
        kind !== "family" && button("", "family", () => this.#correct("FamilyName", []), "Family"),
        kind !== "unlinked" && button("", "unlink", () => this.#correct("Gene", []), "No ID"),
        corrected && kind !== "rejected" && button(".quiet", "reset", reset, "Reset"),
      ),
      count > 1 && h("label", {}, everywhere, `Apply to all ${count} mentions of this name`),
    );
  }

  /** The mentions that are spelled alike and were given the same genes, so not another species'. */
  #namesakes() {
    const { doc, selected } = this.#reader;
    const ids = ({ genes }) => genes.map(({ id }) => id).join();
    return doc.mentions.filter((other) => other.text === selected.text && ids(other) === ids(selected));
  }

  #targets() {
    return this.#everywhere ? this.#namesakes() : [this.#reader.selected];
  }

  #correct(type, ids) {
    const targets = this.#targets();
    this.#reader.review.correct(targets, { type, genes: ids.map((id) => ({ id, confidence: 1 })) });
    announce(`${counted(targets.length, "mention")} ${type ? "corrected" : "rejected"}.`);
  }

  toggleRejection() {
    const { review, selected } = this.#reader;
    if (review.answer(selected).type) this.#correct(null, []);
    else review.correct(this.#targets());
  }
}
