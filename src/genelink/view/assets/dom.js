// Helpers. The scripts are joined into one module, in the order that view/html.py lists them.

/** Builds an element. Children that are strings become text nodes, never markup. */
function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else setAttribute(element, key, value);
  }
  return fill(element, children);
}

function setAttribute(element, key, value) {
  if (value == null || (value === false && !key.startsWith("aria-"))) element.removeAttribute(key);
  else element.setAttribute(key, value);
}

/** Replaces the children. The focus stays on the control that has the same `data-key`. */
function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  if (key) {
    const successor = element.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);
    (successor ?? element).focus({ preventScroll: true });
  }
  return element;
}

function button(style, key, onclick, ...children) {
  return h(`button${style}`, { type: "button", "data-key": key, onclick }, children);
}

function outsideLink(href, ...children) {
  return h("a.outside", { href, target: "_blank", rel: "noopener noreferrer" }, children);
}

function meter(share) {
  return h("span.meter", { "aria-hidden": true }, h("span", { "--share": share }));
}

function counted(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** Rounds down, so that a mention is still linked with the slider at the figure shown. */
function decimal(confidence) {
  return (Math.floor(confidence * 100 + 1e-9) / 100).toFixed(2);
}

function percentage(chance) {
  return chance < 0.01 ? "<1%" : `${Math.round(chance * 100)}%`;
}

function announce(message) {
  document.getElementById("announcer").textContent = message;
}

document.getElementById("theme")?.addEventListener("click", () => {
  const style = document.documentElement.style;
  const dark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});
