// The served page's form: sends a text or a file to the server, and shows the answer.

const form = document.getElementById("composer");
const problem = document.getElementById("problem");
const fields = form.elements;
let inFlight = null;
let lastFile = null;

function mayReplaceResults() {
  return !shownReview?.unsaved || confirm("Discard the corrections that you haven't downloaded?");
}

async function submit(file) {
  if (!file && !fields.text.value.trim()) {
    fill(problem, "Paste a text, choose a file or pick an example first.");
    fields.text.focus();
    return;
  }
  inFlight?.abort();
  const request = (inFlight = new AbortController());
  lastFile = file;
  fill(problem);
  document.getElementById("file-name").textContent = file?.name ?? "";
  document.body.setAttribute("aria-busy", true);
  announce("Finding genes.");
  try {
    const data = await fetchReview(file, request.signal);
    showResults(data, { search });
    form.classList.add("folded");
    document.body.classList.add("answered");
    if (data.skipped.length) {
      const reasons = data.skipped.slice(0, 5).map((reason) => h("li", {}, reason));
      fill(problem, `Skipped ${counted(data.skipped.length, "record")}:`, h("ul", {}, reasons));
    }
    announce(`Found ${counted(shownReview.tally(data.documents).length, "gene")}.`);
  } catch (error) {
    if (!request.signal.aborted) fill(problem, error.message);
  } finally {
    if (inFlight === request) document.body.removeAttribute("aria-busy");
  }
}

async function fetchReview(file, signal) {
  const query = new URLSearchParams({ to: "review", strict: false });
  if (fields.species.value) query.set("species", fields.species.value);
  const request = { method: "POST", signal };
  if (file) {
    // A browser may report an upload that is refused midway as a lost connection.
    const limit = Number(form.dataset.maxBytes);
    if (file.size > limit) {
      throw new Error(`${file.name} is over ${limit / 1e6} MB. Use genelink annotate for it.`);
    }
    request.body = new FormData();
    request.body.append("file", file);
  } else {
    request.headers = { "Content-Type": "application/json" };
    request.body = JSON.stringify({ text: fields.text.value.toWellFormed() });
  }
  return ask(`annotate?${query}`, request);
}

/** The genes with this name or NCBI Gene ID, and their species, in the form of a review's. */
async function search(query) {
  const request = { method: "POST", body: JSON.stringify({ name: query, top: 5 }) };
  const found = /^\d+$/.test(query) ? [{ id: query }] : (await ask("link", request)).candidates;
  const records = await Promise.all(found.map(({ id }) => ask(`genes/${id}`)));
  const genes = records.map(({ id, symbol, taxon, name, location, xrefs }) => {
    return { id, symbol, taxon, name, location, xrefs };
  });
  return { genes, species: JSON.parse(form.dataset.species) };
}

async function ask(address, request) {
  const response = await fetch(address, request).catch(() => {
    throw new Error("The server didn't answer. Is genelink serve still running?");
  });
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `The server answered with status ${response.status}.`);
}

function submitFile(file) {
  if (file && mayReplaceResults()) submit(file);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (mayReplaceResults()) submit(lastFile);
});
for (const type of ["focus", "click", "input"]) {
  fields.text.addEventListener(type, () => form.classList.remove("folded"));
}
fields.text.addEventListener("input", () => {
  lastFile = null;
  document.getElementById("file-name").textContent = "";
});
fields.text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
fields.species.addEventListener("change", () => shownReview && form.requestSubmit());
fields.choose.addEventListener("click", () => fields.file.click());
fields.file.addEventListener("change", () => {
  submitFile(fields.file.files[0]);
  fields.file.value = ""; // so that choosing the same file again is a change
});
for (const example of form.querySelectorAll("[data-example]")) {
  example.addEventListener("click", () => {
    if (!mayReplaceResults()) return;
    fields.text.value = example.dataset.example;
    submit(null);
  });
}

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    const { files } = event.dataTransfer;
    if (files.length > 1) fill(problem, "Drop one file at a time. It may hold many documents.");
    else submitFile(files[0]);
  });
}
