// The corrected result as a file. A report has no server, so the browser writes it.

function standing(review, doc) {
  return doc.mentions
    .map((mention) => ({ mention, ...review.answer(mention) }))
    .filter(({ type }) => type);
}

function asPubtator(review, doc) {
  const oneLine = (text) => text.replace(/[\x00-\x1f\x7f-\x9f\u2028\u2029]/g, " ");
  const id = oneLine(doc.id).replace(/[|\ufeff]/g, "_").trim() || "_";
  const titleEnd = doc.title_end ?? doc.length;
  const rows = standing(review, doc).map(({ mention, type, genes }) => {
    const ids = genes.map((gene) => gene.id).join(";") || "-";
    return [id, mention.start, mention.end, oneLine(mention.text), type, ids].join("\t");
  });
  const title = `${id}|t|${oneLine(doc.slice(0, titleEnd))}`;
  return [title, `${id}|a|${oneLine(doc.slice(titleEnd + 1))}`, ...rows, "", ""].join("\n");
}

function asJsonLine(review, doc) {
  const mentions = standing(review, doc).map(({ mention, type, genes }) => ({
    start: mention.start,
    end: mention.end,
    text: mention.text,
    type,
    genes: genes.map(({ id, confidence }) => {
      const { symbol, taxon } = review.genes[id];
      return { id, symbol, taxon, confidence };
    }),
    corrected: review.isCorrected(mention) || undefined,
  }));
  const options = { ...review.provenance.options, threshold: review.threshold };
  const record = { id: doc.id, text: doc.text, title_end: doc.title_end ?? undefined, mentions };
  return JSON.stringify({ ...record, provenance: { ...review.provenance, options } }) + "\n";
}

function download(review, extension, render) {
  const records = review.documents.map((doc) => render(review, doc));
  const href = URL.createObjectURL(new Blob(records, { type: "application/octet-stream" }));
  h("a", { href, download: `genelink.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  review.unsaved = false;
}
