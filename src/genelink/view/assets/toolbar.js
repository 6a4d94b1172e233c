// The confidence slider over its histogram, and the undo and download buttons.

const HISTOGRAM_BINS = 25;

function toolbar(review) {
  const mentions = review.documents.flatMap((doc) => doc.mentions);
  const counts = Array(HISTOGRAM_BINS).fill(0);
  for (const { confidence } of mentions.flatMap((mention) => mention.genes)) {
    counts[Math.min(HISTOGRAM_BINS - 1, Math.floor(confidence * HISTOGRAM_BINS))] += 1;
  }
  const tallest = Math.max(1, ...counts);
  const bars = counts.map((count) => h("span", { "--share": Math.sqrt(count / tallest) }));
  const slider = h("input", {
    id: "threshold",
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    value: review.threshold,
    oninput: () => review.setThreshold(slider.valueAsNumber),
  });
  const value = h("output", { for: "threshold" });
  const summary = h("p.summary");
  const actions = h("div.actions", { tabindex: -1 });

  review.watch(() => {
    const { threshold, correctionCount } = review;
    value.textContent = threshold.toLocaleString("en", { minimumFractionDigits: 2 });
    slider.style.setProperty("--share", threshold);
    bars.forEach((bar, n) => bar.classList.toggle("cut", (n + 0.5) / bars.length < threshold));
    const answers = mentions.map((mention) => review.answer(mention)).filter(({ type }) => type);
    const linked = answers.filter(({ genes }) => genes.length).length;
    const linkedOfAll = `${linked.toLocaleString("en")} of ${counted(answers.length, "mention")} linked`;
    slider.setAttribute("aria-valuetext", `${value.textContent}: ${linkedOfAll}`);
    fill(
      summary,
      h("strong", {}, counted(review.tally(review.documents).length, "gene")),
      h("span", {}, linkedOfAll, correctionCount > 0 && `, ${correctionCount} corrected`),
    );
    fill(
      actions,
      review.canUndo && button(".quiet", "undo", () => review.undo(), "Undo"),
      downloadButton("PubTator", "pubtator", asPubtator),
      downloadButton("JSON Lines", "jsonl", asJsonLine),
    );
  });

  function downloadButton(label, extension, render) {
    const element = button(".download", extension, () => download(review, extension, render), label);
    element.setAttribute("aria-label", `Download ${label}`);
    element.title = `Download the result as it is shown, with your corrections, as ${label}`;
    return element;
  }

  return h(
    "section.card.toolbar",
    { "aria-label": "Confidence and downloads" },
    summary,
    h(
      "div.confidence",
      {},
      h("label", { for: "threshold" }, h("span.label", {}, "Confidence"), value),
      h(
        "div.slider",
        {},
        h("div.histogram", { "aria-hidden": true }, bars),
        slider,
        h("div.ends", {}, h("span", {}, "More genes"), h("span", {}, "Fewer mistakes")),
      ),
    ),
    actions,
  );
}
