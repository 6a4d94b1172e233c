// A set of documents: the chart of its most-mentioned genes, and the list to open one from.

const CHARTED_GENES = 10;
const LISTED_DOCUMENTS = 50;

function overview(review, open) {
  const state = { gene: null, query: "", listed: LISTED_DOCUMENTS, current: review.documents[0] };
  const chart = h("div.chart", { tabindex: -1 });
  const heading = h("h2");
  const list = h("ul.documents", { tabindex: -1 });

  function change(changes) {
    Object.assign(state, changes);
    draw();
  }

  function bar({ id, mentions, documents }, most) {
    const species = review.speciesOf(id);
    const gene = state.gene === id ? null : id;
    const element = button(
      ".bar",
      `gene-${id}`,
      () => change({ gene, listed: LISTED_DOCUMENTS }),
      h("span.symbol", {}, review.genes[id].symbol),
      speciesBadge(species),
      meter(mentions.length / most),
      h("span.figure", {}, mentions.length.toLocaleString("en")),
      h("span.faint", {}, `in ${counted(documents.size, "doc")}`),
    );
    element.style.setProperty("--hue", species.hue);
    element.setAttribute("aria-pressed", state.gene === id);
    return element;
  }

  function entry(doc, index) {
    const symbols = review.tally([doc]).map(({ id }) => review.genes[id].symbol);
    const show = () => {
      change({ current: doc });
      open(doc, state.gene);
    };
    const element = button(
      ".entry",
      `document-${index}`,
      show,
      h("span.line", {}, doc.slice(0, Math.min(doc.title_end ?? 200, 200)) || "(no text)"),
      h("span.line.faint", {}, `${doc.id} · ${symbols.slice(0, 12).join(", ") || "no genes"}`),
    );
    element.setAttribute("aria-current", doc === state.current);
    return h("li", {}, element);
  }

  function matches(doc) {
    const hasGene = (test) => doc.mentions.some((m) => review.answer(m).genes.some(test));
    if (state.gene !== null && !hasGene(({ id }) => id === state.gene)) return false;
    return (
      !state.query ||
      `${doc.id} ${doc.text}`.toLowerCase().includes(state.query) ||
      hasGene(({ id }) => review.genes[id].symbol.toLowerCase() === state.query)
    );
  }

  function draw() {
    const genes = review.tally(review.documents).slice(0, CHARTED_GENES);
    if (!genes.some(({ id }) => id === state.gene)) state.gene = null;
    const bars = genes.map((gene) => bar(gene, genes[0].mentions.length));
    fill(chart, bars.length ? bars : h("p.empty", {}, "No genes at this confidence."));
    const found = review.documents.filter(matches);
    const withGene = state.gene === null ? "" : ` with ${review.genes[state.gene].symbol}`;
    heading.textContent = counted(found.length, "document") + withGene;
    const more = () => change({ listed: state.listed + LISTED_DOCUMENTS });
    fill(
      list,
      found.slice(0, state.listed).map(entry),
      found.length > state.listed && h("li", {}, button(".entry", "more", more, "Show more")),
    );
  }

  review.watch(draw);
  const search = h("input", {
    type: "search",
    placeholder: "Filter by text, ID or gene",
    "aria-label": "Filter the documents",
    oninput: () => change({ query: search.value.trim().toLowerCase(), listed: LISTED_DOCUMENTS }),
  });
  return h(
    "div.overview",
    {},
    h("section.card", {}, h("header", {}, h("h2", {}, "Most-mentioned genes")), chart),
    review.documents.length > 1 && h("section.card", {}, h("header", {}, heading, search), list),
  );
}
