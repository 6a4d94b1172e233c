// Puts the view together, for the page, a report and a notebook alike.

let shownReview = null;

/** `search` finds genes that aren't among the candidates, which takes a server. */
function showResults(data, { chart = data.documents.length > 1, search } = {}) {
  const results = document.getElementById("results");
  const review = (shownReview = new Review({ ...data, search }));
  if (!review.documents.length) {
    fill(results, h("p.card.empty", {}, "There are no documents."));
    return;
  }
  let reader = new Reader(review, review.documents[0]);
  const open = (doc, geneId) => {
    const closed = reader;
    reader = new Reader(review, doc, geneId);
    closed.element.replaceWith(reader.element);
    reader.draw();
    reader.element.querySelector("header").scrollIntoView({ block: "nearest" });
    announce(`Document ${doc.id} is open below.`);
  };
  const { version, bundle } = review.provenance;
  fill(
    results,
    toolbar(review),
    chart && overview(review, open),
    reader.element,
    version && h("footer", {}, `genelink ${version} · bundle ${bundle}`),
  );
  review.watch(() => reader.draw());
}

addEventListener("beforeunload", (event) => shownReview?.unsaved && event.preventDefault());

const embedded = document.getElementById("review");
if (embedded) {
  const isReport = document.body.classList.contains("report");
  showResults(JSON.parse(embedded.textContent), isReport ? { chart: true } : {});
}

if (document.body.classList.contains("notebook")) {
  // The frame can't size itself. Its host asks once it is listening.
  const tellHeight = () => parent.postMessage({ height: document.body.offsetHeight }, "*");
  new ResizeObserver(tellHeight).observe(document.body);
  addEventListener("message", tellHeight);
}
