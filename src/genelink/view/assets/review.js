// The results, the slider's value and a curator's corrections. view/review.py describes the data.

const SPECIES_HUES = { 9606: 255, 10090: 65, 10116: 350, 7955: 175, 7227: 305, 6239: 130 };

class Review {
  #corrections = new Map();
  #history = [];
  #listeners = [];
  unsaved = false;

  constructor(data) {
    Object.assign(this, data);
    for (const doc of this.documents) {
      // Offsets count code points, whereas a string is indexed by UTF-16 units.
      const points = /[\ud800-\udfff]/.test(doc.text) ? Array.from(doc.text) : null;
      doc.length = (points ?? doc.text).length;
      doc.slice = (start, end) =>
        points ? points.slice(start, end).join("") : doc.text.slice(start, end);
      for (const mention of doc.mentions) {
        mention.text = doc.slice(mention.start, mention.end);
        mention.candidates = doc.candidates[mention.candidates];
      }
    }
  }

  /** A mention's type and genes as they stand. The type is null if it is no mention. */
  answer(mention) {
    const corrected = this.#corrections.get(mention);
    if (corrected) return corrected;
    const genes = mention.genes.filter((gene) => gene.confidence >= this.threshold);
    return { type: genes.length ? "Gene" : mention.unlinked, genes };
  }

  isCorrected(mention) {
    return this.#corrections.has(mention);
  }

  get correctionCount() {
    return this.#corrections.size;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  setThreshold(threshold) {
    this.threshold = threshold;
    this.#changed();
  }

  /** Without an answer, the mentions follow the slider again. */
  correct(mentions, answer) {
    this.#history.push(mentions.map((mention) => [mention, this.#corrections.get(mention)]));
    this.#store(mentions.map((mention) => [mention, answer]));
  }

  undo() {
    this.#store(this.#history.pop());
  }

  #store(changes) {
    for (const [mention, answer] of changes) {
      if (answer) this.#corrections.set(mention, answer);
      else this.#corrections.delete(mention);
    }
    this.unsaved = this.#corrections.size > 0;
    this.#changed();
  }

  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  #changed() {
    for (const listener of this.#listeners) listener();
  }

  /** The linked genes of some documents, the most mentioned first. */
  tally(documents) {
    const found = new Map();
    for (const doc of documents) {
      for (const mention of doc.mentions) {
        for (const { id, confidence } of this.answer(mention).genes) {
          if (!found.has(id)) found.set(id, { id, confidence, mentions: [], documents: new Set() });
          const entry = found.get(id);
          entry.confidence = Math.max(entry.confidence, confidence);
          entry.mentions.push(mention);
          entry.documents.add(doc);
        }
      }
    }
    return [...found.values()].sort((a, b) => b.mentions.length - a.mentions.length);
  }

  speciesOf(geneId) {
    const { taxon } = this.genes[geneId];
    return { taxon, hue: SPECIES_HUES[taxon] ?? (taxon * 47) % 360, ...this.species[taxon] };
  }
}

function speciesBadge({ hue, name, common }) {
  return h("span.species", { "--hue": hue, title: name }, common);
}
